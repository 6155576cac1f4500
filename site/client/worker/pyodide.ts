// Starts Pyodide, answering its fetches from the files that the page delivers.
import type { loadPyodide, PyodideAPI, PyodideConfig } from "pyodide";
import { info } from "../../../node_modules/pyodide/pyodide-lock.json";
import { importScript, take } from "./files.ts";

// Only a label: no request for it is ever made.
const HOME = "https://runtime.invalid/";

export async function startPyodide(): Promise<PyodideAPI> {
  // All four are inflated and compiled side by side. Pyodide would take them one by one.
  const [loader, emscripten, module, library] = await Promise.all([
    importScript<{ loadPyodide: typeof loadPyodide }>("pyodide.mjs"),
    importScript<{ default: PyodideConfig["createPyodideModule"] }>("pyodide.asm.mjs"),
    WebAssembly.compileStreaming(take("pyodide.asm.wasm", "application/wasm")),
    take("python.zip").then((file) => file.arrayBuffer()),
  ]);

  const { fetch } = globalThis;
  const { instantiateStreaming } = WebAssembly;
  globalThis.fetch = async (url) => new Response(String(url).endsWith(".zip") ? library : null);
  // Pyodide would only log a failure to instantiate, and then wait for ever.
  const refused = new Promise<never>((_, reject) => {
    WebAssembly.instantiateStreaming = async (_source, imports) => {
      const instance = WebAssembly.instantiate(module, imports);
      instance.catch(reject);
      return { module, instance: await instance };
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
    WebAssembly.instantiateStreaming = instantiateStreaming;
  }
}
