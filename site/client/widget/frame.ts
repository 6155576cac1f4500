// What Python cannot do for a widget: the share dialog, the clipboard, and scrolling to the focus.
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

/** The picture stays at the top while rows are edited, and the focus must stay clear of it. */
export function keepFocusClear(root: HTMLElement, form: HTMLElement): void {
  // The styles do that, but cannot know the picture's height.
  new ResizeObserver(() => {
    const boxes = form.querySelectorAll<HTMLElement>(".stage, .pinned");
    const height = [...boxes].map((each) => each.offsetHeight).find(Boolean);
    if (height) root.style.setProperty("--stage-height", `${height}px`);
  }).observe(form);
  // A phone's keyboard opens after the focus has moved.
  visualViewport?.addEventListener("resize", () => {
    form.querySelector("textarea:focus, input:focus")?.scrollIntoView({ block: "nearest" });
  });
}
