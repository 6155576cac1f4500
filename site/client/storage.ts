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

const unsaved = new Map<string, Saved>();
const watchers: (() => void)[] = [];

export function failureOf(error: unknown): Saved {
  return error instanceof Error && error.name === "QuotaExceededError" ? "full" : "blocked";
}

function write(name: string, text: string | undefined): Saved {
  try {
    if (text === undefined) localStorage.removeItem(prefix + name);
    else localStorage.setItem(prefix + name, text);
    return "saved";
  } catch (error) {
    return failureOf(error);
  }
}

/** With no `text`, removes it. */
export function save(name: string, text: string | undefined): Saved {
  const result = write(name, text);
  if (result === "saved") unsaved.delete(name);
  else unsaved.set(name, result);
  for (const watcher of watchers) watcher();
  return result;
}

/** For what another part of this page also holds in memory, and follows as it does another tab. */
export function saveAndTell(name: string, text: string): Saved {
  const result = save(name, text);
  dispatchEvent(new StorageEvent("storage", { key: prefix + name }));
  return result;
}

/** Undefined where there is nothing, or it is damaged. */
export function loadJson(name: string): unknown {
  try {
    return JSON.parse(load(name) ?? "");
  } catch {
    return undefined;
  }
}

/** Whether everything saved under names with this `start` would outlast a reload. */
export function saveStatus(start = ""): Saved {
  const [, failure] = [...unsaved].find(([name]) => name.startsWith(start)) ?? [];
  return failure ?? (allKeys() ? "saved" : "blocked");
}

export function onSave(watcher: () => void): void {
  watchers.push(watcher);
}

function allKeys(): string[] | undefined {
  try {
    return Object.keys(localStorage);
  } catch {
    return undefined;
  }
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
