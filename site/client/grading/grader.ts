// What `whatfits grade` drives (see course/grading/browser.py): the same two Pythons as a Check's.
import { Runner, type Work } from "../lesson/runner.ts";

const MOST_TEXT = 2000;
const TEXTS = ["idea", "call", "where", "expected", "returned", "traceback"] as const;

const runner = new Runner();

/** Gives the seconds that a new Python for the student took. The judge's runs none of their code. */
async function restart(): Promise<number> {
  const began = performance.now();
  await runner.renew();
  return (performance.now() - began) / 1000;
}

async function check(work: Work, seconds: number): Promise<Record<string, string>> {
  const result = await runner.check(work, undefined, seconds);
  return Object.fromEntries(TEXTS.map((name) => [name, (result[name] ?? "").slice(0, MOST_TEXT)]));
}

Object.assign(globalThis, { grader: { restart, check } });
