// The build has already worked out the right answer. This only holds it back until one is given.
import { find } from "../dom.ts";
import { progressIn, record, watch } from "../progress/store.ts";

export function startPrediction(card: HTMLElement, slug: string, show: (changes: string) => void) {
  const choices = [...card.querySelectorAll<HTMLInputElement>("input[type=radio]")];
  const commit = find<HTMLButtonElement>(card, "[data-commit]");
  const draw = () => {
    // An answer that an updated lesson no longer offers leaves the question open.
    const given = choices.find(({ value }) => value === progressIn(slug).answer);
    if (given) given.checked = true;
    for (const choice of choices) choice.disabled = Boolean(given);
    const isRight = given?.value === card.dataset.prediction;
    card.dataset.result = !given ? "untried" : isRight ? "right" : "wrong";
    commit.disabled = !choices.some(({ checked }) => checked);
  };
  watch(draw);
  card.addEventListener("change", draw);
  commit.addEventListener("click", () => {
    record(slug, { answer: choices.find(({ checked }) => checked)?.value });
    find(card, "[data-explanation]").focus({ preventScroll: true });
    show(card.dataset.shows ?? "{}");
  });
}
