// Starts Pyodide, answering its fetches from the files that the page delivers.
import type { loadPyodide, PyodideAPI } from "pyodide";
import { info } from "../../../../node_modules/pyodide/pyodide-lock.json";
import { importScript, take, takeInflated } from "../inside/files.ts";
import { inflated } from "../protocol.ts";
import type { Runtime } from "./messages.ts";
import { type CreateModule, restoring } from "./snapshot.ts";
import { stoppable } from "./stoppable.ts";

// Only a label: no request for it is ever made.
const HOME = "https://runtime.invalid/";

/** Left alone, the heap grows to 4 GiB. Refused here, Python raises a clean MemoryError. */
function limitMemory(bytes: number): void {
  const { grow } = WebAssembly.Memory.prototype;
  WebAssembly.Memory.prototype.grow = function (pages) {
    if (this.buffer.byteLength + pages * 65_536 > bytes) throw new RangeError("out of memory");
    return grow.call(this, pages);
  };
}

export async function startPyodide(runtime: Runtime): Promise<PyodideAPI> {
  if (runtime.memoryLimit) {
    limitMemory(runtime.memoryLimit);
    // A request of the learner's that the sandbox refuses is no fault of the page's.
    addEventListener("unhandledrejection", (event) => event.preventDefault());
  }
  // All the files are inflated and compiled side by side. Pyodide would take them one by one.
  const type = "application/wasm";
  const wasm = take("pyodide.asm.wasm").then((bytes) =>
    runtime.isOneOfMany
      ? new Response(bytes, { headers: { "Content-Type": type } })
      : inflated(bytes, type),
  );
  const compiled = runtime.needsStops
    ? wasm.then(async (file) => WebAssembly.compile(stoppable(await file.arrayBuffer())))
    : WebAssembly.compileStreaming(wasm);
  const library = (runtime.isOneOfMany ? take : takeInflated)(runtime.library);
  const parts = Promise.all([
    importScript<{ loadPyodide: typeof loadPyodide }>("pyodide.mjs"),
    importScript<{ default: CreateModule }>("pyodide.asm.mjs"),
    runtime.snapshot ? take(runtime.snapshot) : undefined,
  ]);

  // Pyodide asks for its files by address, so these two functions answer it until it has started.
  const { fetch } = globalThis;
  const { instantiateStreaming } = WebAssembly;
  // As a response's body, the library's megabytes would be copied twice more.
  globalThis.fetch = async (url) =>
    Object.assign(new Response(), String(url).endsWith(".zip") && { arrayBuffer: () => library });
  // Pyodide only logs a failure to read its files, and then waits for ever.
  const instantiated = new Promise((resolve, reject) => {
    WebAssembly.instantiateStreaming = async (_source, imports) => {
      const module = await compiled;
      const instance = WebAssembly.instantiate(module, imports);
      instance.then(resolve, reject);
      return { module, instance: await instance };
    };
  });
  try {
    const started = parts.then(([loader, emscripten, snapshot]) =>
      loader.loadPyodide({
        indexURL: HOME,
        packageBaseUrl: HOME, // Otherwise it falls back on a CDN.
        stdout: () => {}, // A flood that gets past Python must not fill the console.
        stderr: runtime.memoryLimit ? () => {} : undefined,
        createPyodideModule: emscripten.default,
        lockFileContents: JSON.stringify({ info, packages: {} }),
        ...(snapshot && restoring(snapshot, emscripten.default)),
      }),
    );
    const [pyodide] = await Promise.all([started, compiled, library, instantiated]);
    // `while True: pass` calls no function, but Python checks this buffer through JavaScript.
    if (runtime.needsStops) pyodide.setInterruptBuffer(new Int32Array(1));
    return pyodide;
  } finally {
    globalThis.fetch = fetch;
    WebAssembly.instantiateStreaming = instantiateStreaming;
  }
}
