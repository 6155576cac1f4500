// The Python that runs a learner's code. Stopping it means replacing it.
import type { Progress } from "../assets.ts";
import { EXERCISES, Python } from "../runtime/python/python.ts";
import { Stopped } from "../runtime/sandbox.ts";

export const CHECK_SECONDS = 8;
const DRAW_SECONDS = 4;

/** Mirrors Result in lab/exercise/judge.py. */
export interface Result {
  idea: string;
  call?: string;
  where?: string;
  expected?: string;
  returned?: string;
  traceback?: string;
  printed?: string;
  can_draw?: boolean;
}

class TimedOut extends Stopped {}
class CouldNotStart extends Error {}

export class Runner {
  #python: { sandbox: Python; ready: Promise<void> } | undefined;

  constructor(
    private readonly lesson: { checks: string; kind: string; start: string },
    private readonly onProgress: Progress,
  ) {}

  /** Starts Python ahead of need. It runs no learner code until a Check. */
  warm(): { sandbox: Python; ready: Promise<void> } {
    if (!this.#python || this.#python.sandbox.hasEnded) {
      const sandbox = new Python();
      const ready = sandbox.start(EXERCISES, this.onProgress).catch((error) => {
        sandbox.stop();
        throw error instanceof Stopped ? error : new CouldNotStart(error.message);
      });
      ready.catch(() => {}); // Whoever needs it next hears of the failure.
      this.#python = { sandbox, ready };
    }
    return this.#python;
  }

  stop(reason?: Stopped): void {
    this.#python?.sandbox.stop(reason);
    this.warm();
  }

  async check(code: string, onRunning: () => void): Promise<Result> {
    try {
      const result = await this.#call<Result>({ code }, CHECK_SECONDS, onRunning);
      if (result.idea === "memory") this.stop(); // A WebAssembly heap never shrinks.
      return result;
    } catch (error) {
      if (error instanceof CouldNotStart) return { idea: "no-python", traceback: error.message };
      this.warm();
      if (error instanceof Stopped)
        return { idea: error instanceof TimedOut ? "timed-out" : "stop-pressed" };
      return { idea: "python-crashed" };
    }
  }

  async draw(code: string, scenario: string): Promise<unknown> {
    const drawing = await this.#call<{ load?: string[] }>({ code, scenario }, DRAW_SECONDS);
    if (!drawing.load) return drawing;
    await this.warm().sandbox.loadTokenizers(drawing.load);
    return this.#call({ code, scenario }, DRAW_SECONDS);
  }

  async #call<T>(request: object, seconds: number, onRunning?: () => void): Promise<T> {
    const { sandbox, ready } = this.warm();
    await ready;
    onRunning?.();
    const limit = setTimeout(() => sandbox.stop(new TimedOut()), 1000 * seconds);
    return sandbox.call<T>({ ...this.lesson, ...request }).finally(() => clearTimeout(limit));
  }
}
