// Recall questions, in a stage and on /review/. Each visit asks afresh, and remembers a miss.
import { closest, find, setText } from "../dom.ts";
import { allRecall, progressIn, recordRecall } from "../progress/store.ts";
import { t } from "../settings.ts";

export function startQuiz(quiz: HTMLElement): void {
  quiz.addEventListener("click", (event) => {
    const chosen = closest(event, "button");
    if (!(chosen instanceof HTMLButtonElement) || quiz.dataset.result !== "untried") return;
    chosen.ariaPressed = "true";
    quiz.dataset.result = chosen.value === quiz.dataset.rightChoice ? "right" : "wrong";
    recordRecall(quiz.dataset.quiz ?? "", quiz.dataset.result);
  });
}

/** What was missed last time says so and comes first, and what was right comes last. */
export function startReview(review: HTMLElement): void {
  const results = allRecall();
  const last = (card: Element) => results[find(card, "[data-quiz]").dataset.quiz ?? ""];
  const rank = (card: Element) => ["wrong", undefined, "right"].indexOf(last(card));
  for (const list of review.querySelectorAll("[data-recall], [data-broken-runs]")) {
    list.append(...[...list.children].sort((a, b) => rank(a) - rank(b)));
    for (const card of list.children) find(card, "[data-missed]").hidden = last(card) !== "wrong";
  }

  const cards = [...review.querySelectorAll<HTMLElement>("[data-from]")];
  if (!cards.length) return;
  const hasWork = (key: string) => Object.keys(progressIn(key)).length > 0;
  const isBegun = (card: HTMLElement) => {
    const slug = card.dataset.from ?? "";
    const isAsked = Boolean(last(card) ?? results[`${slug}.broken`]);
    return isAsked || hasWork(slug) || hasWork(`${slug}.design`);
  };
  const filter = find(review, "[data-only-begun]");
  const box = find<HTMLInputElement>(filter, "input");
  filter.hidden = !cards.some(isBegun) || cards.every(isBegun);
  const draw = () => {
    for (const card of cards) card.hidden = !filter.hidden && box.checked && !isBegun(card);
    const shown = cards.filter(({ hidden }) => !hidden);
    const right = shown.filter((card) => card.querySelector("[data-result=right]")).length;
    setText(find(review, "[data-review-count]"), t("review.count", { right, n: shown.length }));
  };
  review.addEventListener("click", draw);
  draw();
}
