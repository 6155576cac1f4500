// The children of a `data-glides` list, which all have ids, glide to their new places.

export const GLIDE = { duration: 260, easing: "cubic-bezier(0.2, 0.7, 0.2, 1)" };

export function mayMove(): boolean {
  return !matchMedia("(prefers-reduced-motion: reduce)").matches;
}

/** A morph would pair up the spaces between rows, and move the rows to suit them. */
function removeSpaces(list: Element): void {
  for (const node of [...list.childNodes]) if (!(node instanceof Element)) node.remove();
}

/** Moves the others around the row with the focus. Moving that would end an IME's composition. */
function reorder(list: Element, wanted: Element[]): void {
  for (const row of [...list.children]) if (!wanted.includes(row)) list.append(row);
  const still = wanted.find((row) => row.contains(document.activeElement)) ?? wanted[0];
  if (!still) return;
  const place = wanted.indexOf(still);
  still.before(...wanted.slice(0, place));
  still.after(...wanted.slice(place + 1));
}

function glideFrom(tops: Map<Element, number>, list: Element): void {
  for (const row of tops.keys()) for (const each of row.getAnimations()) each.cancel();
  const focused = document.activeElement;
  if (list.contains(focused)) focused?.scrollIntoView({ block: "nearest" });
  if (!mayMove()) return;
  const now = topsIn(list);
  for (const [row, top] of tops) {
    const distance = top - (now.get(row) ?? top);
    if (Math.abs(distance) >= 1) row.animate({ translate: [`0 ${distance}px`, "0 0"] }, GLIDE);
  }
}

/** They are measured from the list, since the page may scroll. */
function topsIn(list: Element): Map<Element, number> {
  const { top } = list.getBoundingClientRect();
  return new Map([...list.children].map((row) => [row, row.getBoundingClientRect().top - top]));
}

/** Puts the rows in the order that `wanted` has. Call the result once their insides are patched. */
export function reorderLists(target: Element, wanted: DocumentFragment): () => void {
  const moved: [Map<Element, number>, Element][] = [];
  for (const wantedList of wanted.querySelectorAll("[data-glides]")) {
    const list = target.querySelector(`[id="${wantedList.id}"]`);
    if (!list) continue;
    for (const each of [list, wantedList]) removeSpaces(each);
    const rows = [...list.children];
    const byId = new Map(rows.map((row) => [row.id, row]));
    const order = [...wantedList.children].flatMap(({ id }) => byId.get(id) ?? []);
    if (order.every((row, index) => row === rows[index])) continue;
    moved.push([topsIn(list), list]);
    reorder(list, order);
  }
  return () => {
    for (const [tops, list] of moved) glideFrom(tops, list);
  };
}
