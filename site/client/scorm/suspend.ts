// Progress as cmi.suspend_data: `1.REVISION.MARKS.CODE`. docs/grading.md describes the format.
import type { LessonProgress, Progress } from "../progress/store.ts";

/** SCORM 1.2's limit. An LMS may cut longer data short without a word. */
export const LIMIT = 4096;
const DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
const LAYOUT = /^1\.(\d{1,9})\.((?:[\w-]{7})*)\.([\w-]*)$/;
const MOST_HINTS = 15;
const LONGEST_CODE = 50_000;

/** Mirrors _stages in course/site/scorm.py. */
export interface Stage {
  slug: string;
  key: string;
  choices: string[];
}

function through(source: BlobPart, stream: CompressionStream | DecompressionStream): Response {
  return new Response(new Blob([source]).stream().pipeThrough(stream));
}

async function packCode(entries: [string, string][]): Promise<string> {
  if (!entries.length) return "";
  const json = JSON.stringify(Object.fromEntries(entries));
  const bytes = new Uint8Array(await through(json, new CompressionStream("deflate")).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

async function unpackCode(packed: string): Promise<Record<string, unknown>> {
  const binary = atob(packed.replaceAll("-", "+").replaceAll("_", "/"));
  const bytes = Uint8Array.from(binary, (character) => character.charCodeAt(0));
  return { ...(await through(bytes, new DecompressionStream("deflate")).json()) };
}

/** Everything but the code, in 7 characters for each stage that has any. */
export function marksOf(stages: Stage[], progress: Progress): string {
  const marks = stages.map(({ slug, key, choices }) => {
    const { exercise, challenge, hints = 0, answer = "" } = progress[slug] ?? {};
    const shown = Math.max(0, Math.min(Math.floor(hints), MOST_HINTS));
    const flags = (exercise ? 1 : 0) + (challenge ? 2 : 0) + 4 * shown;
    const choice = choices.slice(0, DIGITS.length - 1).indexOf(answer) + 1;
    return flags || choice ? `${key}${DIGITS[flags]}${DIGITS[choice]}` : "";
  });
  return marks.join("");
}

/** The marks always fit. Code gets the room that is left: unfinished first, then the shortest. */
export async function suspend(stages: Stage[], progress: Progress, revision: number) {
  const head = `1.${revision}.${marksOf(stages, progress)}.`;
  const written = stages.flatMap(({ slug, key }) => {
    const { code, exercise } = progress[slug] ?? {};
    return code === undefined ? [] : [{ key, code, passed: exercise ? 1 : 0 }];
  });
  written.sort((a, b) => a.passed - b.passed || a.code.length - b.code.length);

  const taken: [string, string][] = [];
  let data = head;
  for (const { key, code } of written.filter((each) => each.code.length <= LONGEST_CODE)) {
    const longer = head + (await packCode([...taken, [key, code]]));
    if (longer.length > LIMIT) continue;
    taken.push([key, code]);
    data = longer;
  }
  if (data.length > LIMIT) throw new RangeError(`suspend_data: ${data.length} > ${LIMIT}`);
  return { data, hasAllCode: taken.length === written.length };
}

/** Nothing, where `data` is damaged or of a newer version. Damaged code costs only the code. */
export async function resume(stages: Stage[], data: string) {
  const [, revision, marks = "", packed = ""] = LAYOUT.exec(data.trim() || "1.0..") ?? [];
  if (revision === undefined) return undefined;
  const code: Record<string, unknown> = await unpackCode(packed).catch(() => ({}));
  const byKey = new Map(marks.match(/.{7}/g)?.map((mark) => [mark.slice(0, 5), mark.slice(5)]));

  const progress: Progress = {};
  for (const { slug, key, choices } of stages) {
    const [flags = 0, choice = 0] = [...(byKey.get(key) ?? "")].map((each) => DIGITS.indexOf(each));
    const [lesson, text]: [LessonProgress, unknown] = [{}, code[key]];
    if (flags & 1) lesson.exercise = true;
    if (flags & 2) lesson.challenge = true;
    if (flags >> 2) lesson.hints = flags >> 2;
    if (choices[choice - 1]) lesson.answer = choices[choice - 1];
    if (typeof text === "string") lesson.code = text;
    if (Object.keys(lesson).length) progress[slug] = lesson;
  }
  return { progress, revision: Number(revision) };
}
