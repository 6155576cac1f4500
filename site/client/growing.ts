// Fits text fields to their text, in a browser that lacks `field-sizing: content`.
export function growFields(selector: string): void {
  if (CSS.supports("field-sizing", "content")) return;
  let frame = 0;
  const fit = () => {
    const all = [...document.querySelectorAll<HTMLElement>(selector)];
    const shown = all.filter((field) => field.offsetParent);
    for (const field of shown) field.style.height = "0";
    const heights = shown.map((each) => each.scrollHeight + each.offsetHeight - each.clientHeight);
    for (const [n, field] of shown.entries()) field.style.height = `${heights[n]}px`;
    changes.takeRecords(); // Those changes were ours.
  };
  const fitSoon = () => {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(fit);
  };
  // A redraw takes a field's style away. The other attributes bring folded fields into view.
  const attributeFilter = ["style", "open", "data-result", "data-skipped"];
  const changes = new MutationObserver(fitSoon);
  changes.observe(document.body, { subtree: true, childList: true, attributeFilter });
  for (const event of ["input", "resize"]) addEventListener(event, fitSoon);
  void document.fonts.ready.then(fitSoon);
}
