// The build has already worked out the right answer. This only holds it back until one is given.
import { find } from "../dom.ts";
import { progressIn, record, watch } from "../progress/store.ts";
import * as storage from "../storage.ts";

/** An answer to the question of an earlier release is shown with that question. */
function showFormer(card: HTMLElement, answer?: string): void {
  const former = card.querySelector("template");
  const choices = [...(former?.content.querySelectorAll("input") ?? [])];
  if (!former || !choices.some(({ value }) => value === answer)) return;
  card.dataset.prediction = former.dataset.former;
  find(card, "[data-asking]").replaceChildren(former.content);
  find(card, "[data-explanation]").hidden = true;
}

function startSkipping(card: HTMLElement, slug: string): void {
  const name = `skipped.1:${slug}`;
  card.toggleAttribute("data-skipped", Boolean(storage.load(name)));
  card.querySelector("[data-skip]")?.addEventListener("click", () => {
    card.toggleAttribute("data-skipped", true);
    storage.save(name, "1");
    const text = find(document, "[data-after-prediction]");
    text.tabIndex = -1;
    text.focus({ preventScroll: true });
  });
}

export function startPrediction(card: HTMLElement, slug: string, show: (changes: string) => void) {
  const choices = () => [...card.querySelectorAll("input")];
  const commit = find<HTMLButtonElement>(card, "[data-commit]");
  const draw = () => {
    const { answer } = progressIn(slug);
    showFormer(card, answer);
    // An answer that an updated lesson no longer offers leaves the question open.
    const given = choices().find(({ value }) => value === answer);
    if (given) given.checked = true;
    for (const choice of choices()) choice.disabled = Boolean(given);
    const isRight = given?.value === card.dataset.prediction;
    card.dataset.result = !given ? "untried" : isRight ? "right" : "wrong";
    commit.disabled = !choices().some(({ checked }) => checked);
  };
  watch(draw);
  startSkipping(card, slug);
  card.addEventListener("change", draw);
  commit.addEventListener("click", () => {
    record(slug, { answer: choices().find(({ checked }) => checked)?.value });
    find(card, "[data-explanation]").focus({ preventScroll: true });
    show(card.dataset.shows ?? "{}");
  });
}
