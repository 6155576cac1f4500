// A learner's progress. Each field has a storage key of its own, so that two tabs cannot undo
// each other's work, and a copy in memory, so that everything works without storage.
import * as storage from "../storage.ts";
import { type LessonProgress, type Progress, TYPES } from "./fields.ts";
import { isVersion, joined, type Version, version } from "./versions.ts";

const PREFIX = "progress.1:";

const lessons = new Map<string, LessonProgress>();
const listeners: (() => void)[] = [];

function remember(slug: string, fields: LessonProgress): void {
  const known = Object.entries({ ...lessons.get(slug), ...fields });
  lessons.set(slug, Object.fromEntries(known.filter(([, value]) => value !== undefined)));
}

/** Reads one key of the storage into memory. */
function adopt(name: string): void {
  const [, slug = "", field = ""] = /^(.+):(\w+)$/.exec(name.slice(PREFIX.length)) ?? [];
  try {
    let value = JSON.parse(storage.load(name) ?? "null") ?? undefined;
    if (field === "other_code" && typeof value === "string") upgradeOtherCode(slug, value);
    if (field === "versions") value = joined(value.filter(isVersion), progressIn(slug).versions);
    if (field === "mistakes") value = value.filter((each: unknown) => typeof each === "string");
    const isGone = ["code", "why"].includes(field) && value === undefined;
    if (isGone || typeof value === TYPES[field as keyof LessonProgress])
      remember(slug, { [field]: value });
  } catch {
    // A damaged field is passed over, and the others still count.
  }
}

/** The first release kept one earlier version, under a key of its own. */
function upgradeOtherCode(slug: string, code: string): void {
  adopt(`${PREFIX}${slug}:versions`);
  const versions = joined(progressIn(slug).versions, [{ code, state: "draft", at: "" }]);
  if (record(slug, { versions })) storage.save(`${PREFIX}${slug}:other_code`, undefined);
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

/** An undefined field is removed. Says whether all of it will outlast a reload. */
export function record(slug: string, fields: LessonProgress): boolean {
  remember(slug, fields);
  // In this order, and no further after a failure: saved code is never replaced before it is kept.
  const { versions, code, ...marks } = fields;
  const save = (field: string, value: unknown) =>
    !(field in fields) ||
    storage.save(`${PREFIX}${slug}:${field}`, JSON.stringify(value)) === "saved";
  const results = Object.entries(marks).map(([field, value]) => save(field, value));
  results.push(save("versions", versions) && save("code", code));
  for (const listener of listeners) listener();
  return results.every(Boolean);
}

export function keepVersion(slug: string, code: string, state: Version["state"]): void {
  record(slug, { versions: joined([version(code, state)], progressIn(slug).versions) });
}

/** The fields that put `code` in the editor, and keep what was there. Undefined is the starter. */
export function replacing(ours: LessonProgress, code: string | undefined): LessonProgress {
  if (!ours.code?.trim() || ours.code === code) return { code };
  return { versions: joined([version(ours.code, "draft")], ours.versions), code };
}

function bothAnswers(ours = "", theirs = ""): string | undefined {
  if (ours.includes(theirs)) return ours || undefined;
  return theirs.includes(ours) ? theirs : `${ours}\n\n${theirs}`;
}

/** Adds progress from a file or an LMS, and takes nothing away. Its code goes into the editor. */
export function merge(slug: string, theirs: LessonProgress): void {
  const ours = progressIn(slug);
  const all = { code: ours.code, versions: joined(ours.versions, theirs.versions) };
  const { versions = all.versions, code } = replacing(all, theirs.code ?? ours.code);
  const mistakes = new Set([...(ours.mistakes ?? []), ...(theirs.mistakes ?? [])]);
  const fields: LessonProgress = {
    answer: ours.answer ?? theirs.answer,
    replaced_answer: ours.replaced_answer ?? theirs.replaced_answer,
    challenge: ours.challenge || theirs.challenge,
    exercise: ours.exercise || theirs.exercise,
    solution: ours.solution || theirs.solution,
    hints: Math.max(ours.hints ?? 0, theirs.hints ?? 0) || undefined,
    why: bothAnswers(ours.why, theirs.why),
    mistakes: ours.mistakes || theirs.mistakes ? [...mistakes] : undefined,
    variant: theirs.variant ?? ours.variant,
  };
  record(slug, { ...fields, ...(versions.length ? { versions } : {}), code });
}

/** For each recall question that has been answered, how that went the last time. */
export type Recall = Record<string, string>;

const RECALL = "recall.1:";
const unsavedRecall: Recall = {};

export function allRecall(): Recall {
  const saved = storage
    .names(RECALL)
    .map((name) => [name.slice(RECALL.length), storage.load(name)]);
  const known = saved.filter(([, result]) => result === "right" || result === "wrong");
  return { ...Object.fromEntries(known), ...unsavedRecall };
}

export function recordRecall(question: string, result: string): void {
  if (storage.save(RECALL + question, result) === "saved") delete unsavedRecall[question];
  else unsavedRecall[question] = result;
}

/** Adds results from a file. A question that was answered in this browser keeps its result. */
export function mergeRecall(theirs: Recall): void {
  const ours = allRecall();
  for (const [question, result] of Object.entries(theirs)) {
    if (!(question in ours)) recordRecall(question, result);
  }
}

/** Calls `listener` now, and after every change in this tab or another. */
export function watch(listener: () => void): void {
  listeners.push(listener);
  listener();
}
