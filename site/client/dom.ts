/** An element that the templates always draw. */
export function find<T extends Element = HTMLElement>(within: ParentNode, selector: string): T {
  const element = within.querySelector<T>(selector);
  if (!element) throw new Error(`The page has no ${selector}`);
  return element;
}

export function closest(event: Event, selector: string): HTMLElement | null {
  return event.target instanceof Element ? event.target.closest<HTMLElement>(selector) : null;
}

export function readJson<T>(within: ParentNode, selector: string): T {
  return JSON.parse(find(within, selector).textContent);
}

export function setText(element: Element, text: string): void {
  // Writing the same text again would make a screen reader repeat it.
  if (element.textContent !== text) element.textContent = text;
}

/** Calls `start` once, when `element` first comes within `rootMargin` of the view. */
export function whenInView(element: Element, start: () => void, rootMargin = "0px"): void {
  const observer = new IntersectionObserver(
    (entries) => {
      if (!entries.some(({ isIntersecting }) => isIntersecting)) return;
      observer.disconnect();
      start();
    },
    { rootMargin },
  );
  observer.observe(element);
}
