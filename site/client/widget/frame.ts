// The parts around a widget that Python does not draw: the share dialog, and the clipboard.
import { find } from "../dom.ts";
import { copy } from "../files.ts";

export class Frame {
  constructor(private readonly root: HTMLElement) {
    const dialog = root.querySelector<HTMLDialogElement>("[data-share]");
    if (dialog) find(dialog, "[data-close]").addEventListener("click", () => dialog.close());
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
