// Runs the last checked code on each scenario that the widget asks about. The latest one wins.
import type { Send } from "../widget/messages.ts";
import type { Runner, Work } from "./runner.ts";

export class LiveDrawing {
  #code: string | undefined;
  #waiting: string | undefined;
  #isBusy = false;

  constructor(
    private readonly runner: Runner,
    private readonly lesson: Omit<Work, "code">,
    private readonly send: Send,
  ) {}

  /** From now on, draw this code. A replay goes to `task`. With no code, the widget goes back to the library. */
  use(code: string | undefined, task = 0): void {
    if (code === undefined && this.#isBusy) void this.runner.renew();
    this.#code = code;
    this.send({ action: "checked", value: code !== undefined, name: String(task) });
  }

  async ask(scenario: string): Promise<void> {
    this.#waiting = scenario;
    while (!this.#isBusy && this.#waiting !== undefined && this.#code !== undefined) {
      const [code, asked] = [this.#code, this.#waiting];
      this.#waiting = undefined;
      this.#isBusy = true;
      const value = await this.runner.draw({ ...this.lesson, code }, asked).catch(() => undefined);
      this.#isBusy = false;
      if (code !== this.#code) continue;
      if (value === undefined) this.#code = undefined;
      this.send(value === undefined ? { action: "undrawable" } : { action: "drawn", value });
    }
  }
}
