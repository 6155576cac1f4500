// Tells the LMS the score, the status and what is needed to resume, as they change.
import type { Progress } from "../progress/fields.ts";
import type { Session } from "./api.ts";
import { marksOf, type Stage, suspend } from "./suspend.ts";

const TYPING_PAUSE_MS = 2000;

export type Standing = { passed: number; count: number };
export type State =
  | { is: "saving" }
  | { is: "saved"; hasAllCode: boolean; progress: Progress }
  | { is: "failed"; reason: string };

export class Reporter {
  #pause: ReturnType<typeof setTimeout> | undefined;
  #hasFinished = false;
  location = "";

  constructor(
    private readonly session: Session,
    private readonly stages: Stage[],
    public progress: Progress,
    private revision: number,
    private readonly onState: (state: State) => void,
  ) {}

  get standing(): Standing {
    const passed = this.stages.filter(({ slug }) => this.progress[slug]?.exercise).length;
    return { passed, count: this.stages.length };
  }

  /** A result goes at once. Typing waits for a pause, since each commit is a request to the LMS. */
  update(progress: Progress): void {
    const isResult = marksOf(this.stages, progress) !== marksOf(this.stages, this.progress);
    this.progress = progress;
    clearTimeout(this.#pause);
    this.#pause = setTimeout(() => this.save(), TYPING_PAUSE_MS);
    this.onState({ is: "saving" });
    if (isResult) this.save();
  }

  save(): void {
    clearTimeout(this.#pause);
    if (!this.#hasFinished) this.onState(this.#send());
  }

  finish(): void {
    if (this.#hasFinished) return;
    this.#hasFinished = true;
    // The page is going, so there is nobody to tell of a refusal.
    const attempt = (step: () => void) => {
      try {
        step();
      } catch {}
    };
    attempt(() => this.#set());
    attempt(() => this.session.finish());
  }

  /** Says whether all the code went with it. */
  #set(): boolean {
    const { data, hasAllCode } = suspend(this.stages, this.progress, this.revision + 1);
    this.session.set({
      "cmi.suspend_data": data,
      "cmi.core.lesson_location": this.location.slice(0, 255),
      ...this.#result(),
    });
    return hasAllCode;
  }

  #send(): State {
    try {
      const hasAllCode = this.#set();
      this.session.commit();
      this.revision += 1;
      return { is: "saved", hasAllCode, progress: this.progress };
    } catch (error) {
      return { is: "failed", reason: error instanceof Error ? error.message : String(error) };
    }
  }

  /** Neither the score nor the status ever goes back, even if suspend_data was lost. */
  #result(): Record<string, string> {
    const { passed, count } = this.standing;
    const earlier = Number(this.session.get("cmi.core.score.raw")) || 0;
    const score = {
      "cmi.core.score.min": "0",
      "cmi.core.score.max": "100",
      "cmi.core.score.raw": String(Math.max(earlier, Math.floor((100 * passed) / count))),
    };
    if (["completed", "passed"].includes(this.session.get("cmi.core.lesson_status"))) return score;
    return { ...score, "cmi.core.lesson_status": passed === count ? "completed" : "incomplete" };
  }
}
