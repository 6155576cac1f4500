// Presenter mode: steps through a stage's slides, and keeps each one within the screen.
import { closest, find } from "../dom.ts";
import type { Widget } from "../widget/widget.ts";

/** What clickers send. They mean nothing to a field, so they always step. */
const PAGING: Record<string, number> = { PageDown: 1, PageUp: -1 };
const ARROWS: Record<string, number> = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };

function countVotes(page: HTMLElement): void {
  const boxes = [...page.querySelectorAll<HTMLInputElement>("[data-vote] input")];
  const hands = boxes.map(({ valueAsNumber }) => Math.max(0, Math.round(valueAsNumber) || 0));
  const total = hands.reduce((all, each) => all + each, 0);
  for (const [n, choice] of page.querySelectorAll<HTMLElement>("[data-vote]").entries()) {
    const count = hands[n % hands.length] ?? 0;
    choice.style.setProperty("--share", `${(100 * count) / (total || 1)}%`);
    choice.querySelector("output")?.replaceChildren(total ? String(count) : "");
  }
}

function stepFor(event: KeyboardEvent): number | undefined {
  if (event.altKey || event.ctrlKey || event.metaKey) return undefined;
  if (event.key === " ")
    return closest(event, "button, input, textarea, select, summary") ? undefined : 1;
  const isInField = closest(event, ".widget :is(input, textarea, select, [role=tab])");
  return PAGING[event.key] ?? (isInField ? undefined : ARROWS[event.key]);
}

/** A slide that is too tall is made smaller. It never grows again, so it holds still in use. */
function keepWithin(room: HTMLElement, slides: HTMLElement[]): void {
  const shrink = () => {
    const slide = slides.find(({ hidden }) => !hidden);
    if (!slide) return;
    const share = room.clientHeight / slide.getBoundingClientRect().height;
    if (share < 1) slide.style.zoom = String(0.99 * share * (Number(slide.style.zoom) || 1));
  };
  // A change of size inside the observer's own callback would be reported as an error.
  const observer = new ResizeObserver(() => requestAnimationFrame(shrink));
  for (const slide of slides) observer.observe(slide);
  addEventListener("resize", () => {
    for (const slide of slides) slide.style.zoom = "";
    shrink();
  });
}

export function startPresenter(page: HTMLElement, widget: Widget): void {
  const slides = [...page.querySelectorAll<HTMLElement>("[data-slide]")];
  keepWithin(find(page, ".slides"), slides);
  widget.send({ action: "challenge" });
  let current = 0;
  const show = (wanted: number) => {
    const slide = slides[wanted];
    if (!slide || wanted === current) return;
    current = wanted;
    for (const each of slides) each.hidden = each !== slide;
    find(page, "[data-slide-number]").textContent = `${current + 1} / ${slides.length}`;
    history.replaceState(null, "", `#${current + 1}`);
  };
  const follow = () => show(Number(location.hash.slice(1)) - 1);
  addEventListener("hashchange", follow);
  follow();

  addEventListener("keydown", (event) => {
    const step = stepFor(event);
    if (event.key === "Escape") (document.activeElement as HTMLElement | null)?.blur();
    if (!step) return;
    event.preventDefault();
    if (closest(event, "input, textarea")) (event.target as HTMLElement).blur();
    show(current + step);
  });
  // Some clickers send arrows, which a slider would keep for itself after it has been dragged.
  page.addEventListener("pointerup", (event) =>
    closest(event, "[type=range], [type=checkbox]")?.blur(),
  );
  page.addEventListener("click", (event) => {
    const step = closest(event, "[data-step]")?.dataset.step;
    if (step) show(current + Number(step));
  });
  page.addEventListener("input", (event) => closest(event, "[data-vote]") && countVotes(page));
}
