// The SCO's page: it opens the session, shows how saving goes, and puts the course in its frame.
import { find, readJson, setText } from "../dom.ts";
import { settings, siteRoot, t } from "../settings.ts";
import { findApi, Session } from "./api.ts";
import type { Launcher, LauncherWindow } from "./link.ts";
import { Reporter, type State } from "./reporter.ts";
import { resume, type Stage } from "./suspend.ts";

// Some players put their API in place only after they have started to load the SCO.
const SEARCHES = 10;
const SEARCH_PAUSE_MS = 200;

const course = readJson<{ stages: Stage[]; pages: string[]; start: string }>(document, "#course");

function show(state: string, message?: string): void {
  document.body.dataset.lms = state;
  if (message) setText(find(document, "[data-lms-status]"), message);
}

async function openSession(): Promise<Session | undefined> {
  for (let search = 0; search < SEARCHES && !findApi(); search += 1) {
    await new Promise((resolve) => setTimeout(resolve, SEARCH_PAUSE_MS));
  }
  const api = findApi();
  try {
    if (api) return new Session(api);
    show("absent", t("scorm.no_lms"));
  } catch (error) {
    show("absent", t("scorm.refused", { reason: (error as Error).message }));
  }
  return undefined;
}

async function connect(session: Session): Promise<Launcher> {
  const resumed = await resume(course.stages, session.get("cmi.suspend_data"));
  const { progress = {}, revision = 0 } = resumed ?? {};
  const reporter = new Reporter(session, course.stages, progress, revision, (state: State) => {
    const { standing } = reporter;
    const words = standing.passed === standing.count ? "scorm.completed" : "scorm.score";
    setText(find(document, "[data-score]"), t(words, standing));
    if (state.is === "saved") {
      launcher.onSaved?.(state.progress);
      const saved = state.hasAllCode ? "scorm.saved" : "scorm.code_left";
      show(state.is, t(resumed ? saved : "scorm.unreadable"));
    } else if (state.is === "failed") {
      show(state.is, t("scorm.failed", { reason: state.reason }));
    } else if (document.body.dataset.lms !== "failed") {
      show(state.is, t("scorm.saving")); // A failure stays in view until a save has worked.
    }
  });
  const retry = find(document, "[data-retry]");
  const launcher: Launcher = {
    // With no id there is no telling students apart, so nothing in this browser is taken up.
    studentId: session.get("cmi.core.student_id") || `unknown-${Math.random()}`,
    get progress() {
      return reporter.progress;
    },
    arrive(address, strings) {
      Object.assign(settings.strings, strings);
      document.documentElement.lang = t("language");
      retry.textContent = t("scorm.retry");
      reporter.location = new URL(address).pathname.slice(siteRoot.pathname.length);
      reporter.save();
    },
    report: (changed) => reporter.update(structuredClone(changed)),
  };
  retry.addEventListener("click", () => reporter.save());
  document.addEventListener("visibilitychange", () => document.hidden && reporter.save());
  addEventListener("pagehide", () => reporter.finish());
  // A finished session cannot be taken up again, so a page back from the cache starts over.
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
  return launcher;
}

async function launch(): Promise<void> {
  const session = await openSession();
  const place = session?.get("cmi.core.lesson_location") ?? "";
  if (session) (window as LauncherWindow).whatfitsLauncher = await connect(session);
  const frame = find<HTMLIFrameElement>(document, "iframe");
  frame.src = course.pages.includes(place) ? place : course.start;
}

void launch();
