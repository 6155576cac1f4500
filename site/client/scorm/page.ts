// A page's side of a SCORM package: it takes up what the LMS knows, and reports each change.
import { allProgress, merge, watch } from "../progress/store.ts";
import { settings, t } from "../settings.ts";
import * as storage from "../storage.ts";
import { launcher } from "./link.ts";

/** For each stage, the code that the LMS last confirmed to this browser. */
const CONFIRMED = "scorm.2:confirmed";

/** The name of what to say about saving, where a package makes the usual words untrue. */
export function lmsNotice(status: storage.Saved): string | undefined {
  if (launcher) return status === "saved" ? "scorm.kept" : "scorm.kept_there";
  return "scorm" in document.documentElement.dataset ? "scorm.outside" : undefined;
}

export function startScorm(): void {
  if (!launcher) return;
  const { progress, arrive, report, onSaved: earlierPage } = launcher;
  const confirmed: Record<string, unknown> = { ...(storage.loadJson(CONFIRMED) ?? {}) };
  for (const [slug, theirs] of Object.entries(progress)) {
    // After the first page, the launcher has seen every change, even those that storage refused.
    // Before that, code that this browser did not send was written elsewhere since.
    const isNewer = earlierPage || theirs.code !== confirmed[slug];
    merge(slug, isNewer ? theirs : { ...theirs, code: undefined });
  }
  launcher.onSaved = (saved) => {
    const codes = Object.entries(saved).map(([slug, { code }]) => [slug, code]);
    storage.save(CONFIRMED, JSON.stringify(Object.fromEntries(codes)));
  };
  if (!earlierPage) launcher.onSaved(progress);
  watch(() => report(allProgress()));
  arrive(location.href, settings.strings);
  // "Nothing you type is sent anywhere" is not true here.
  const footer = document.querySelector(".footer [data-privacy]");
  footer?.replaceChildren(footer.textContent.replace(t("footer.privacy"), t("scorm.privacy")));
}
