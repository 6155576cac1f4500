// A widget of any kind: it sends what a person does to Python, and applies each reply.
import { find, readJson } from "../dom.ts";
import { saveFile } from "../files.ts";
import { inflated } from "../runtime/protocol.ts";
import { settings, siteRoot } from "../settings.ts";
import { Ahead } from "./ahead.ts";
import { Connection } from "./connection.ts";
import { listenToControls } from "./controls.ts";
import { copyListing, keepFocusClear, share } from "./frame.ts";
import type { Actions, Reply, Send, WidgetEvent } from "./messages.ts";
import { hasMarkup, patch } from "./patch.ts";
import { listenToHandles } from "./reorder.ts";
import { Saving } from "./saving.ts";
import { attributeOf } from "./status.ts";

/** How an embed's address sets its widget up. */
export interface Embedding {
  locked: string[];
  fragment: string;
  /** Added to the name under which its scenario is saved. */
  suffix: string;
}

export class Widget {
  readonly #form: HTMLFormElement;
  readonly #connection: Connection;
  /** The actions that the exercise, the model or a timer sends, perhaps while a person types. */
  readonly #unprompted: string[];
  /** A widget with no shelf, such as the transcript page's or a figure, stores nothing. */
  readonly #saving: Saving | undefined;
  readonly #listeners: ((reply: Reply) => void)[] = [];
  readonly #more: (() => WidgetEvent[])[] = [];
  #ahead: Ahead | undefined;
  #hasStarted = false;
  #isTouched = false;
  #redraws = 0;
  #lastTypedIn: Element | undefined;
  #ticker: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly root: HTMLElement,
    private readonly embedding?: Embedding,
  ) {
    const common = root.matches("[data-figure]") && readJson(document, "[data-common-config]");
    const config = {
      ...(common as object),
      ...readJson<{ id: string; kind: string; scenario: string }>(root, "[data-config]"),
      locked: embedding?.locked,
    };
    const { edits, unprompted } = readJson<Actions>(root, "[data-events]");
    this.#unprompted = unprompted;
    this.#form = find(root, "[data-drawing]");
    const name = config.id + (embedding?.suffix ?? "");
    this.#saving = root.querySelector("[data-shelf]")
      ? new Saving(root, name, this.send)
      : undefined;
    this.#connection = new Connection(root, {
      config,
      edits,
      opening: (resuming) => [...this.#opening(resuming), ...this.#more.flatMap((each) => each())],
      apply: (reply) => this.#apply(reply),
      keep: (events) => this.#saving?.keepWaiting(events) ?? false,
    });
    keepFocusClear(root, this.#form);
    // Where the build drew another scenario than the one to come, it must not be seen or edited.
    const isOther =
      this.#saving && (this.#saving.differsFrom(config.scenario) || this.#linkInAddress()[0]);
    root.toggleAttribute("data-opening", Boolean(isOther));
    this.#form.inert = Boolean(isOther || embedding?.locked.length);
    listenToControls(root, this.#form, this.send);
    // What was typed before this script arrived will land on the saved scenario, unseen.
    if (this.#connection.hasWaiting) this.#saving?.setAsideSaved();
    listenToHandles(this.#form, this.send);
    addEventListener("hashchange", () => {
      if (embedding) return location.reload();
      for (const event of this.#linkInAddress()) this.send(event);
    });
  }

  get isLive(): boolean {
    return this.#connection.isLive;
  }

  onReply(listener: (reply: Reply) => void): void {
    this.#listeners.push(listener);
  }

  /** For what a new Python must be told, after a crash. */
  alsoOpenWith(events: () => WidgetEvent[]): void {
    this.#more.push(events);
  }

  /** A figure starts only when it comes near the view, or is touched. */
  start(): void {
    if (this.#hasStarted) return;
    this.#hasStarted = true;
    const file = this.root.dataset.ahead;
    if (file && !this.#form.inert && !this.embedding?.fragment) {
      const arrived = fetch(new URL(file, siteRoot)).then((response) => response.arrayBuffer());
      // If any of this fails, the page only has to wait for Python.
      arrived.then((bytes) => this.#useAhead(bytes)).catch(() => {});
    }
    void this.#connection.start();
  }

  async #useAhead(bytes: ArrayBuffer): Promise<void> {
    const ahead = new Ahead(await inflated(bytes).text());
    if (this.#connection.isLive) return;
    this.#ahead = ahead;
    for (const event of this.#connection.waitingEvents) this.#showAhead(event);
    this.root.toggleAttribute(attributeOf(this.root, "drawn-ahead"), true);
  }

  #showAhead(event: WidgetEvent, field?: Element): void {
    if (this.#unprompted.includes(event.action)) return; // Without Python it changes nothing.
    const reply = this.#ahead?.replyTo(event);
    if (reply?.html === undefined) {
      this.root.toggleAttribute("data-waiting", !this.#connection.isLive);
      return;
    }
    // These drawings know of no typing but what they show, and the slider may have been moved on.
    this.#redraw(reply.html, new Set(event.action === "set" && field ? [field] : []));
    this.#connection.status.announce(reply.announce ?? "");
    this.root.removeAttribute("data-waiting");
  }

  readonly send: Send = (event, field) => {
    if (!this.#unprompted.includes(event.action)) {
      this.#isTouched = true;
      // A list must be redrawn even while it has the focus: Python may refuse the choice.
      this.#lastTypedIn = field instanceof HTMLSelectElement ? undefined : field;
    }
    if (this.#connection.isLive) this.#ahead = undefined;
    this.#showAhead(event, field);
    this.#connection.submit(event, field);
    // It must not start while it is being made, when it sends what was typed before this script.
    queueMicrotask(() => this.start());
  };

  /** A link is meant for the page's main widget, and never for a figure. */
  #linkInAddress(): WidgetEvent[] {
    const { hash } = location;
    const isForThis = this.root.matches("[data-widget]") && hash.startsWith(settings.linkPrefix);
    return isForThis ? [{ action: "link", value: hash }] : [];
  }

  #opening(resuming: WidgetEvent[]): WidgetEvent[] {
    const fragment = this.embedding?.fragment;
    const start = fragment ? [{ action: "embedded", value: fragment }] : [];
    if (resuming.length) return [...start, ...resuming];
    const saved = this.#saving?.opening() ?? [];
    return [...start, ...saved, ...(this.embedding ? [] : this.#linkInAddress())];
  }

  #redraw(html: string | Record<string, string>, held: Set<Element>): void {
    const hadNotice = this.#form.querySelector("[data-notice]")?.textContent;
    if (typeof html === "string") {
      // Python's first drawing is usually the one that the build has put there.
      const isThere = !(this.#isTouched || this.#redraws) && hasMarkup(this.#form, html);
      if (!isThere) patch(this.#form, html, held);
    } else {
      for (const [id, inside] of Object.entries(html)) {
        patch(find(this.#form, `[id="${id}"]`), inside, held);
      }
    }
    this.#form.inert = false;
    this.root.removeAttribute("data-opening");
    this.root.dataset.redraws = String(++this.#redraws);
    const notice = this.#form.querySelector("[data-notice]");
    const isNew = notice && notice.textContent !== hadNotice;
    // A word about saved work must not pull a reader down from the top of the page.
    const isWanted = this.#isTouched || notice?.matches(".problem") || this.#linkInAddress()[0];
    if (isNew && isWanted) notice.scrollIntoView({ block: "nearest" });
  }

  #apply(reply: Reply): void {
    const held = new Set(this.#connection.waitingFields);
    if (this.#lastTypedIn === document.activeElement) held.add(this.#lastTypedIn);
    this.#ahead = undefined;
    this.root.toggleAttribute("data-waiting", Boolean(reply.load));
    if (reply.html !== undefined) this.#redraw(reply.html, held);
    for (const listener of this.#listeners) listener(reply);
    // Left in the address, a link would undo this edit on the next reload.
    if (this.#saving?.apply(reply) && !this.embedding && this.#linkInAddress().length) {
      history.replaceState(null, "", location.href.split("#")[0]);
    }
    if (reply.focus && !this.#connection.hasWaiting) document.getElementById(reply.focus)?.focus();
    if (reply.tick) {
      clearTimeout(this.#ticker);
      this.#ticker = setTimeout(() => this.send({ action: "tick" }), reply.tick);
    }
    if (reply.download) saveFile(reply.download.name, reply.download.text);
    if (reply.copy !== undefined) void copyListing(this.root, reply.copy);
    if (reply.visit) location.assign(reply.visit);
    if (reply.fragment) {
      history.replaceState(null, "", reply.fragment);
      void share(this.root, location.href);
    }
  }
}
