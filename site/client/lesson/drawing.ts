// Runs the last checked code on each scenario that the widget asks about. The latest one wins.
import type { Send } from "../widget/messages.ts";
import type { Drawable, Runner } from "./runner.ts";

export class LiveDrawing {
  #code: Drawable | undefined;
  /** The scenarios to draw, by the event that will answer. */
  readonly #waiting = new Map<string, string[]>();
  #isBusy = false;

  constructor(
    private readonly runner: Runner,
    private readonly send: Send,
  ) {}

  get isBusy(): boolean {
    return this.#isBusy;
  }

  /** From now on, draw this code. A replay goes to `task`. With no code, the widget goes back to the library. */
  use(code: Drawable | undefined, task = 0): void {
    if (code === undefined && this.#isBusy) void this.runner.renew();
    this.#code = code;
    this.send({ action: "checked", value: code !== undefined, name: String(task) });
  }

  ask(scenario: string): Promise<void> {
    return this.#queue("drawn", [scenario]);
  }

  askMany(scenarios: string[]): Promise<void> {
    return this.#queue("drawn_many", scenarios);
  }

  async #queue(wanted: string, all: string[]): Promise<void> {
    this.#waiting.set(wanted, all);
    if (this.#isBusy) return;
    // A map's loop also reaches what is added meanwhile.
    for (const [action, scenarios] of this.#waiting) {
      this.#waiting.delete(action);
      const code = this.#code;
      if (code === undefined) continue;
      this.#isBusy = true;
      const values = await this.#draw(code, scenarios).catch(() => undefined);
      this.#isBusy = false;
      if (code !== this.#code) continue;
      if (!values) this.#code = undefined;
      const value = action === "drawn" ? values?.[0] : values;
      this.send(values ? { action, value } : { action: "drawn", value: { failure: "stopped" } });
    }
  }

  async #draw(code: Drawable, scenarios: string[]): Promise<unknown[]> {
    const values = [];
    for (const each of scenarios) values.push(await this.runner.draw(code, each));
    return values;
  }
}
