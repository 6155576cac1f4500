// Starts Pyodide, answering its fetches from the files that the page delivers.
import type { loadPyodide, PyodideAPI, PyodideConfig } from "pyodide";
import { info } from "../../../node_modules/pyodide/pyodide-lock.json";
import { importScript, take } from "./files.ts";

// Only a label: no request for it is ever made.
const HOME = "https://runtime.invalid/";

export async function startPyodide(): Promise<PyodideAPI> {
  const responses: Record<string, Promise<Response>> = {
    [`${HOME}pyodide.asm.wasm`]: take("pyodide.asm.wasm", "application/wasm"),
    [`${HOME}python_stdlib.zip`]: take("python.zip"),
  };
  const [loader, emscripten] = await Promise.all([
    importScript<{ loadPyodide: typeof loadPyodide }>("pyodide.mjs"),
    importScript<{ default: PyodideConfig["createPyodideModule"] }>("pyodide.asm.mjs"),
  ]);

  const { fetch } = globalThis;
  const { instantiateStreaming } = WebAssembly;
  globalThis.fetch = async (url) => responses[String(url)] ?? Response.error();
  // Pyodide only logs this failure, and then waits for ever.
  const refused = new Promise<never>((_, reject) => {
    WebAssembly.instantiateStreaming = (...parts) => {
      const instance = instantiateStreaming(...parts);
      instance.catch(reject);
      return instance;
    };
  });
  try {
    const started = loader.loadPyodide({
      indexURL: HOME,
      packageBaseUrl: HOME, // Otherwise it falls back on a CDN.
      createPyodideModule: emscripten.default,
      lockFileContents: JSON.stringify({ info, packages: {} }),
    });
    return await Promise.race([started, refused]);
  } finally {
    globalThis.fetch = fetch;
  }
}
