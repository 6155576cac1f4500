// What a widget keeps in this browser: its scenario, and edits that Python has not yet answered.
import { find, setText } from "../dom.ts";
import { scenarioName } from "../namespace.ts";
import { t } from "../settings.ts";
import { load, loadJson, type Saved, save } from "../storage.ts";
import type { Reply, Send, WidgetEvent } from "./messages.ts";
import { Shelf } from "./shelf.ts";

export class Saving {
  readonly #shelf: Shelf;
  readonly #keys: Record<"scenario" | "given" | "waiting", string>;
  /** As this tab last read or wrote it. */
  #text: string | null;
  /** Edits from an earlier visit. They stay in storage until Python has answered them. */
  #waiting: WidgetEvent[];
  #hasOpened = false;
  /** The saved scenario could not be set aside, so it must not be written over. */
  #refusal: Saved = "saved";

  constructor(
    private readonly root: HTMLElement,
    widget: string,
    send: Send,
  ) {
    this.#shelf = new Shelf(find(root, "[data-shelf]"), widget, send);
    const scenario = scenarioName(widget);
    this.#keys = { scenario, given: `given.1:${widget}`, waiting: `waiting.1:${widget}` };
    this.#text = load(scenario);
    const waiting = loadJson(this.#keys.waiting);
    this.#waiting = Array.isArray(waiting) ? waiting : [];
  }

  /** Whether the person left it otherwise than the page draws it. */
  differsFrom(start: string): boolean {
    return this.#waiting.length > 0 || (this.#text ?? start) !== start;
  }

  setAsideSaved(): void {
    if (this.#text !== null) this.#shelf.put(this.#text);
  }

  /** The events that bring back the last visit's work. */
  opening(): WidgetEvent[] {
    const value = { text: this.#text, given: load(this.#keys.given) };
    // If a Python has already crashed on these, the next gets only the values that were typed.
    if (this.#hasOpened)
      this.#waiting = this.#waiting.filter(({ gesture }) => gesture !== undefined);
    this.#hasOpened = true;
    return [...(this.#text === null ? [] : [{ action: "restore", value }]), ...this.#waiting];
  }

  /** Stores edits that Python has not answered, and says whether they would outlast a reload. */
  keepWaiting(events: WidgetEvent[]): boolean {
    const all = [...this.#waiting, ...events];
    return save(this.#keys.waiting, all.length ? JSON.stringify(all) : undefined) === "saved";
  }

  /** Says whether the scenario itself was saved. */
  apply({ state, save: isChanged, aside = [], named }: Reply): boolean {
    this.#waiting = [];
    if (named) this.#shelf.put(named.text, named.name);
    for (const text of aside) this.#refusal = this.#shelf.put(text);
    if (!isChanged || state?.text === undefined) return false;
    const stored = load(this.#keys.scenario);
    const isAnothersOrUnkept = stored !== this.#text || this.#refusal !== "saved";
    this.#refusal = stored !== null && isAnothersOrUnkept ? this.#shelf.put(stored) : "saved";
    const result =
      this.#refusal === "saved" ? save(this.#keys.scenario, state.text) : this.#refusal;
    if (result === "saved") {
      this.#text = state.text;
      save(this.#keys.given, state.given);
    }
    const status = find(this.root, "[data-save-status]");
    status.dataset.saveStatus = result;
    setText(status, t(`save.${result}`));
    return result === "saved";
  }
}
