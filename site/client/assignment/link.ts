// An assignment is only a link. Mirrors course/assignment.py, which `grade` reads it with.
import { settings } from "../settings.ts";

export interface Assignment {
  keys: string[];
  /** A date in ISO form, or empty. */
  due: string;
  title: string;
  /** The course's ID. A link of version 1 has none, and is taken for any course. */
  course: string;
}

const VERSION_1 = "#assignment=1/";

/** Leaves no character that a shell acts on, and no half of a character. */
function encoded(text: string): string {
  const escaped = (mark: string) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`;
  const whole = new TextDecoder().decode(new TextEncoder().encode(text));
  return encodeURIComponent(whole).replace(/[!'()*]/g, escaped);
}

/** Unlike decodeURIComponent, this takes a title that ends in half a character. */
function decoded(text: string): string {
  return new URLSearchParams(`a=${text}`).get("a") ?? "";
}

export function fragmentFor({ course, keys, due, title }: Assignment): string {
  return (
    settings.assignmentPrefix + [encoded(course), keys.join(","), due, encoded(title)].join("/")
  );
}

/** Gives nothing for a link that is cut short, or of a later version. */
export function assignmentIn(fragment: string): Assignment | undefined {
  const prefix = settings.assignmentPrefix;
  const upgraded = fragment.startsWith(VERSION_1)
    ? `${prefix}/${fragment.slice(VERSION_1.length)}`
    : fragment;
  if (!upgraded.startsWith(prefix)) return undefined;
  const parts = /^([^/]*)\/([^/]+)\/(\d{4}-\d\d-\d\d)?\/(.*)$/.exec(upgraded.slice(prefix.length));
  if (!parts) return undefined;
  const [, course = "", keys = "", due = "", title = ""] = parts;
  return { keys: decoded(keys).split(","), due, title: decoded(title), course: decoded(course) };
}
