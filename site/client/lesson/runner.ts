// Two Pythons: one runs a learner's code, and the other judges what it answers. This carries the
// questions and the answers between them. Stopping a Python means replacing it.
import type { Progress } from "../assets.ts";
import type { Runtime } from "../runtime/python/messages.ts";
import { JUDGE, LEARNER, Python } from "../runtime/python/python.ts";
import { Stopped } from "../runtime/sandbox.ts";

export const CHECK_SECONDS = 8;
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
  holds_answers?: boolean;
  /** The part of checks.py that draws, which worker.py adds if the code can be drawn. */
  drawing_source?: string;
}

/** Mirrors `outcome_of` in lab/exercise/learner.py. `value` is JSON, and is absent after an error. */
export interface Outcome {
  value?: string;
  printed?: string;
  traceback?: string;
  fault?: string;
}

/** A function that the learner's code can call by its name. It takes and gives JSON's values. */
export type PageFunction = (given: unknown[], keywords: Record<string, unknown>) => unknown;

/** What the learner's code needs in order to draw a widget's scenario. */
export interface Drawable {
  code: string;
  kind: string;
  source: string;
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
type Step = { ask: string } | { done: Result };
type Question = { function: string; arguments: string };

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

/** An error in the page's function is raised in the learner's code, as a RuntimeError. */
async function replyTo(question: Question, functions: Record<string, PageFunction>) {
  try {
    const [given, keywords] = JSON.parse(question.arguments);
    return {
      value: JSON.stringify((await functions[question.function]?.(given, keywords)) ?? null),
    };
  } catch (error) {
    if (error instanceof Stopped) throw error;
    return { error: error instanceof Error ? error.message : String(error) };
  }
}

export class Runner {
  readonly #learner: Renewed;
  readonly #judge: Renewed;
  /** Whether the learner's Python may have been sent a lesson's answers. */
  #holdsAnswers = false;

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

  /** For a page that only calls `run`, and so has no use for the judge. */
  warmLearner(): void {
    void this.#learner.get();
  }

  restartLearner(): void {
    this.#learner.stop();
    this.warmLearner();
  }

  /** Turns the error with which `run` rejected into an outcome. */
  outcomeAfter(error: Error): Outcome {
    if (error instanceof CouldNotStart) return { fault: "no-python", traceback: error.message };
    this.warmLearner();
    return error instanceof TimedOut ? { fault: "timed-out" } : { traceback: error.message };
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
    if (this.#holdsAnswers) void this.renew();
    try {
      let result = await this.#check(work, seconds, onRunning);
      if (result.feedback_code === "tampered-with") {
        void this.renew(); // Earlier code may have done it.
        result = await this.#check(work, seconds, onRunning);
      }
      this.#holdsAnswers = Boolean(result.holds_answers);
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

  /** The judge has no part in this. The widget checks whatever comes back. */
  async draw({ code, kind, source }: Drawable, scenario: string): Promise<unknown> {
    const learner = await this.#learner.get();
    const toLearner = within(CHECK_SECONDS, learner);
    const request = JSON.stringify({ draw: source, kind, scenario });
    const drawing = JSON.parse(await toLearner<string>([code, request]));
    if (!drawing.load) return drawing;
    await learner.loadTokenizers(drawing.load);
    return JSON.parse(await toLearner<string>([code, request]));
  }

  /**
   * Runs the code from its top and calls its function `name`, with `functions` among its globals.
   * The time that those take does not count against the limit. After `renew`, it rejects with Stopped.
   */
  async run(
    code: string,
    name: string,
    given: unknown[],
    functions: Record<string, PageFunction>,
    seconds = CHECK_SECONDS,
  ) {
    const toLearner = within(seconds, await this.#learner.get());
    let request: object = {
      run: name,
      arguments: JSON.stringify(given),
      functions: Object.keys(functions),
    };
    while (true) {
      const answer = JSON.parse(await toLearner<string>([code, JSON.stringify(request)]));
      if (!answer.questions) return answer.outcomes[0] as Outcome;
      request = { replies: [await replyTo(answer.questions[0], functions)] };
    }
  }

  async #check(work: Work, seconds: number, onRunning?: () => void): Promise<Result> {
    const [learner, judge] = await this.warm();
    onRunning?.();
    const toLearner = within(seconds, learner);
    const toJudge = within(JUDGING_FACTOR * seconds, judge);
    let step = await toJudge<Step>(work);
    while ("ask" in step) {
      const answer = await toLearner([work.code, step.ask]);
      step = await toJudge({ answer: typeof answer === "string" ? answer : "" });
    }
    return step.done;
  }
}
