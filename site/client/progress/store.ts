// A learner's progress. Each field has a storage key of its own, so that two tabs cannot undo
// each other's work, and a copy in memory, so that everything works without storage.
import * as storage from "../storage.ts";

/** Mirrors lab/progress.py. */
export interface LessonProgress {
  answer?: string;
  challenge?: boolean;
  exercise?: boolean;
  hints?: number;
  code?: string;
  other_code?: string;
}
export type Progress = Record<string, LessonProgress>;
type Field = keyof LessonProgress;

const PREFIX = "progress.1:";
const TYPES: Record<Field, string> = {
  answer: "string",
  challenge: "boolean",
  exercise: "boolean",
  hints: "number",
  code: "string",
  other_code: "string",
};

const lessons = new Map<string, LessonProgress>();
const unsaved = new Map<string, storage.Saved>();
const listeners: (() => void)[] = [];

function remember(slug: string, fields: LessonProgress): void {
  lessons.set(slug, { ...lessons.get(slug), ...fields });
}

function adopt(name: string): void {
  const [, slug, field] = /^(.+):(\w+)$/.exec(name.slice(PREFIX.length)) ?? [];
  try {
    const value = JSON.parse(storage.load(name) ?? "");
    if (slug && typeof value === TYPES[field as Field]) remember(slug, { [field as Field]: value });
  } catch {
    // A damaged field is passed over, and the others still count.
  }
}

for (const name of storage.names(PREFIX)) adopt(name);
storage.onChangeElsewhere(PREFIX, (name) => {
  adopt(name);
  for (const listener of listeners) listener();
});

export function progressIn(slug: string): LessonProgress {
  return lessons.get(slug) ?? {};
}

export function allProgress(): Progress {
  return Object.fromEntries(lessons);
}

export function record(slug: string, fields: LessonProgress): void {
  remember(slug, fields);
  for (const [field, value] of Object.entries(fields)) {
    const name = `${PREFIX}${slug}:${field}`;
    const result = storage.save(name, JSON.stringify(value));
    if (result === "saved") unsaved.delete(name);
    else unsaved.set(name, result);
  }
  for (const listener of listeners) listener();
}

/** Whether everything recorded so far would outlast a reload. */
export function saveStatus(): storage.Saved {
  return [...unsaved.values()][0] ?? (storage.isBlocked() ? "blocked" : "saved");
}

/** Calls `listener` now, and after every change in this tab or another. */
export function watch(listener: () => void): void {
  listeners.push(listener);
  listener();
}
