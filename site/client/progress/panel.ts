// What any page shows of progress: ticks, whether it is saved, and the buttons for its files.
import { find, setText } from "../dom.ts";
import { onFilePicked, saveFile } from "../files.ts";
import { startSubmission } from "../grading/submission.ts";
import { drawingFor, Python } from "../runtime/python/python.ts";
import { lmsNotice, startScorm } from "../scorm/page.ts";
import { settings, t } from "../settings.ts";
import { saveStatus } from "../storage.ts";
import { allDrafts, type Drafts, mergeDrafts } from "./drafts.ts";
import type { Progress } from "./fields.ts";
import {
  allProgress,
  allRecall,
  merge,
  mergeRecall,
  progressIn,
  type Recall,
  watch,
} from "./store.ts";

/** What import_progress in lab/progress.py gives. */
interface Imported extends Drafts {
  lessons: Progress;
  recall: Recall;
  message: string;
}

function showTicks(): void {
  for (const lesson of document.querySelectorAll<HTMLElement>("[data-progress-in]")) {
    const { answer, challenge, exercise } = progressIn(lesson.dataset.progressIn ?? "");
    const done: Record<string, unknown> = { predict: answer, challenge, exercise };
    lesson.toggleAttribute("data-done", Object.values(done).every(Boolean));
    for (const tick of lesson.querySelectorAll<HTMLElement>("[data-tick]")) {
      tick.toggleAttribute("data-done", Boolean(done[tick.dataset.tick ?? ""]));
    }
  }
  const status = saveStatus("progress");
  const hasWork = Object.keys(allProgress()).length > 0;
  for (const line of document.querySelectorAll<HTMLElement>("[data-progress-status]")) {
    line.dataset.saveStatus = status;
    const notice = status === "saved" && !hasWork ? "progress.fresh" : `progress.${status}`;
    setText(line, t(lmsNotice(status) ?? notice));
  }
}

async function importProgress(file: unknown): Promise<string> {
  const python = new Python();
  try {
    await python.start(drawingFor([]));
    const request = { progress: file, strings: settings.strings };
    const { lessons, recall, message, ...drafts } = await python.call<Imported>(request);
    const keepsAnswer = Object.entries(lessons).some(([slug, { answer }]) => {
      const ours = progressIn(slug).answer;
      return ours && answer && ours !== answer;
    });
    for (const [slug, theirs] of Object.entries(lessons)) merge(slug, theirs);
    mergeRecall(recall);
    const lines = [message];
    if (keepsAnswer) lines.push(t("progress.kept_answer"));
    if (!mergeDrafts(drafts)) lines.push(t("drafts.unsaved"));
    else {
      if (Object.keys(drafts.scenarios).length) lines.push(t("drafts.scenarios"));
      if (drafts.agents.length) lines.push(t("drafts.agents"));
    }
    return lines.join(" ");
  } catch (error) {
    return t("runtime.failed", { reason: (error as Error).message });
  } finally {
    python.stop();
  }
}

export function startProgress(): void {
  startScorm();
  watch(showTicks);
  const panel = document.querySelector("[data-progress-panel]");
  if (!panel) return;
  startSubmission(panel);
  find(panel, "[data-export]").addEventListener("click", () => {
    const work = { lessons: allProgress(), recall: allRecall(), ...allDrafts() };
    const file = { ...settings.progressFile, ...work };
    saveFile("whatfits-progress.json", `${JSON.stringify(file, null, 2)}\n`);
  });
  const picker = find<HTMLInputElement>(panel, "input[type=file]");
  find(panel, "[data-import]").addEventListener("click", () => picker.click());
  onFilePicked(picker, async (file) => {
    const message = find(panel, "[data-import-status]");
    message.textContent = t("progress.reading");
    message.textContent = await importProgress(file);
  });
}
