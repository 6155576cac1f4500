// Connects a lesson's activities to its widget.
import { closest, find } from "../dom.ts";
import { progressIn, record, watch } from "../progress/store.ts";
import type { Widget } from "../widget/widget.ts";
import type { LiveDrawing } from "./drawing.ts";
import { startExercise } from "./exercise.ts";
import { startPrediction } from "./prediction.ts";

/** In one column the widget is far from the text. This goes to it, and offers the way back. */
class Visits {
  readonly #back: HTMLElement;
  readonly #widget: HTMLElement;
  #origin: HTMLElement | undefined;

  constructor(lesson: HTMLElement) {
    this.#back = find(lesson, "[data-back]");
    this.#widget = find(lesson, "[data-widget]");
    new IntersectionObserver((entries) => {
      if (!entries.at(-1)?.isIntersecting) this.#back.hidden = true;
    }).observe(this.#widget);
    this.#back.addEventListener("click", () => {
      this.#back.hidden = true;
      this.#origin?.scrollIntoView({ block: "center" });
      this.#origin?.focus({ preventScroll: true });
    });
  }

  get #isBeside(): boolean {
    return getComputedStyle(this.#widget).position === "sticky";
  }

  begin(from: HTMLElement): void {
    if (this.#isBeside) return;
    this.#origin = from;
    this.#back.hidden = false;
    this.#widget.scrollIntoView();
  }

  /** Scrolls within the widget, unless that would take a reader away from the text. */
  reveal(id: string): void {
    if (this.#isBeside || !this.#back.hidden) {
      document.getElementById(id)?.scrollIntoView({ block: "nearest" });
    }
  }
}

export function startLesson(lesson: HTMLElement, widget: Widget): void {
  const slug = lesson.dataset.lesson ?? "";
  const visits = new Visits(lesson);
  const show = (value: string) => widget.send({ action: "try", value });
  startPrediction(find(lesson, "[data-prediction]"), slug, (value) =>
    widget.send({ action: "predicted", value }),
  );
  let drawing: LiveDrawing | undefined; // That of the exercise which was checked last.
  for (const card of lesson.querySelectorAll<HTMLElement>("[data-exercise], [data-design]")) {
    const own = startExercise(card, (event) => {
      if (event.action === "checked") drawing = own;
      if (drawing === own) widget.send(event);
    });
  }

  const challenge = find(lesson, "[data-challenge]");
  watch(() => {
    challenge.dataset.result = progressIn(slug).challenge ? "solved" : "unsolved";
  });
  widget.onReply(({ solved, ask, ask_many, reveal }) => {
    if (solved && !progressIn(slug).challenge) record(slug, { challenge: true });
    if (ask !== undefined) void drawing?.ask(ask);
    if (ask_many) void drawing?.askMany(ask_many);
    if (reveal) visits.reveal(reveal);
  });

  lesson.addEventListener("click", (event) => {
    const button = closest(event, "[data-try], [data-start], [data-visit]");
    if (!button) return;
    if (button.dataset.try) show(button.dataset.try);
    if ("start" in button.dataset) widget.send({ action: "challenge" });
    visits.begin(button);
  });
}
