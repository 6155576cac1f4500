// Two Pythons: one runs a learner's code, and the other judges what it answers. This carries the
// questions and the answers between them. Stopping a Python means replacing it.
import type { Progress } from "../assets.ts";
import type { Runtime } from "../runtime/python/messages.ts";
import { JUDGE, LEARNER, Python } from "../runtime/python/python.ts";
import { Stopped } from "../runtime/sandbox.ts";

export const CHECK_SECONDS = 8;
const DRAW_SECONDS = 4;
/** Only the learner's time counts against the limit. The judge's may be this many times as long. */
const JUDGING_FACTOR = 4;

/** Mirrors Result in lab/exercise/judge.py. */
export interface Result {
  feedback_code: string;
  call?: string;
  where?: string;
  expected?: string;
  returned?: string;
  traceback?: string;
  printed?: string;
  can_draw?: boolean;
  task?: number;
  scores?: string[][];
  is_unseen?: boolean;
  properties?: Record<string, boolean>;
}

class TimedOut extends Stopped {}
class CouldNotStart extends Error {}

export interface Work {
  checks: string;
  kind: string;
  start: string;
  code: string;
  variant: number;
}
type Step<T> = { ask: string } | { load: string[] } | { done: T };

/** A Python that is started when it is first wanted, and again once it has ended. */
class Renewed {
  #current: { python: Python; ready: Promise<Python> } | undefined;

  constructor(
    private readonly runtime: Runtime,
    private readonly onProgress?: Progress,
  ) {}

  get(): Promise<Python> {
    if (!this.#current || this.#current.python.hasEnded) {
      const python = new Python();
      const ready = python.start(this.runtime, this.onProgress).then(
        () => python,
        (error) => {
          python.stop();
          throw error instanceof Stopped ? error : new CouldNotStart(error.message);
        },
      );
      ready.catch(() => {}); // Whoever needs it next hears of the failure.
      this.#current = { python, ready };
    }
    return this.#current.ready;
  }

  stop(): void {
    this.#current?.python.stop();
  }
}

/** Calls that share `seconds` between them. */
function within(seconds: number, python: Python): <T>(message: unknown) => Promise<T> {
  let left = 1000 * seconds;
  return <T>(message: unknown) => {
    const [began, limit] = [performance.now(), setTimeout(() => python.stop(new TimedOut()), left)];
    return python.call<T>(message).finally(() => {
      clearTimeout(limit);
      left -= performance.now() - began;
    });
  };
}

export class Runner {
  readonly #learner: Renewed;
  readonly #judge: Renewed;

  constructor(onProgress?: Progress, learner = LEARNER, judge = JUDGE) {
    this.#learner = new Renewed(learner, onProgress);
    this.#judge = new Renewed(judge);
  }

  /** Starts both ahead of need. No learner code runs until a Check. */
  warm(): Promise<[Python, Python]> {
    const both = Promise.all([this.#learner.get(), this.#judge.get()]);
    both.catch(() => {});
    return both;
  }

  /** Ends the learner's Python, with all that ran in it, and starts the next. */
  renew(): Promise<unknown> {
    this.#learner.stop();
    // Started first, the judge holds the compiled code that Chromium shares with each later Python.
    const both = this.#judge.get().then(() => this.warm());
    both.catch(() => {});
    return both;
  }

  async check(work: Work, onRunning?: () => void, seconds = CHECK_SECONDS): Promise<Result> {
    try {
      let result = await this.#run<Result>(work, seconds, onRunning);
      if (result.feedback_code === "tampered-with") {
        void this.renew(); // Earlier code may have done it.
        result = await this.#run<Result>(work, seconds, onRunning);
      }
      // A WebAssembly heap never shrinks, and what the code changed stays changed.
      if (["memory", "tampered-with"].includes(result.feedback_code)) void this.renew();
      return result;
    } catch (error) {
      if (error instanceof CouldNotStart)
        return { feedback_code: "no-python", traceback: error.message };
      void this.warm();
      if (error instanceof Stopped)
        return { feedback_code: error instanceof TimedOut ? "timed-out" : "stop-pressed" };
      return { feedback_code: "python-crashed" };
    }
  }

  draw(work: Work, scenario: string): Promise<unknown> {
    return this.#run({ ...work, scenario }, DRAW_SECONDS);
  }

  async #run<T>(request: object, seconds: number, onRunning?: () => void): Promise<T> {
    const [learner, judge] = await this.warm();
    onRunning?.();
    const [toLearner, toJudge] = [
      within(seconds, learner),
      within(JUDGING_FACTOR * seconds, judge),
    ];
    let step = await toJudge<Step<T>>(request);
    while (!("done" in step)) {
      if ("load" in step) {
        await judge.loadTokenizers(step.load);
        if (learner.hasEnded) throw new Stopped(); // The judge may have new work by now.
        step = await toJudge(request);
      } else {
        const answer = await toLearner(step.ask);
        step = await toJudge({ answer: typeof answer === "string" ? answer : "" });
      }
    }
    return step.done;
  }
}
