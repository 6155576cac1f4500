// The parts around a widget that Python does not draw: status lines and the share dialog.
import { find, setText } from "../dom.ts";
import { copy } from "../files.ts";
import { t } from "../settings.ts";
import type { Saved } from "../storage.ts";

const QUIET_MS = 700;

export class Frame {
  #announcement: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly root: HTMLElement) {
    const dialog = find<HTMLDialogElement>(root, "[data-share]");
    find(dialog, "[data-close]").addEventListener("click", () => dialog.close());
  }

  showState(state: "loading" | "live" | "failed", text: string): void {
    if (this.root.dataset.state !== state) this.root.dataset.state = state;
    setText(find(this.root, "[data-runtime-status]"), text);
  }

  showProgress(fraction: number): void {
    // The last fifth stands for starting up. An animated bar would slow that down on a weak device.
    find<HTMLProgressElement>(this.root, "progress").value = Math.round(16 * fraction) / 20;
    this.showState("loading", t(fraction < 1 ? "runtime.downloading" : "runtime.starting"));
  }

  showTokenizer(fraction: number): void {
    const text = t("runtime.tokenizer", { percent: 10 * Math.floor(10 * fraction) });
    setText(find(this.root, "[data-runtime-status]"), text);
  }

  showSaved(result: Saved): void {
    const status = find(this.root, "[data-save-status]");
    status.dataset.saveStatus = result;
    setText(status, t(`save.${result}`));
  }

  /** Speaks only once the edits pause, so a slider does not chatter. */
  announce(text: string): void {
    clearTimeout(this.#announcement);
    const announcer = find(this.root, "[data-announcer]");
    this.#announcement = setTimeout(() => setText(announcer, text), QUIET_MS);
  }

  async share(link: string): Promise<void> {
    const field = find<HTMLInputElement>(this.root, "[data-share-link]");
    const status = find(this.root, "[data-share-status]");
    field.value = link;
    status.textContent = "";
    find<HTMLDialogElement>(this.root, "[data-share]").showModal();
    field.select();
    status.textContent = await copy(link);
  }

  async copyListing(text: string): Promise<void> {
    const result = await copy(text);
    this.root.querySelector("[data-copy-status]")?.replaceChildren(result);
  }
}
