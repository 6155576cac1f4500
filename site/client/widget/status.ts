// How a page tells of its Python: a status line, a progress bar, and words for a screen reader.

import { find, setText } from "../dom.ts";
import { t } from "../settings.ts";

export const QUIET_MS = 700;

/** Coarse, since a screen reader speaks each change. */
export function percentInTens(fraction: number): number {
  return 10 * Math.floor(10 * fraction);
}

/** A figure has none of the widget's documented attributes, so its own have longer names. */
export function attributeOf(root: HTMLElement, name: string): string {
  return root.matches("[data-figure]") ? `data-figure-${name}` : `data-${name}`;
}

export class Status {
  #announcement: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly root: HTMLElement) {}

  show(state: "loading" | "live" | "failed", text: string): void {
    this.root.removeAttribute("data-reading");
    this.#setState(state);
    this.say(text);
  }

  /** Changes the line, and leaves the state as it is. */
  say(text: string): void {
    setText(find(this.root, "[data-runtime-status]"), text);
  }

  showLoading(fraction: number): void {
    // The last fifth stands for starting up. An animated bar would slow that down on a weak device.
    this.#setBar(Math.round(16 * fraction) / 20);
    const stage = fraction < 1 ? "runtime.downloading" : "runtime.starting";
    this.show("loading", t(this.root.hasAttribute("data-opening") ? "runtime.opening" : stage));
  }

  /** Python is live, and at work on something that takes long enough for the bar. */
  showWork(message: string, fraction: number): void {
    this.root.toggleAttribute("data-reading", true);
    this.#setState("live");
    this.#setBar(fraction);
    this.say(t(message, { percent: percentInTens(fraction) }));
  }

  /** Speaks only once the edits pause, so a slider does not chatter. */
  announce(text: string): void {
    clearTimeout(this.#announcement);
    const announcer = find(this.root, "[data-announcer]");
    this.#announcement = setTimeout(() => setText(announcer, text), QUIET_MS);
  }

  #setState(state: string): void {
    const name = attributeOf(this.root, "state");
    if (this.root.getAttribute(name) !== state) this.root.setAttribute(name, state);
  }

  #setBar(fraction: number): void {
    find<HTMLProgressElement>(this.root, ".runtime progress").value = fraction;
  }
}
