// A row's handle: drag it onto another row to take that one's rank, or press the up and down arrows.
import { closest } from "../dom.ts";
import { rowOf } from "./controls.ts";
import { GLIDE, mayMove } from "./glide.ts";
import type { Send } from "./messages.ts";

const ARROWS: Record<string, { name: string; step: number }> = {
  ArrowUp: { name: "up", step: -1 },
  ArrowDown: { name: "down", step: 1 },
};
/** The page scrolls while a row is held this near its top or its bottom, in pixels. */
const SCROLLS_WITHIN = 40;

const rankOf = (row: HTMLElement) => Number(row.dataset.rank);

function rowsOf(list: HTMLElement): HTMLElement[] {
  return [...list.querySelectorAll<HTMLElement>("[data-rank]")];
}

/** The row that is nearest to a height in the page, among the places that they have now. */
function rowFinder(list: HTMLElement): (y: number) => HTMLElement | undefined {
  const places = rowsOf(list)
    .filter((row) => !row.closest("details:not([open])"))
    .map((row) => {
      const { top, bottom } = row.getBoundingClientRect();
      return { row, top: top + scrollY, bottom: bottom + scrollY };
    });
  return (y) => {
    const distances = places.map(({ top, bottom }) => Math.max(top - y, y - bottom));
    return places[distances.indexOf(Math.min(...distances))]?.row;
  };
}

function drag(
  row: HTMLElement,
  list: HTMLElement,
  start: PointerEvent,
  drop: (target: HTMLElement) => void,
): void {
  for (const each of rowsOf(list)) for (const glide of each.getAnimations()) glide.finish();
  const rowAt = rowFinder(list);
  const startY = start.pageY;
  let target: HTMLElement | undefined;
  const dragging = new AbortController();
  const options = { signal: dragging.signal };

  const follow = (event: PointerEvent) => {
    if (event.clientY < SCROLLS_WITHIN) scrollBy(0, -SCROLLS_WITHIN / 4);
    if (event.clientY > innerHeight - SCROLLS_WITHIN) scrollBy(0, SCROLLS_WITHIN / 4);
    const y = event.clientY + scrollY;
    delete target?.dataset.drag;
    delete row.dataset.outcome;
    target = rowAt(y);
    if (target && target !== row) {
      const words = rankOf(target) < rankOf(row) ? list.dataset.above : list.dataset.below;
      row.dataset.outcome = words?.split("{name}").join(target.getAttribute("aria-label") ?? "");
      target.dataset.drag = "target";
    }
    row.dataset.drag = "moving";
    row.style.translate = `0 ${y - startY}px`;
  };
  const finish = (isDropped: boolean) => {
    dragging.abort();
    const { translate } = row.style;
    if (translate && mayMove()) row.animate({ translate: [translate, "0 0"] }, GLIDE);
    row.style.translate = "";
    delete row.dataset.drag;
    delete row.dataset.outcome;
    delete target?.dataset.drag;
    if (isDropped && target && target !== row) drop(target);
  };

  row.setPointerCapture(start.pointerId);
  row.addEventListener("pointermove", follow, options);
  row.addEventListener("pointerup", () => finish(true), options);
  addEventListener("pointercancel", () => finish(false), options);
  addEventListener("keydown", ({ key }) => key === "Escape" && finish(false), options);
}

function grabbed(event: Event): { row: HTMLElement; list: HTMLElement } | undefined {
  const row = closest(event, "[data-handle]")?.closest<HTMLElement>("[data-rank]");
  const list = row?.closest<HTMLElement>("[data-glides]");
  return row && list ? { row, list } : undefined;
}

export function listenToHandles(form: HTMLElement, send: Send): void {
  form.addEventListener("pointerdown", (event) => {
    const held = grabbed(event);
    if (!held || event.button !== 0) return;
    drag(held.row, held.list, event, (target) =>
      send({ action: "rank", row: rowOf(held.row), value: rowOf(target) }),
    );
  });
  form.addEventListener("keydown", (event) => {
    const held = grabbed(event);
    const arrow = ARROWS[event.key];
    if (!held || !arrow) return;
    event.preventDefault();
    const { row, list } = held;
    // Python goes by the name. The neighbour on the page is for the drawings made ahead.
    const next = rowsOf(list).find((each) => rankOf(each) === rankOf(row) + arrow.step) ?? row;
    send({ action: "rank", name: arrow.name, row: rowOf(row), value: rowOf(next) });
  });
}
