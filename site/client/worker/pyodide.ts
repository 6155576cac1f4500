// Starts Pyodide from bytes that the page fetched, since nothing in here can fetch.
import type { loadPyodide, PyodideAPI, PyodideConfig } from "pyodide";
import { info } from "../../../node_modules/pyodide/pyodide-lock.json";
import { type Files, inflate, scriptUrl } from "../protocol.ts";

// Only a label: no request for it is ever made.
const HOME = "https://runtime.invalid/";

export async function importScript<T>(gzipped: ArrayBuffer | undefined): Promise<T> {
  const source = await inflate(gzipped).text();
  const url = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
  // WebKit refuses blob: here. The others are quicker with it.
  return import(url).catch(() => import(scriptUrl(source))).finally(() => URL.revokeObjectURL(url));
}

export async function startPyodide(files: Files): Promise<PyodideAPI> {
  const responses: Record<string, Response> = {
    [`${HOME}pyodide.asm.wasm`]: inflate(files["pyodide.asm.wasm"], "application/wasm"),
    [`${HOME}python_stdlib.zip`]: inflate(files["python.zip"]),
  };
  const [loader, emscripten] = await Promise.all([
    importScript<{ loadPyodide: typeof loadPyodide }>(files["pyodide.mjs"]),
    importScript<{ default: PyodideConfig["createPyodideModule"] }>(files["pyodide.asm.mjs"]),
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
