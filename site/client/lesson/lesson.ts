// Connects a lesson's activities to its widget.
import { closest, find } from "../dom.ts";
import { progressIn, record, watch } from "../progress/store.ts";
import type { Widget } from "../widget/widget.ts";
import { startExercise } from "./exercise.ts";
import { startPrediction } from "./prediction.ts";

/** In one column the widget is far from the text, so go to it, and offer the way back. */
function visitor(lesson: HTMLElement): (from: HTMLElement) => void {
  const back = find(lesson, "[data-back]");
  let origin: HTMLElement | undefined;
  back.addEventListener("click", () => {
    back.hidden = true;
    origin?.scrollIntoView({ block: "center" });
    origin?.focus({ preventScroll: true });
  });
  return (from) => {
    const widget = find(lesson, "[data-widget]");
    if (getComputedStyle(widget).position === "sticky") return;
    origin = from;
    back.hidden = false;
    widget.scrollIntoView();
  };
}

export function startLesson(lesson: HTMLElement, widget: Widget): void {
  const slug = lesson.dataset.lesson ?? "";
  const visitWidget = visitor(lesson);
  const show = (value: string) => widget.send({ action: "try", value });
  startPrediction(find(lesson, "[data-prediction]"), slug, show);
  const drawing = startExercise(find(lesson, "[data-exercise]"), slug, widget.send);

  const challenge = find(lesson, "[data-challenge]");
  watch(() => {
    challenge.dataset.result = progressIn(slug).challenge ? "solved" : "unsolved";
  });
  widget.onReply = ({ solved, ask, reveal }) => {
    if (solved && !progressIn(slug).challenge) record(slug, { challenge: true });
    if (ask !== undefined) void drawing.ask(ask);
    if (reveal) document.getElementById(reveal)?.scrollIntoView({ block: "nearest" });
  };

  lesson.addEventListener("click", (event) => {
    const button = closest(event, "[data-try], [data-start], [data-visit]");
    if (!button) return;
    if (button.dataset.try) show(button.dataset.try);
    if ("start" in button.dataset) widget.send({ action: "challenge" });
    visitWidget(button);
  });
}
