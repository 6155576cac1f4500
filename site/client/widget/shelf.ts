// A widget's other scenarios: those that were given a name, and those that something replaced.
import { find, setText } from "../dom.ts";
import { t, timeInWords } from "../settings.ts";
import { loadJson, onChangeElsewhere, type Saved, save } from "../storage.ts";
import type { Send } from "./messages.ts";

interface Entry {
  /** Empty for one that was set aside. */
  name: string;
  at: string;
  text: string;
}

const MOST_SET_ASIDE = 10;

function isEntry(value: Partial<Entry> | null): value is Entry {
  return [value?.name, value?.at, value?.text].every((each) => typeof each === "string");
}

export class Shelf {
  readonly #key: string;
  readonly #name: HTMLInputElement | null;
  #entries: Entry[] = [];
  /** Each keeps its row, with a button that brings it back, until the page is left. */
  readonly #removed = new Set<Entry>();

  constructor(
    private readonly root: HTMLElement,
    widget: string,
    private readonly send: Send,
  ) {
    this.#key = `shelf.1:${widget}`;
    this.#name = root.querySelector("input");
    this.#read();
    onChangeElsewhere(this.#key, () => this.#read());
    // Python has the scenario, with any edit that is still on its way.
    const ask = () => {
      const value = this.#name?.value.trim();
      if (value) send({ action: "name", value });
      else this.#say(t("shelf.needs_name"));
    };
    root.querySelector("[data-save-as]")?.addEventListener("click", ask);
    this.#name?.addEventListener("keydown", ({ key, isComposing }) => {
      if (key === "Enter" && !isComposing) ask();
    });
  }

  /** A name that is in use passes to the new scenario, and the old one is set aside. */
  put(text: string, name = "", at = new Date().toISOString()): Saved {
    if (!name && this.#entries.some((each) => each.name && each.text === text)) return "saved";
    const others = this.#entries
      .map((each) => (each.name === name ? { ...each, name: "" } : each))
      .filter((each) => each.name || each.text !== text);
    let room = MOST_SET_ASIDE;
    const all = [{ name, text, at }, ...others];
    const result = this.#write(all.filter((each) => each.name || room-- > 0));
    if (name) this.#say(result === "saved" ? t("shelf.saved", { name }) : t(`save.${result}`));
    return result;
  }

  #say(text: string): void {
    setText(find(this.root, "[role=status]"), text);
  }

  #read(): void {
    const stored = loadJson(this.#key);
    if (Array.isArray(stored)) this.#entries = stored.filter(isEntry);
    this.#draw();
  }

  #write(entries: Entry[]): Saved {
    if (this.#name) this.#say("");
    this.#entries = entries;
    this.#draw();
    return save(this.#key, JSON.stringify(entries));
  }

  #row(entry: Entry, place: number): DocumentFragment {
    const row = document.importNode(find<HTMLTemplateElement>(this.root, "template").content, true);
    const isRemoved = this.#removed.has(entry);
    const name = entry.name || t("shelf.earlier");
    if (!isRemoved) find(row, "li").dataset.scenario = entry.name;
    find(row, "b").textContent = isRemoved ? t("shelf.removed", { name }) : name;
    find(row, "time").textContent = timeInWords(entry.at);
    const button = (selector: string, isOffered: boolean, act: () => void) => {
      if (isOffered) find(row, selector).addEventListener("click", act);
      else find(row, selector).remove();
    };
    // The list is drawn anew, so the focus moves to the button that takes the pressed one's place.
    const refocus = () => this.root.querySelectorAll("li")[place]?.querySelector("button")?.focus();
    button("[data-open]", !isRemoved, () => this.send({ action: "open", value: entry.text }));
    button("[data-remove]", !isRemoved, () => {
      this.#removed.add(entry);
      this.#write(this.#entries.filter((each) => each !== entry));
      refocus();
    });
    button("[data-undo-removal]", isRemoved, () => {
      this.#removed.delete(entry);
      this.put(entry.text, entry.name, entry.at);
      this.#draw();
      refocus();
    });
    return row;
  }

  #draw(): void {
    const rows = [...this.#entries, ...this.#removed]
      .sort((a, b) => Number(!a.name) - Number(!b.name) || b.at.localeCompare(a.at))
      .map((entry, place) => this.#row(entry, place));
    const count = this.#entries.length;
    find(this.root, "ol").replaceChildren(...rows);
    find(this.root, "[data-count]").textContent = count ? ` (${count})` : "";
    this.root.hidden = !rows.length && !this.#name;
  }
}
