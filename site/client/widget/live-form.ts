// A form that Python redraws. Its events wait in a queue, and one request is in flight at a time.

import { find } from "../dom.ts";
import type { Runtime } from "../protocol.ts";
import { Sandbox } from "../sandbox.ts";
import { settings, t } from "../settings.ts";
import type { WidgetEvent } from "./messages.ts";
import { Status } from "./status.ts";

export interface Queued {
  event: WidgetEvent;
  field?: Element;
}

/** Of a field that is changed again and again in one gesture, only the latest value matters. */
export function enqueue(queue: Queued[], entry: Queued): void {
  const [{ event, field }, last] = [entry, queue.at(-1)];
  if (field && last?.field === field && last.event.gesture === event.gesture) queue.pop();
  queue.push(entry);
}

export abstract class LiveForm {
  protected readonly form: HTMLFormElement;
  protected readonly status: Status;
  protected readonly queue: Queued[] = [];
  protected lastTypedIn: Element | undefined;
  #python: Sandbox | undefined;
  #isBusy = true;

  constructor(
    protected readonly root: HTMLElement,
    private readonly runtime: Runtime,
  ) {
    this.form = find(root, "[data-drawing]");
    this.status = new Status(root);
    find(root, "[data-retry]").addEventListener("click", () => this.start());
    // The styles keep the focus clear of the sticky box, whose height they cannot know.
    new ResizeObserver(() => {
      const height = this.form.querySelector<HTMLElement>(".stage")?.offsetHeight;
      if (height) root.style.setProperty("--stage-height", `${height}px`);
    }).observe(this.form);
  }

  /** What a new Python is given with its first request. */
  protected abstract config(): unknown;

  /** The events that bring a new Python to where the page is. */
  protected abstract earlierWork(): Queued[];

  /** Sends the events and applies the reply. Says whether to ask again, even with none waiting. */
  protected abstract exchange(python: Sandbox, sent: Queued[], opening?: object): Promise<boolean>;

  async start(): Promise<void> {
    const python = new Sandbox();
    this.#python = python;
    python.onIdleEnd = (reason) => this.fail(reason);
    this.status.showLoading(0);
    try {
      await python.start(this.runtime, (fraction) => {
        if (this.#python === python) this.status.showLoading(fraction);
      });
    } catch (error) {
      return this.fail(error);
    }
    this.queue.unshift(...this.earlierWork());
    await this.#flush({ config: this.config(), strings: settings.strings });
  }

  protected submit(entry: Queued): void {
    enqueue(this.queue, entry);
    if (!this.#isBusy) void this.#flush();
  }

  /** The fields whose values are newer than any reply's, and must not be redrawn. */
  protected heldFields(): Set<Element> {
    const held = new Set(this.queue.flatMap(({ field }) => field ?? []));
    if (this.lastTypedIn === document.activeElement) held.add(this.lastTypedIn);
    return held;
  }

  protected fail(error: unknown): void {
    const reason = error instanceof Error ? error : new Error(String(error));
    this.#python?.stop(reason);
    this.#python = undefined;
    this.#setBusy(true); // Events wait in the queue for a retry.
    this.status.show("failed", t("runtime.failed", { reason: reason.message }));
  }

  async #flush(opening?: object): Promise<void> {
    const python = this.#python;
    if (!python) return;
    this.#setBusy(true);
    const again = await this.exchange(python, this.queue.splice(0), opening);
    if (python.hasEnded) return;
    if (again || this.queue.length) void this.#flush();
    else this.#setBusy(false);
  }

  #setBusy(isBusy: boolean): void {
    this.#isBusy = isBusy;
    this.root.toggleAttribute("data-busy", isBusy);
  }
}
