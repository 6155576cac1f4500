// The page's side of a Python in the sandbox.
import workerSource from "worker-source/python.txt";
import type { Progress } from "../../assets.ts";
import { settings } from "../../settings.ts";
import { Sandbox } from "../sandbox.ts";
import type { Request, Runtime } from "./messages.ts";

const SCRIPTS = ["pyodide.mjs", "pyodide.asm.mjs"];
const SNAPSHOT = "python.memory";

const DRAWING: Runtime = {
  library: "python.zip",
  snapshot: SNAPSHOT in settings.assets ? SNAPSHOT : undefined,
  module: "whatfits.lab.worker",
};

/** Most first visits are to a page with only packers, which has a smaller library of its own. */
export function drawingFor(kinds: string[]): Runtime {
  // /agent/ needs the whole library for the learner's code, so it draws from that too.
  if (kinds.includes("agent")) {
    const library = DRAWING.snapshot ? LEARNER.library : DRAWING.library;
    return { ...DRAWING, library, module: "whatfits.lab.agent.worker" };
  }
  const isSmall = DRAWING.snapshot && kinds.every((kind) => kind === "packer");
  return isSmall ? { ...DRAWING, library: "python.zip.packer" } : DRAWING;
}

export const JUDGE: Runtime = {
  library: "python-whole.zip",
  snapshot: DRAWING.snapshot,
  prelude: DRAWING.snapshot && "whatfits_remove_stand_ins",
  module: "whatfits.lab.exercise.worker",
  memoryLimit: 512 * 2 ** 20,
};
export const LEARNER: Runtime = {
  ...JUDGE,
  module: "whatfits.lab.exercise.learner",
  needsStops: navigator.vendor.startsWith("Apple"),
};

export class Python extends Sandbox<Request> {
  readonly #tokenizers = new Map<string, Promise<void>>();

  start(runtime: Runtime, onProgress?: Progress): Promise<void> {
    const large = ["pyodide.asm.wasm", runtime.library];
    const [here, there] = runtime.isOneOfMany ? [large, []] : [[], large];
    const files = {
      gzipped: [...SCRIPTS, ...there],
      // Starting is bound by the worker's one thread, so the page takes a share of the inflating.
      inflated: [...here, ...(runtime.snapshot ? [runtime.snapshot] : [])],
      keepsInflated: runtime.isOneOfMany,
    };
    return this.boot(workerSource, { type: "boot", ...runtime }, files, onProgress);
  }

  async call<T, Partial = never>(message: unknown, onPartial?: (partial: Partial) => void) {
    const request: Request = { type: "call", message: JSON.stringify(message) };
    const result = await this.ask<string, string>(request, (text) => onPartial?.(JSON.parse(text)));
    return JSON.parse(result) as T;
  }

  /** Several of a page's widgets may want one at the same time, and the worker can take it once. */
  async loadTokenizers(names: string[], onProgress?: Progress): Promise<void> {
    const missing = names.filter((name) => !this.#tokenizers.has(name));
    if (missing.length) {
      const loading = this.#load(missing, onProgress);
      for (const name of missing) this.#tokenizers.set(name, loading);
      loading.catch(() => {
        for (const name of missing) this.#tokenizers.delete(name);
      });
    }
    await Promise.all(names.map((name) => this.#tokenizers.get(name)));
  }

  async #load(names: string[], onProgress?: Progress): Promise<void> {
    await this.deliver({ gzipped: names.map((name) => `${name}.js`) }, onProgress);
    for (const name of names) await this.ask({ type: "tokenizer", name });
  }
}
