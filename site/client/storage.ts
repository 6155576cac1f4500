import { namespace } from "./namespace.ts";
import { learnerScope } from "./scorm/link.ts";
import { siteRoot } from "./settings.ts";

export type Saved = "saved" | "blocked" | "full";

const prefix = namespace(siteRoot.href) + learnerScope;

/** Storage is optional: in an embed, even looking at `localStorage` can throw. */
export function load(name: string): string | null {
  try {
    return localStorage.getItem(prefix + name);
  } catch {
    return null;
  }
}

export function save(name: string, text: string): Saved {
  try {
    localStorage.setItem(prefix + name, text);
    return "saved";
  } catch (error) {
    return error instanceof Error && error.name === "QuotaExceededError" ? "full" : "blocked";
  }
}

function allKeys(): string[] | undefined {
  try {
    return Object.keys(localStorage);
  } catch {
    return undefined;
  }
}

export function isBlocked(): boolean {
  return !allKeys();
}

export function names(start: string): string[] {
  const keys = allKeys()?.filter((key) => key.startsWith(prefix + start)) ?? [];
  return keys.map((key) => key.slice(prefix.length));
}

/** Hears of what other tabs save, also while this page sat in the back-and-forward cache. */
export function onChangeElsewhere(start: string, listener: (name: string) => void): void {
  addEventListener("storage", ({ key }) => {
    if (key?.startsWith(prefix + start)) listener(key.slice(prefix.length));
  });
  addEventListener("pageshow", ({ persisted }) => persisted && names(start).forEach(listener));
}
