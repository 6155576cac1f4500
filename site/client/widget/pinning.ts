// The picture stays at the top while rows are edited, and the focus must stay clear of it.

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
