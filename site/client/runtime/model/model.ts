// The page's side of a model in the sandbox.
import workerSource from "worker-source/model.txt";
import { Sandbox } from "../sandbox.ts";
import type { Ask, Listing, Request, Step, Texts } from "./messages.ts";

export class Model extends Sandbox<Request> {
  #wanted: Ask | Texts | null = null;
  #isBusy = false;
  onStep: (id: string, step: Step) => void = () => {};

  start(listing: Listing): Promise<void> {
    const files = { gzipped: ["onnxruntime.mjs", "onnxruntime.wasm"] };
    return this.boot(workerSource, { type: "boot", listing }, files);
  }

  /** The listing's files, in its order. */
  load(name: string, bytes: ArrayBuffer): Promise<void> {
    this.handOver(name, bytes);
    return this.ask({ type: "load", name });
  }

  /** The latest wins. */
  async work(wanted: Ask | Texts | null): Promise<void> {
    this.#wanted = wanted;
    if (this.#isBusy) return;
    this.#isBusy = true;
    let begun = "";
    while (this.#wanted) {
      const ask: Ask | Texts = this.#wanted;
      const step = await this.ask<Step>(
        ask.id === begun ? { type: "step" } : { type: "begin", ask },
      );
      begun = step.done ? "" : ask.id;
      if (step.done && this.#wanted?.id === ask.id) this.#wanted = null;
      if (step.answer || step.done) this.onStep(ask.id, step);
    }
    this.#isBusy = false;
  }
}
