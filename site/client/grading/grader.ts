// What `whatfits grade` drives (see course/grading/browser.py): the same two Pythons as a Check's.
import { type Result, Runner, type Work } from "../lesson/runner.ts";
import { JUDGE, LEARNER } from "../runtime/python/python.ts";

const MOST_TEXT = 2000;
const TEXTS = ["feedback_code", "call", "where", "expected", "returned", "traceback"] as const;

const snapshot = JUDGE.snapshot && "python.memory.grading";
const runner = new Runner(
  undefined,
  { ...LEARNER, snapshot, isOneOfMany: true },
  { ...JUDGE, snapshot, isOneOfMany: true },
);

/** Gives the seconds that a new Python for the student took. The judge's runs none of their code. */
async function restart(): Promise<number> {
  const began = performance.now();
  await runner.renew();
  return (performance.now() - began) / 1000;
}

async function check(work: Work, seconds: number): Promise<Partial<Result>> {
  const { is_unseen, properties, ...result } = await runner.check(work, undefined, seconds);
  const texts = TEXTS.map((name) => [name, (result[name] ?? "").slice(0, MOST_TEXT)]);
  return {
    ...Object.fromEntries(texts),
    is_unseen: Boolean(is_unseen),
    properties: properties ?? {},
  };
}

Object.assign(globalThis, { grader: { restart, check, runner } });
