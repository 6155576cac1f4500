// A widget's line to Python. Events wait in a queue, and one request is in flight at a time.
import { find } from "../dom.ts";
import { drawingFor, Python } from "../runtime/python/python.ts";
import { settings, t } from "../settings.ts";
import type { Reply, WidgetEvent, Work } from "./messages.ts";
import { attributeOf, percentInTens, Status } from "./status.ts";

interface Queued {
  event: WidgetEvent;
  field?: Element;
}

interface Page {
  config: { id: string; kind: string };
  /** The actions that are worth saving while they wait for Python. */
  edits: string[];
  /** The events that bring a new Python to where the page is, given what it would resume from. */
  opening(resuming: WidgetEvent[]): WidgetEvent[];
  apply(reply: Reply): void;
  /** Hears of the edits that Python has not answered while it loads. Says whether they are saved. */
  keep(events: WidgetEvent[]): boolean;
  /** Whether work that Python has asked for is going on elsewhere. That counts as busy too. */
  isWorking?(): boolean;
}

export class Connection {
  static readonly #started = new Set<Connection>();
  /** All the widgets of a page share one Python, which the first of them starts. */
  static #shared: { python: Python; ready: Promise<void> } | undefined;

  readonly status: Status;
  readonly #queue: Queued[] = [];
  #python: Python | undefined;
  #isBusy = true;
  /** Until Python has loaded and answered all that waited for it, edits are also kept in storage. */
  #isCatchingUp = true;
  #inFlight: Queued[] = [];
  #serial = 0;
  /** Sent since the last drawing. Python may ask for one of them to be kept. */
  #undrawn: WidgetEvent[] = [];
  #kept: WidgetEvent[] = [];
  #state: Reply["state"];

  constructor(
    private readonly root: HTMLElement,
    private readonly page: Page,
  ) {
    this.status = new Status(root);
    find(root, "[data-retry]").addEventListener("click", () => {
      for (const each of Connection.#started) void each.start();
    });
  }

  get isLive(): boolean {
    return this.#python !== undefined;
  }

  get waitingEvents(): WidgetEvent[] {
    return this.#queue.map(({ event }) => event);
  }

  get hasWaiting(): boolean {
    return this.#queue.length > 0;
  }

  /** The fields whose values are newer than any reply's. */
  get waitingFields(): Element[] {
    return this.#queue.flatMap(({ field }) => field ?? []);
  }

  async start(): Promise<void> {
    Connection.#started.add(this);
    this.status.showLoading(0);
    Connection.#shared ??= Connection.#startPython();
    const { python, ready } = Connection.#shared;
    try {
      await ready;
    } catch (error) {
      return Connection.#failAll(python, error);
    }
    this.#python = python;
    await this.#flush({ config: this.page.config, strings: settings.strings });
  }

  static #startPython() {
    const configs = [...document.querySelectorAll("[data-config]")];
    const kinds = configs.map(({ textContent }) => JSON.parse(textContent).kind);
    const python = new Python();
    python.onIdleEnd = (reason) => Connection.#failAll(python, reason);
    const ready = python.start(drawingFor(kinds), (fraction) => {
      if (Connection.#shared?.python !== python) return;
      for (const each of Connection.#started) each.status.showLoading(fraction);
    });
    return { python, ready };
  }

  static #failAll(python: Python, error: unknown): void {
    if (Connection.#shared?.python !== python) return; // Its end has been reported already.
    Connection.#shared = undefined;
    const reason = error instanceof Error ? error : new Error(String(error));
    python.stop(reason);
    for (const each of Connection.#started) each.#fail(reason);
  }

  /** Of a field that is changed again and again in one gesture, only the latest value matters. */
  submit(event: WidgetEvent, field?: Element): void {
    const last = this.#queue.at(-1);
    if (field && last?.field === field && last.event.gesture === event.gesture) this.#queue.pop();
    this.#queue.push({ event: { ...event, serial: ++this.#serial }, field });
    if (this.#isCatchingUp) this.#keepEdits();
    if (!this.#isBusy) void this.#flush();
  }

  get #resuming(): WidgetEvent[] {
    return this.#state ? [...this.#kept, { action: "restore", value: this.#state }] : [];
  }

  #keepEdits(): boolean {
    const unanswered = [...this.#inFlight, ...this.#queue].map(({ event }) => event);
    const edits = unanswered.filter(({ action }) => this.page.edits.includes(action));
    return this.page.keep(edits.length ? [...this.#resuming, ...edits] : []);
  }

  async #flush(opening?: object): Promise<void> {
    const python = this.#python;
    if (!python) return;
    this.#setBusy(true);
    const events = [...(opening ? this.page.opening(this.#resuming) : []), ...this.waitingEvents];
    this.#inFlight = this.#queue.splice(0);
    let reply: Reply;
    try {
      reply = await python.call<Reply, Work>(
        { id: this.page.config.id, events, ...opening },
        ({ work, done }) => this.status.showWork(work, done),
      );
    } catch (error) {
      return Connection.#failAll(python, error);
    }
    this.#remember(events, reply);
    this.#inFlight = [];
    this.page.apply(reply);
    if (this.#isCatchingUp || reply.load) this.#keepEdits();
    this.#isCatchingUp = Boolean(reply.load) || (this.#isCatchingUp && this.hasWaiting);
    if (reply.load) await this.#loadTokenizers(python, reply.load);
    else this.status.show("live", t("runtime.live"));
    if (reply.announce && !opening) this.status.announce(reply.announce);
    if (python.hasEnded) return;
    if (reply.again || reply.load || this.hasWaiting) void this.#flush();
    else this.#setBusy(false);
  }

  #remember(events: WidgetEvent[], { state, keep, html }: Reply): void {
    this.#undrawn.push(...events);
    if (keep) this.#kept = this.#undrawn.filter(({ serial }) => serial === keep);
    if (html !== undefined) this.#undrawn = [];
    this.#state = state ?? this.#state;
  }

  async #loadTokenizers(python: Python, names: string[]): Promise<void> {
    try {
      await python.loadTokenizers(names, (fraction) =>
        this.status.say(t("runtime.tokenizer", { percent: percentInTens(fraction) })),
      );
    } catch (error) {
      if (python.hasEnded) return Connection.#failAll(python, error);
      this.#queue.unshift({ event: { action: "unavailable", value: (error as Error).message } });
    }
  }

  #fail(reason: Error): void {
    // An edit is sent again after a retry. Anything else is not, in case it was the cause.
    this.#queue.unshift(...this.#inFlight.filter(({ event }) => event.gesture !== undefined));
    this.#inFlight = [];
    this.#python = undefined;
    this.#setBusy(true); // Events wait in the queue for a retry.
    this.#isCatchingUp = true;
    const kept = t(this.#keepEdits() ? "runtime.kept" : "runtime.kept_here");
    this.status.show("failed", `${t("runtime.failed", { reason: reason.message })} ${kept}`);
  }

  #setBusy(isBusy: boolean): void {
    this.#isBusy = isBusy;
    const isShown = isBusy || Boolean(this.page.isWorking?.());
    this.root.toggleAttribute(attributeOf(this.root, "busy"), isShown);
  }
}
