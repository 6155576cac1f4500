import { startAssignment, startWayBack } from "./assignment/due.ts";
import { startAssigning } from "./assignment/making.ts";
import { find, whenInView } from "./dom.ts";
import { startEmbedDialog } from "./embed/dialog.ts";
import { embedding, reportToParent } from "./embed/inside.ts";
import { growFields } from "./growing.ts";
import { startKeeping } from "./keeping.ts";
import { startLanguageLink } from "./language.ts";
import { startExercise } from "./lesson/exercise.ts";
import { startLesson } from "./lesson/lesson.ts";
import { startPresenter } from "./lesson/presenter.ts";
import { startQuiz, startReview } from "./lesson/recall.ts";
import { startRuns } from "./lesson/runs.ts";
import { startWhy } from "./lesson/why.ts";
import { ModelControls } from "./model/controls.ts";
import { startOffline } from "./offline/panel.ts";
import { startProgress } from "./progress/panel.ts";
import { startReport } from "./progress/report.ts";
import { listenForTranscripts } from "./widget/intake.ts";
import { Widget } from "./widget/widget.ts";

function each<T extends HTMLElement>(selector: string, start: (element: T) => void): void {
  for (const element of document.querySelectorAll<T>(selector)) start(element);
}

startKeeping();
const { embed } = document.body.dataset;
const figures = new Map<string, Widget>();
each("[data-runs]", startRuns);
each("[data-figure]:not([data-runs])", (root) => {
  // An embed's locks are for its widget, unless it is of this figure alone.
  const isAlone = embed && !document.querySelector("[data-widget]");
  const figure = new Widget(root, isAlone ? { ...embedding(), fragment: "" } : undefined);
  figures.set(root.dataset.figure ?? "", figure);
  // One that opens the page starts at once, so that its drawings arrive before Python's megabytes.
  if (root === document.querySelector("[data-figure]") && !embed) figure.start();
  else whenInView(root, () => figure.start(), "600px");
});
each("[data-widget]", (root) => {
  const widget = new Widget(root, embed ? embedding() : undefined);
  // A page can hold many embeds, and each Python takes seconds and hundreds of megabytes.
  if (embed) whenInView(document.body, () => widget.start());
  else widget.start();
  for (const slot of ["model", "searcher"] as const) {
    new ModelControls(root, [widget, ...figures.values()], slot);
  }
  each("[data-transcript]", (page) => listenForTranscripts(page, widget.send));
  each("[data-lesson]", (lesson) => startLesson(lesson, widget, figures));
  each("[data-presenter]", (page) => startPresenter(page, widget));
  each<HTMLDialogElement>("[data-embedding]", (dialog) => startEmbedDialog(dialog, widget));
});
each(".alone [data-exercise]", (card) => startExercise(card, () => {}));
each("[data-assignment]", startAssignment);
each("[data-assigning]", startAssigning);
each("[data-assigned]", startWayBack);
each("[data-why]", startWhy);
each("[data-print]", (button) => button.addEventListener("click", () => print()));
startProgress();
growFields(".plain textarea.content, .agent-settings textarea");
each("[data-quiz]", startQuiz);
each("[data-review]", startReview);
each("[data-report]", startReport);
each("[data-offline]", startOffline);
each("[data-language]", startLanguageLink);
// This comes after all that could throw, so that the notice stays on a page that does not work.
find(document, "[data-no-script]").remove();
if (embed) reportToParent(embed);
