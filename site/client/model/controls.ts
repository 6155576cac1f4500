// "Run the model here", and the line between a page's widgets and its model.
// Python says what to ask.
import { importAsset } from "../assets.ts";
import { closest, find, setText } from "../dom.ts";
import type { Ask, Step, Texts } from "../runtime/model/messages.ts";
import { type Slot, t } from "../settings.ts";
import type { Widget } from "../widget/widget.ts";
import type { Running, run } from "./running.ts";
import { Store, totalBytes } from "./store.ts";

/** What a model needs of a widget, or of anything else that asks it. */
export type Asker = Pick<Widget, "isLive" | "send" | "onReply" | "alsoOpenWith">;
type State = "off" | "loading" | "running" | "failed";

const OUT_OF_MEMORY = /memory|alloc|\bOOM\b/i;
const inMegabytes = (bytes: number) => Math.round(bytes / 1e6);

/** The runtime needs it. This is the least module that does: it has a type that returns a v128. */
function hasSimd(): boolean {
  const module = Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123);
  return Boolean(globalThis.WebAssembly?.validate(module));
}

export class ModelControls {
  readonly #store: Store;
  /** Selects its controls. */
  readonly #own: string;
  #attempt: AbortController | undefined;
  #running: Running | undefined;
  #shown: { state: State; text: string; fraction: number } | undefined;
  #hasFiles = false;
  #hasAllFiles = false;
  #drawn: Element | null = null;
  /** What each widget is waiting for. The last to ask is served first. */
  readonly #wanted = new Map<Asker, Ask | Texts>();
  /** Asked again for another widget, a timed call would find itself in the model's cache. */
  readonly #answered = new Map<string, Step>();

