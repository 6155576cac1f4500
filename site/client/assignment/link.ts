// An assignment is only a link. Mirrors course/assignment.py, which `grade` reads it with.
import { settings } from "../settings.ts";

export interface Assignment {
  keys: string[];
  /** A date in ISO form, or empty. */
  due: string;
  title: string;
}

export function fragmentFor({ keys, due, title }: Assignment): string {
  const escaped = (mark: string) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`;
  const whole = new TextDecoder().decode(new TextEncoder().encode(title)); // No half characters.
  const name = encodeURIComponent(whole).replace(/[!'()*]/g, escaped);
  return `${settings.assignmentPrefix}${keys.join(",")}/${due}/${name}`;
}

/** Nothing, for a link that is cut short or of a later version. */
export function assignmentIn(fragment: string): Assignment | undefined {
  if (!fragment.startsWith(settings.assignmentPrefix)) return undefined;
  const rest = fragment.slice(settings.assignmentPrefix.length);
  const [, keys, due = "", title = ""] = /^([^/]+)\/(\d{4}-\d\d-\d\d)?\/(.*)$/.exec(rest) ?? [];
  // Unlike decodeURIComponent, this takes a title that ends in half a character.
  const decoded = (text: string) => new URLSearchParams(`a=${text}`).get("a") ?? "";
  return keys ? { keys: decoded(keys).split(","), due, title: decoded(title) } : undefined;
}
