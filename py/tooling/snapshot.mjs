// Saves the memory of a started Python. runtime/python/snapshot.ts reads it, and gives the format.
import crypto from "node:crypto";
import { loadPyodide } from "pyodide";
import createModule from "pyodide/pyodide.asm.mjs";

const PAGE_BYTES = 65_536;

/** The same code must give the same file, or every rebuild would have learners download it again. */
function makeRepeatable() {
  Date.now = performance.now = () => 0;
  crypto.randomFillSync = (bytes) => bytes.fill(1);
  process.env.TZ = "UTC";
  // Python notes whether its host can do this, and not every browser can.
  delete WebAssembly.Suspending;
}

function asFile(header, before, after) {
  const [numbers, pages] = [[], []];
  for (let start = 0; start < after.length; start += PAGE_BYTES) {
    const page = after
      .slice(start, start + PAGE_BYTES)
      .map((byte, at) => byte ^ before[start + at]);
    if (!page.some(Boolean)) continue;
    numbers.push(start / PAGE_BYTES);
    pages.push(page);
  }
  const filledEnd = before.findLastIndex(Boolean);
  const xored = numbers.filter((number) => number * PAGE_BYTES <= filledEnd).length;
  const index = Uint32Array.of(numbers.length, xored, ...numbers);
  return Buffer.concat([new Uint8Array(index.buffer), ...pages, header]);
}

export async function startForSnapshot(library) {
  makeRepeatable();
  let before;
  const python = await loadPyodide({
    stdLibURL: library,
    env: { PYTHONHASHSEED: "0", PYTHONNODEBUGRANGES: "1", LANG: "C.UTF-8" },
    _makeSnapshot: true,
    _sysExecutable: "python", // Otherwise it is this script's path.
    createPyodideModule(settings) {
      settings.preRun.push((module) => {
        before = module.HEAPU8.slice();
      });
      return createModule(settings);
    },
  });

  function takeSnapshot() {
    // The browser's zip is another one, so what was read of this one must be forgotten.
    python.runPython("import zipimport; zipimport._zip_directory_cache.clear()");
    const whole = python.makeMemorySnapshot();
    if (python._module.HEAPU8.length > before.length) {
      throw new Error("Python outgrew its first memory. Import less before the snapshot.");
    }
    return asFile(whole.subarray(0, -before.length), before, whole.subarray(-before.length));
  }
  return { python, takeSnapshot };
}
