import { find } from "../dom.ts";
import { progressIn, record, watch } from "../progress/store.ts";

/** The written answer under an exercise. */
export function startWhy(root: HTMLDetailsElement): void {
  const [key, box] = [root.dataset.why ?? "", find<HTMLTextAreaElement>(root, "textarea")];
  const keep = () => record(key, { why: box.value || undefined });
  box.addEventListener("input", keep);
  if (box.value && !progressIn(key).why) keep(); // Typed before this script arrived.
  watch(() => {
    const { why = "" } = progressIn(key);
    if (box.value !== why) box.value = why;
  });
  root.open ||= Boolean(box.value);
}
