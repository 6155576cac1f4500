// An exercise may vary by student. This browser draws its variant once, and saved code keeps its own.
import { progressIn, watch } from "../progress/store.ts";
import * as storage from "../storage.ts";

/** Shows the student's examples. The function that it returns gives their variant, if it has any. */
export function startVariant(card: HTMLElement, key: string): () => number | undefined {
  const all = [...card.querySelectorAll<HTMLElement>("[data-variant]")];
  if (all.length < 2) return () => undefined;
  const name = `variant.1:${key}`;
  const drawn = Number(storage.load(name)) || 1 + Math.floor(Math.random() * all.length);
  storage.save(name, String(drawn));
  const current = () => 1 + (((progressIn(key).variant ?? drawn) - 1) % all.length);
  watch(() => {
    for (const [n, examples] of all.entries()) examples.hidden = n + 1 !== current();
  });
  return current;
}
