// Carries a widget's events to Python, and applies each reply.
import { find, readJson } from "../dom.ts";
import { saveFile } from "../files.ts";
import { scenarioName } from "../namespace.ts";
import { DRAWING, type Sandbox } from "../sandbox.ts";
import { settings, t } from "../settings.ts";
import { load, save } from "../storage.ts";
import { listenToControls } from "./controls.ts";
import { Frame } from "./frame.ts";
import { LiveForm, type Queued } from "./live-form.ts";
import type { Reply, Send, WidgetEvent } from "./messages.ts";
import { patch } from "./patch.ts";
import { listenToHandles } from "./reorder.ts";
import { percentInTens } from "./status.ts";

/** How an embed's address sets its widget up. */
export interface Embedding {
  locked: string[];
  fragment: string;
  /** Added to the name under which its scenario is saved. */
  suffix: string;
}

// These come from the exercise or a timer, perhaps in the middle of a person's typing.
const UNPROMPTED = ["checked", "drawn", "undrawable", "tick"];

function linkInAddress(): WidgetEvent[] {
  const { hash } = location;
  return hash.startsWith(settings.linkPrefix) ? [{ action: "link", value: hash }] : [];
}

export class Widget extends LiveForm {
  readonly #frame: Frame;
  readonly #config: { id: string; locked?: string[] };
  readonly #embedding: Embedding | undefined;
  readonly #savedAs: string;
  readonly #listeners: ((reply: Reply) => void)[] = [];
  #redraws = 0;
  #state: Reply["state"];
  #ticker: ReturnType<typeof setTimeout> | undefined;

  constructor(root: HTMLElement, embedding?: Embedding) {
    super(root, DRAWING);
    this.#frame = new Frame(root);
    this.#config = {
      ...readJson<{ id: string }>(root, "[data-config]"),
      locked: embedding?.locked,
    };
    this.#embedding = embedding;
    this.#savedAs = scenarioName(this.#config.id) + (embedding?.suffix ?? "");
    // What the build drew is not what this embed will show, so it must not be edited.
    this.form.inert = Boolean(embedding?.suffix);
    listenToControls(root, this.form, this.send);
    listenToHandles(this.form, this.send);
    addEventListener("hashchange", () => {
      if (embedding) return location.reload();
      for (const event of linkInAddress()) this.send(event);
    });
  }

  onReply(listener: (reply: Reply) => void): void {
    this.#listeners.push(listener);
  }

  readonly send: Send = (event, field) => {
    if (!UNPROMPTED.includes(event.action)) this.lastTypedIn = field;
    this.submit({ event, field });
  };

  protected config(): unknown {
    return this.#config;
  }

  protected earlierWork(): Queued[] {
    return this.#openingEvents().map((event) => ({ event }));
  }

  #openingEvents(): WidgetEvent[] {
    const fragment = this.#embedding?.fragment;
    const start = fragment ? [{ action: "embedded", value: fragment }] : [];
    if (this.#state) return [...start, { action: "restore", value: this.#state }];
    const text = load(this.#savedAs);
    const saved = text === null ? [] : [{ action: "restore", value: { text } }];
    return [...start, ...saved, ...(this.#embedding ? [] : linkInAddress())];
  }

  protected async exchange(python: Sandbox, sent: Queued[], opening?: object): Promise<boolean> {
    let reply: Reply;
    try {
      const events = sent.map(({ event }) => event);
      reply = await python.call({ id: this.#config.id, events, ...opening });
    } catch (error) {
      // Typing is sent again after a retry. An action is not, in case it was the cause.
      this.queue.unshift(...sent.filter(({ field }) => field));
      this.fail(error);
      return false;
    }
    this.#apply(reply);
    if (reply.load) await this.#loadTokenizers(python, reply.load);
    else this.status.show("live", t("runtime.live"));
    if (reply.announce && !opening) this.status.announce(reply.announce);
    return Boolean(reply.again || reply.load);
  }

  async #loadTokenizers(python: Sandbox, names: string[]): Promise<void> {
    try {
      await python.loadTokenizers(names, (fraction) =>
        this.status.say(t("runtime.tokenizer", { percent: percentInTens(fraction) })),
      );
    } catch (error) {
      this.queue.unshift({ event: { action: "unavailable", value: (error as Error).message } });
    }
  }

  #redraw(html: string | Record<string, string>): void {
    const held = this.heldFields();
    const hadNotice = this.form.querySelector("[data-notice]")?.textContent;
    if (typeof html === "string") patch(this.form, html, held);
    else {
      for (const [id, inside] of Object.entries(html)) {
        patch(find(this.form, `[id="${id}"]`), inside, held);
      }
    }
    this.form.inert = false;
    this.root.dataset.redraws = String(++this.#redraws);
    const notice = this.form.querySelector("[data-notice]");
    if (notice && notice.textContent !== hadNotice) notice.scrollIntoView({ block: "nearest" });
  }

  #apply(reply: Reply): void {
    if (reply.html !== undefined) this.#redraw(reply.html);
    for (const listener of this.#listeners) listener(reply);
    this.#state = reply.state ?? this.#state;
    if (reply.state && reply.save) {
      this.#frame.showSaved(save(this.#savedAs, reply.state.text));
      // Left in the address, the link would undo this edit on the next reload.
      if (!this.#embedding && linkInAddress().length)
        history.replaceState(null, "", location.href.split("#")[0]);
    }
    if (reply.focus && !this.queue.length) document.getElementById(reply.focus)?.focus();
    if (reply.tick) {
      clearTimeout(this.#ticker);
      this.#ticker = setTimeout(() => this.send({ action: "tick" }), reply.tick);
    }
    if (reply.download) saveFile(reply.download.name, reply.download.text);
    if (reply.copy !== undefined) void this.#frame.copyListing(reply.copy);
    if (reply.fragment) {
      history.replaceState(null, "", reply.fragment);
      void this.#frame.share(location.href);
    }
  }
}
