// What Python cannot do for a widget: the share dialog, the clipboard, and scrolling to the focus.
import { find } from "../dom.ts";
import { copy } from "../files.ts";

export async function share(root: HTMLElement, link: string): Promise<void> {
  const dialog = find<HTMLDialogElement>(root, "[data-share]");
  const field = find<HTMLInputElement>(root, "[data-share-link]");
  const status = find(root, "[data-share-status]");
  find(dialog, "[data-close]").onclick = () => dialog.close();
  field.value = link;
  status.textContent = "";
  dialog.showModal();
  field.select();
  status.textContent = await copy(link);
}

export async function copyListing(root: HTMLElement, text: string): Promise<void> {
  const result = await copy(text);
  root.querySelector("[data-copy-status]")?.replaceChildren(result);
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
