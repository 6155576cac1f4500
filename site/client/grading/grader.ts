// What `whatfits grade` drives (see course/grading/browser.py): the same sandbox as a Check's.
import { EXERCISES, Python } from "../runtime/python/python.ts";
import { Stopped } from "../runtime/sandbox.ts";

const MOST_TEXT = 2000;
const TEXTS = ["idea", "call", "where", "expected", "returned", "traceback"];

let python: Python | undefined;

/** Ends the Python there is, with all that ran in it. Gives the seconds that a new one took. */
async function restart(): Promise<number> {
  python?.stop();
  python = new Python();
  const began = performance.now();
  await python.start(EXERCISES);
  return (performance.now() - began) / 1000;
}

async function check(request: object, seconds: number): Promise<Record<string, string>> {
  const sandbox = python;
  if (!sandbox) throw new Error("Call restart first");
  const limit = setTimeout(() => sandbox.stop(), 1000 * seconds);
  try {
    // The student's code could have written this answer, so only short texts are passed on.
    const result = await sandbox.call<Record<string, unknown>>(request);
    const text = (value: unknown) => (typeof value === "string" ? value.slice(0, MOST_TEXT) : "");
    return Object.fromEntries(TEXTS.map((name) => [name, text(result[name])]));
  } catch (error) {
    return { idea: error instanceof Stopped ? "timed-out" : "python-crashed" };
  } finally {
    clearTimeout(limit);
  }
}

Object.assign(globalThis, { grader: { restart, check } });
