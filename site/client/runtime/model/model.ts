// The page's side of a model, which runs in one or more sandboxes.
import workerSource from "worker-source/model.txt";
import { Sandbox, Stopped } from "../sandbox.ts";
import { answering, embedding, type Work } from "./answering.ts";
import { guess } from "./guessing.ts";
import type { Ask, Listing, Request, Step, Texts, Worker } from "./messages.ts";
import { holderOf, Network } from "./network.ts";

/** Each has a runtime of its own, which costs memory, and gains less than the one before. */
const MOST_WORKERS = 3;
/** A slider that has been still for this long has come to rest. */
const REST_MS = 200;

/** Neither changes what is written. The benchmark and the tests turn them off. */
export interface Tuning {
  workers?: number;
  guessesAhead?: boolean;
}

/** With more than two cores, one is left to the page. */
function workersFor(cores = 1): number {
  return Math.min(cores > 2 ? cores - 1 : cores, MOST_WORKERS);
}

class ModelWorker extends Sandbox<Request> implements Worker {
  start(listing: Listing): Promise<void> {
    const files = { gzipped: ["onnxruntime.mjs", "onnxruntime.wasm"] };
    return this.boot(workerSource, { type: "boot", listing }, files);
  }

  load(number: number, bytes: ArrayBuffer): Promise<void> {
    const name = `file ${number}`;
    this.handOver(name, bytes);
    return this.ask({ type: "load", name, number });
  }

  send<Result>(request: Request): Promise<Result> {
    return this.ask(request);
  }
}

export class Model {
  readonly #workers: [ModelWorker, ...ModelWorker[]] = [new ModelWorker()];
  readonly #network: Network;
  #wanted: Ask | Texts | null = null;
  #isBusy = false;
  #resumesAt = 0;
  onStep: (id: string, step: Step) => void = () => {};
  /** Hears of an end that no `work` is waiting to hear of. */
  onIdleEnd: ((reason: Error) => void) | undefined;

  constructor(
    private readonly listing: Listing,
    private readonly tuning: Tuning = {},
  ) {
    const count = tuning.workers ?? workersFor(navigator.hardwareConcurrency);
    while (listing.groups && this.#workers.length < count) this.#workers.push(new ModelWorker());
    for (const worker of this.#workers) worker.onIdleEnd = (reason) => this.stop(reason);
    this.#network = new Network(this.#workers, listing);
  }

  async start(): Promise<void> {
    await Promise.all(this.#workers.map((worker) => worker.start(this.listing)));
  }

  /** The listing's files, in its order. */
  async load(number: number, bytes: ArrayBuffer): Promise<void> {
    const holder = number && holderOf(number - 1, this.listing, this.#workers.length);
    await (this.#workers[holder] ?? this.#workers[0]).load(number, bytes);
  }

  /** Ends every worker, since none is of use without the others. */
  stop(reason: Error = new Stopped()): void {
    const listener = this.#isBusy ? undefined : this.onIdleEnd;
    this.onIdleEnd = undefined;
    for (const worker of this.#workers) worker.onIdleEnd = undefined;
    for (const worker of this.#workers) worker.stop(reason);
    listener?.(reason);
  }

  /** The latest wins, from the next step on. With null, the model stops and keeps what it read. */
  async work(wanted: Ask | Texts | null): Promise<void> {
    this.#wanted = wanted;
    if (this.#isBusy) return;
    this.#isBusy = true;
    try {
      while (this.#wanted) await this.#workOn(this.#wanted);
    } catch (error) {
      this.stop(error as Error);
      throw error;
    } finally {
      this.#isBusy = false;
    }
  }

  /** The workers would slow a drag, and its next move may change the prompt anyway. */
  giveWayToSlider(): void {
    this.#resumesAt = performance.now() + REST_MS;
  }

  /** Until it is done, or something else is wanted. */
  async #workOn(ask: Ask | Texts): Promise<void> {
    const work = this.#begin(ask);
    while (this.#wanted?.id === ask.id) {
      const pause = this.#resumesAt - performance.now();
      if (pause > 0) {
        await new Promise((resolve) => setTimeout(resolve, pause));
        continue;
      }
      const { value: step } = await work.next();
      if (step?.done && this.#wanted?.id === ask.id) this.#wanted = null;
      if (step) this.onStep(ask.id, step);
      if (step?.done) return;
    }
  }

  #begin(ask: Ask | Texts): Work {
    const [first] = this.#workers;
    if ("texts" in ask) return embedding(first, ask);
    const guessing = this.tuning.guessesAhead === false ? () => [] : guess;
    return answering(this.#network, first, guessing, ask);
  }
}