  constructor(
    private readonly root: HTMLElement,
    /** The one in `root`, which holds the controls, and the figures that share its model. */
    private readonly widgets: Asker[],
    slot: Slot,
  ) {
    this.#store = new Store(slot);
    this.#own = `[data-slot=${slot}]`;
    root.addEventListener("click", (event) => {
      if (!closest(event, this.#own)) return;
      if (closest(event, "[data-run-model]")) void this.#onRun();
      if (closest(event, "[data-cancel-model], [data-unload-model]")) void this.#end();
      if (closest(event, "[data-remove-model]"))
        void this.#store.removeAll().then(() => this.#showOff());
      if (closest(event, "[data-pick-model]")) this.#pick();
    });
    for (const widget of widgets) {
      widget.alsoOpenWith(() =>
        this.#running
          ? [{ action: slot, value: this.#running.name, name: this.#running.template }]
          : [],
      );
      widget.onReply((reply) => this.#hear(widget, slot === "model" ? reply.model : reply.search));
    }
  }

  #hear(widget: Asker, wanted: Ask | Texts | null | undefined): void {
    // A scenario with no question has no panel, so the controls can come and go.
    const drawn = this.root.querySelector(this.#own);
    if (drawn !== this.#drawn) void (this.#shown ? this.#draw() : this.#showOff());
    this.#drawn = drawn;
    if (wanted === undefined) return;
    if (wanted?.id !== this.#wanted.get(widget)?.id) this.#wanted.delete(widget);
    const step = wanted && this.#answered.get(wanted.id);
    if (step) widget.send({ action: "answered", value: { id: wanted.id, ...step } });
    else if (wanted) this.#wanted.set(widget, wanted);
    const attempt = this.#attempt;
    const latest = [...this.#wanted.values()].at(-1) ?? null;
    this.#running?.model.work(latest).catch((error) => this.#fail(error, attempt));
  }

  /** A widget whose Python is not yet live hears of the model when it opens. */
  #announce(name: string): void {
    const event = { action: this.#store.slot, value: name, name: this.#running?.template ?? "" };
    for (const widget of this.widgets) {
      if (widget.isLive) widget.send(event);
    }
  }

  async #onRun(): Promise<void> {
    if (!hasSimd()) return this.#show("failed", t("model.unsupported"));
    if (this.#store.offer || this.#hasAllFiles) return this.#start();
    find(this.root, `${this.#own} [data-choose-model]`).hidden = false;
    find(this.root, `${this.#own} [data-pick-model]`).focus();
  }

  #pick(): void {
    const picker = Object.assign(document.createElement("input"), { type: "file", multiple: true });
    picker.onchange = () => picker.files?.length && this.#start([...picker.files]);
    picker.click();
  }

  async #start(chosen?: File[]): Promise<void> {
    const attempt = new AbortController();
    this.#attempt = attempt;
    const onProgress = (done: number, total: number) => {
      // In tenths, since a screen reader speaks each change.
      const coarse = (Math.floor((10 * done) / total) * total) / 10;
      const text = t("model.loading", { done: inMegabytes(coarse), megabytes: inMegabytes(total) });
      if (!attempt.signal.aborted) this.#show("loading", text, done / total);
    };
    this.#show("loading", t("model.progress"));
    try {
      const loaded = await importAsset<{ run: typeof run }>("model.js");
      const running = await loaded.run(this.#store, chosen, attempt.signal, onProgress);
      attempt.signal.throwIfAborted();
      this.#begin(running, attempt);
    } catch (error) {
      await this.#fail(error, attempt);
    }
  }

  #begin(running: Running, attempt: AbortController): void {
    const { model, name, saved } = running;
    this.#running = running;
    const action = this.#store.slot === "model" ? "answered" : "vectors";
    model.onStep = (id, step) => {
      if (step.done && action === "answered") this.#answered.set(id, step);
      for (const [widget, wanted] of [...this.#wanted]) {
        if (wanted.id !== id) continue;
        if (step.done) this.#wanted.delete(widget);
        widget.send({ action, value: { id, ...step } });
      }
    };
    model.onIdleEnd = (reason) => this.#fail(reason, attempt);
    const onInput = (event: Event) => closest(event, "[type=range]") && model.giveWayToSlider();
    addEventListener("input", onInput, { capture: true, signal: attempt.signal });
    const caveat = saved === "saved" ? "" : ` ${t(`model.not_kept.${saved}`)}`;
    this.#announce(name);
    this.#show("running", t("model.running", { name }) + caveat);
  }

  async #end(): Promise<void> {
    this.#attempt?.abort();
    if (this.#running) this.#announce("");
    this.#running = undefined;
    this.#answered.clear();
    await this.#showOff();
  }

  async #fail(error: unknown, attempt?: AbortController): Promise<void> {
    if (attempt?.signal.aborted) return; // It was cancelled.
    await this.#end();
    const { message } = error instanceof Error ? error : new Error(String(error));
    const reason = OUT_OF_MEMORY.test(message) ? t("model.no_memory") : message;
    this.#show("failed", t("model.failed", { reason }));
  }

  async #showOff(): Promise<void> {
    const listing = await this.#store.keptListing();
    const [done, total] = listing
      ? [await this.#store.keptBytes(listing), totalBytes(listing)]
      : [0, 0];
    const isOffered = !this.#store.offer || this.#store.offer.name === listing?.name;
    if (this.#attempt && !this.#attempt.signal.aborted) return;
    this.#hasFiles = done > 0;
    this.#hasAllFiles = isOffered && done > 0 && done === total;
    const sizes = { done: inMegabytes(done), megabytes: inMegabytes(total) };
    if (this.#hasAllFiles) this.#show("off", t("model.kept"));
    else if (!this.#store.offer) this.#show("off", t("model.absent"));
    else
      this.#show(
        "off",
        isOffered && done
          ? t("model.partly", sizes)
          : t(`${this.#store.slot}.size`, this.#store.offer),
      );
  }

  #show(state: State, text: string, fraction = 0): void {
    this.#shown = { state, text, fraction };
    this.#draw();
  }

  #draw(): void {
    const controls = this.root.querySelector<HTMLElement>(this.#own);
    if (!controls || !this.#shown) return;
    const focused = controls.querySelector<HTMLElement>(":focus");
    controls.dataset.modelState = this.#shown.state;
    setText(find(controls, "[data-model-status]"), this.#shown.text);
    find<HTMLProgressElement>(controls, "progress").value = this.#shown.fraction;
    find(controls, "[data-remove-model]").hidden = !this.#hasFiles;
    // The button that was pressed has given way to another.
    if (focused && !focused.offsetParent) {
      [...controls.querySelectorAll("button")].find((each) => each.offsetParent)?.focus();
    }
  }
}
