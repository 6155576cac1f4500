// A row's handle: drag it with a mouse or a finger, or press the up and down arrows.
import { closest } from "../dom.ts";
import { rowOf } from "./controls.ts";
import type { Send } from "./messages.ts";

const ARROWS: Record<string, number> = { ArrowUp: -1, ArrowDown: 1 };

function drag(handle: HTMLElement, start: PointerEvent, drop: (places: number) => void): void {
  const row = handle.closest<HTMLElement>("[data-row]");
  if (!row?.parentElement) return;
  const rows = [...row.parentElement.querySelectorAll<HTMLElement>("[data-row]")];
  const from = rows.indexOf(row);
  const tops = rows.map((each) => each.getBoundingClientRect().top + scrollY);
  let to = from;

  const dragging = new AbortController();
  const options = { signal: dragging.signal };
  const finish = (event: PointerEvent) => {
    dragging.abort();
    row.style.translate = "";
    for (const each of rows) delete each.dataset.drag;
    if (event.type === "pointerup" && to !== from) drop(to - from);
  };
  const follow = (event: PointerEvent) => {
    delete rows[to]?.dataset.drag;
    to = tops.filter((top, index) => index > 0 && top <= event.pageY).length;
    rows[to]?.setAttribute("data-drag", to < from ? "above" : "below");
    row.dataset.drag = "moving";
    row.style.translate = `0 ${event.pageY - start.pageY}px`;
  };
  handle.setPointerCapture(start.pointerId);
  handle.addEventListener("pointermove", follow, options);
  handle.addEventListener("pointerup", finish, options);
  handle.addEventListener("pointercancel", finish, options);
}

export function listenToHandles(form: HTMLElement, send: Send): void {
  const move = (handle: HTMLElement, places: number) =>
    send({ action: "move", name: "handle", row: rowOf(handle), value: places });

  form.addEventListener("pointerdown", (event) => {
    const handle = closest(event, "[data-handle]");
    if (handle && event.button === 0) drag(handle, event, (places) => move(handle, places));
  });
  form.addEventListener("keydown", (event) => {
    const handle = closest(event, "[data-handle]");
    const places = ARROWS[event.key];
    if (handle && places) {
      event.preventDefault();
      move(handle, places);
    }
  });
}
