// Runs the last checked code on each scenario that the widget asks about. The latest one wins.
import type { Send } from "../widget/messages.ts";
import type { Runner } from "./runner.ts";

export class LiveDrawing {
  #code: string | undefined;
  #waiting: string | undefined;
  #isBusy = false;

  constructor(
    private readonly runner: Runner,
    private readonly send: Send,
  ) {}

  /** From now on, draw this code. With none, the widget goes back to the library. */
  use(code: string | undefined): void {
    if (code === undefined && this.#isBusy) this.runner.stop();
    this.#code = code;
    this.send({ action: "checked", value: code !== undefined });
  }

  async ask(scenario: string): Promise<void> {
    this.#waiting = scenario;
    while (!this.#isBusy && this.#waiting !== undefined && this.#code !== undefined) {
      const [code, asked] = [this.#code, this.#waiting];
      this.#waiting = undefined;
      this.#isBusy = true;
      const value = await this.runner.draw(code, asked).catch(() => undefined);
      this.#isBusy = false;
      if (code !== this.#code) continue;
      if (value === undefined) this.#code = undefined;
      this.send(value === undefined ? { action: "undrawable" } : { action: "drawn", value });
    }
  }
}
