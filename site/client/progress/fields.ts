// What is stored of a learner's progress in one lesson.
import type { Version } from "./versions.ts";

/** Mirrors lab/progress.py. */
export interface LessonProgress {
  answer?: string;
  /** The answer to a question that the lesson has since replaced. It is kept, and not shown. */
  replaced_answer?: string;
  challenge?: boolean;
  exercise?: boolean;
  hints?: number;
  /** What is in the editor, unless that is the starter. */
  code?: string;
  versions?: Version[];
  /** Whether the solution has been shown. */
  solution?: boolean;
  /** The written answer. */
  why?: string;
  /** The names of the feedback that Check has given. */
  mistakes?: string[];
  /** Of an exercise that varies by student: the one that `code` is written for. */
  variant?: number;
}
export type Progress = Record<string, LessonProgress>;

/** What `typeof` gives for each field. */
export const TYPES: Record<keyof LessonProgress, string> = {
  answer: "string",
  replaced_answer: "string",
  challenge: "boolean",
  exercise: "boolean",
  hints: "number",
  code: "string",
  versions: "object",
  solution: "boolean",
  why: "string",
  mistakes: "object",
  variant: "number",
};
