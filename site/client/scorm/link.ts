// How a page finds the SCORM launcher whose frame it is in.
import type { Progress } from "../progress/fields.ts";

export interface Launcher {
  studentId: string;
  /** All that the LMS and this session's pages know. It outlives a page, even with no storage. */
  progress: Progress;
  /** A page says where it is, and in which language the launcher should speak. */
  arrive(address: string, strings: Record<string, string>): void;
  report(progress: Progress): void;
  /** Hears what the LMS has confirmed, so that this browser can tell its own code from another's. */
  onSaved?: (saved: Progress) => void;
}

export type LauncherWindow = Window & { whatfitsLauncher?: Launcher };

function findLauncher(): Launcher | undefined {
  try {
    return (parent as LauncherWindow).whatfitsLauncher;
  } catch {
    return undefined; // An embed's parent is of another origin.
  }
}

export const launcher = findLauncher();

/** Part of every storage key, so that students who share a computer share no work. */
export const learnerScope = launcher ? `student:${encodeURIComponent(launcher.studentId)}:` : "";
