// Restores the memory of a Python that was started at build time, by py/tooling/snapshot.mjs.
//
// The file is two counts and the pages' numbers, all 32-bit; the pages; and the header of Pyodide's
// own snapshot. The first count is of all pages. The second is of the first few, which are XORed
// with what the .wasm file puts there. That saves sending those bytes twice, and keeps the few that
// Pyodide sets to suit each browser.
import type { PyodideConfig } from "pyodide";

export type CreateModule = NonNullable<PyodideConfig["createPyodideModule"]>;

const PAGE_WORDS = 16_384;

export function restoring(file: ArrayBuffer, createModule: CreateModule): PyodideConfig {
  const words = new Uint32Array(file, 0, file.byteLength >> 2);
  const [count = 0, xored = 0] = words;
  const startOf = (position: number) => 2 + count + position * PAGE_WORDS;
  const pages = Array.from(words.subarray(2, 2 + count), (number, position) => ({
    address: number * PAGE_WORDS,
    content: words.subarray(startOf(position), startOf(position + 1)),
  }));

  function undoXor({ HEAPU32: memory }: { HEAPU32: Uint32Array }): void {
    for (const { address, content } of pages.slice(0, xored)) {
      for (let at = 0; at < PAGE_WORDS; at++) {
        content[at] = (content[at] ?? 0) ^ (memory[address + at] ?? 0);
      }
    }
  }

  return {
    _loadSnapshot: file.slice(4 * startOf(count)),
    async createPyodideModule(settings) {
      const module = await createModule({ ...settings, preRun: [...settings.preRun, undoXor] });
      for (const { address, content } of pages.splice(0)) module.HEAPU32.set(content, address);
      return module;
    },
  };
}
