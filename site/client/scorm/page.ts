// A page's side of a SCORM package: it takes up what the LMS knows, and reports each change.
import { allProgress, type LessonProgress, progressIn, record, watch } from "../progress/store.ts";
import { settings, t } from "../settings.ts";
import * as storage from "../storage.ts";
import { launcher } from "./link.ts";

const REVISION = "scorm.1:revision";

/** The rule of `merge` in lab/progress.py. It must apply before Python is live, or without it. */
function merged(ours: LessonProgress, theirs: LessonProgress, isNewer: boolean): LessonProgress {
  const [older, newer] = isNewer ? [ours, theirs] : [theirs, ours];
  const lesson = { ...older, ...newer };
  if (older.challenge) lesson.challenge = true;
  if (older.exercise) lesson.exercise = true;
  if (older.hints) lesson.hints = Math.max(older.hints, newer.hints ?? 0);
  if (ours.code !== undefined && ours.code !== lesson.code) lesson.other_code = ours.code;
  return lesson;
}

/** The name of what to say about saving, where a package makes the usual words untrue. */
export function lmsNotice(status: storage.Saved): string | undefined {
  if (launcher) return status === "saved" ? "scorm.kept" : "scorm.kept_there";
  return "scorm" in document.documentElement.dataset ? "scorm.outside" : undefined;
}

export function startScorm(): void {
  if (!launcher) return;
  const { progress, revision, arrive, report, onSaved: earlierPage } = launcher;
  // After the first page, the launcher has seen every change, even those that storage refused.
  const isNewer = Boolean(earlierPage) || revision > Number(storage.load(REVISION));
  for (const [slug, theirs] of Object.entries(progress)) {
    record(slug, merged(progressIn(slug), theirs, isNewer));
  }
  launcher.onSaved = (saved) => storage.save(REVISION, String(saved));
  launcher.onSaved(revision);
  watch(() => report(allProgress()));
  arrive(location.href, settings.strings);
  // "Nothing you type is sent anywhere" is not true here.
  const footer = document.querySelector(".footer p");
  footer?.replaceChildren(footer.textContent.replace(t("footer.privacy"), t("scorm.privacy")));
}
