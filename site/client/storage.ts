import { siteRoot } from "./settings.ts";

export type Saved = "saved" | "blocked" | "full";

// Several courses can share an origin, so each keeps its work under its own path.
const prefix = `whatfits:${siteRoot.pathname}:`;

/** Storage is optional: in an embed, even looking at `localStorage` can throw. */
export function load(name: string): string | null {
  try {
    return localStorage.getItem(prefix + name);
  } catch {
    return null;
  }
}

export function save(name: string, text: string): Saved {
  try {
    localStorage.setItem(prefix + name, text);
    return "saved";
  } catch (error) {
    return error instanceof Error && error.name === "QuotaExceededError" ? "full" : "blocked";
  }
}
