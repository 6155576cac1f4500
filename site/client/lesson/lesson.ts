// Connects a stage's challenge to its widget, and each exercise to its own figure.
import { find } from "../dom.ts";
import { progressIn, record, watch } from "../progress/store.ts";
import { settings } from "../settings.ts";
import type { Widget } from "../widget/widget.ts";
import { startExercise } from "./exercise.ts";
import { startPrediction } from "./prediction.ts";

function startChallenge(card: HTMLElement, slug: string, widget: Widget): void {
  watch(() => {
    card.dataset.result = progressIn(slug).challenge ? "solved" : "unsolved";
  });
  widget.onReply(({ solved }) => {
    if (solved && !progressIn(slug).challenge) record(slug, { challenge: true });
  });
  find(card, "[data-start]").addEventListener("click", () => widget.send({ action: "challenge" }));
}

export function startLesson(lesson: HTMLElement, widget: Widget, figures: Map<string, Widget>) {
  const slug = lesson.dataset.lesson ?? "";
  startPrediction(find(lesson, "[data-prediction]"), slug);
  startChallenge(find(lesson, "[data-challenge]"), slug, widget);
  for (const card of lesson.querySelectorAll<HTMLElement>("[data-exercise], [data-design]")) {
    const name = card.matches("[data-design]") ? "design" : "exercise";
    const figure = figures.get(name);
    const drawing = startExercise(card, (event) => figure?.send(event));
    const busyUntil = async (drawn: Promise<void>) => {
      const root = find(lesson, `[data-figure=${name}]`);
      root.ariaBusy = "true";
      await drawn;
      root.ariaBusy = String(drawing.isBusy);
    };
    figure?.onReply(({ ask, ask_many }) => {
      if (ask !== undefined) void busyUntil(drawing.ask(ask));
      if (ask_many) void busyUntil(drawing.askMany(ask_many));
    });
  }
  // A shared scenario opens in the widget, which is far down the page.
  const isShared = location.hash.startsWith(settings.linkPrefix);
  if (isShared && self === top) find(lesson, "[data-widget]").scrollIntoView();
}
