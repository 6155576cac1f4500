// Earlier versions of an exercise's code, newest first. Nothing replaces code without keeping it here.

/** Mirrors lab/progress.py. */
export interface Version {
  code: string;
  state: "draft" | "checked" | "passed";
  /** In ISO form, or empty where it is not known. */
  at: string;
}

const STATES = ["draft", "checked", "passed"];
// Apart, so that many Checks cannot push out a draft, nor many drafts what was checked.
const MOST = { drafts: 10, checked: 20 };

export function isVersion(value: Partial<Version> | null): value is Version {
  const hasTexts = typeof value?.code === "string" && typeof value.at === "string";
  return hasTexts && STATES.includes(value?.state ?? "");
}

export function version(code: string, state: Version["state"]): Version {
  return { code, state, at: new Date().toISOString() };
}

export function lastPassed(versions: Version[] = []): string | undefined {
  return versions.find(({ state }) => state === "passed")?.code;
}

/** Each code once, in the best state that it has reached. The last that passed always stays. */
export function joined(...lists: (Version[] | undefined)[]): Version[] {
  const newestFirst = (a: Version, b: Version) => (a.at < b.at ? 1 : a.at > b.at ? -1 : 0);
  const all = lists.flatMap((list) => list ?? []).sort(newestFirst);
  const best = new Map<string, Version>();
  for (const each of all) {
    const { state = "" } = best.get(each.code) ?? {};
    if (STATES.indexOf(each.state) > STATES.indexOf(state)) best.set(each.code, each);
  }
  const distinct = all.filter((each, n) => best.get(each.code) === each && all.indexOf(each) === n);
  const [left, passed] = [{ ...MOST }, lastPassed(distinct)];
  return distinct.filter(
    ({ code, state }) => left[state === "draft" ? "drafts" : "checked"]-- > 0 || code === passed,
  );
}
