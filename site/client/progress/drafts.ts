// The scenarios and agents that a progress file carries. An import only adds to the lists of
// widget/shelf.ts and agent/fields.ts, so it replaces nothing, and none of its code runs.
import type { Agent } from "../agent/fields.ts";
import * as storage from "../storage.ts";
import { isVersion, type Version, version } from "./versions.ts";

interface Scenario {
  /** It is empty unless the learner gave it one. */
  name: string;
  at: string;
  text: string;
}

/** Mirrors lab/progress.py. */
export interface Drafts {
  scenarios: Record<string, Scenario[]>;
  agents: (Agent & { at: string })[];
}

interface StoredAgent {
  version: number;
  agent?: Agent;
  earlier: Version[];
}

const [OPEN, SHELF, AGENT] = ["scenario:", "shelf.1:", "agent"];
const NO_AGENT = { version: 1, say: "", waiting: [], earlier: [] };

const isText = (value: unknown) => typeof value === "string";

function shelfOf(widget: string): Scenario[] {
  const stored = storage.loadJson(SHELF + widget);
  const isWhole = (each: Partial<Scenario> | null) =>
    [each?.name, each?.at, each?.text].every(isText);
  return Array.isArray(stored) ? stored.filter(isWhole) : [];
}

/** Without those that are `known`. A scenario with no name adds nothing to a copy that has one. */
function newAmong(scenarios: Scenario[], known: Scenario[]): Scenario[] {
  return scenarios.filter(
    ({ name, text }) => !known.some((each) => each.text === text && [each.name, ""].includes(name)),
  );
}

/** It is undefined if what is stored cannot be read, as when a later release wrote it. */
function storedAgent(): StoredAgent | undefined {
  const stored = storage.loadJson(AGENT) as StoredAgent | undefined;
  return stored?.version === NO_AGENT.version && Array.isArray(stored.earlier) ? stored : undefined;
}

/** A damaged one is passed over, so that it cannot keep the rest from being exported or imported. */
function agentIn({ code: json, at }: Version): Drafts["agents"] {
  try {
    const { code, window, system, descriptions }: Agent = JSON.parse(json);
    const isWhole = [code, system, ...Object.values(descriptions)].every(isText);
    return isWhole ? [{ code, window: String(window), system, descriptions, at }] : [];
  } catch {
    return [];
  }
}

export function allDrafts(): Drafts {
  const now = new Date().toISOString();
  const widgets = [OPEN, SHELF].flatMap((start) =>
    storage.names(start).map((name) => name.slice(start.length)),
  );
  const scenarios = [...new Set(widgets)].map((widget) => {
    const [text, shelf] = [storage.load(OPEN + widget), shelfOf(widget)];
    return [widget, [...newAmong(text ? [{ name: "", at: now, text }] : [], shelf), ...shelf]];
  });
  const { agent, earlier = [] } = storedAgent() ?? {};
  const current = agent ? [version(JSON.stringify(agent), "draft")] : [];
  return {
    scenarios: Object.fromEntries(scenarios),
    agents: [...current, ...earlier.filter(isVersion)].flatMap(agentIn),
  };
}

/** Says whether all of them were saved. */
export function mergeDrafts({ scenarios, agents }: Drafts): boolean {
  const results = Object.entries(scenarios).map(([widget, theirs]) => {
    const ours = shelfOf(widget);
    return storage.saveAndTell(
      SHELF + widget,
      JSON.stringify([...newAmong(theirs, ours), ...ours]),
    );
  });
  if (agents.length) {
    const [stored, unreadable] = [storedAgent(), storage.load(AGENT)];
    if (!stored && unreadable !== null) storage.save(`${AGENT}:unreadable`, unreadable);
    const theirs = agents.map(({ at, code, window, system, descriptions }): Version => {
      return { code: JSON.stringify({ code, window, system, descriptions }), state: "draft", at };
    });
    const ours = stored?.earlier.filter(isVersion) ?? [];
    const added = theirs.filter(({ code }) => !ours.some((each) => each.code === code));
    const earlier = [...added, ...ours];
    results.push(storage.saveAndTell(AGENT, JSON.stringify({ ...NO_AGENT, ...stored, earlier })));
  }
  return results.every((each) => each === "saved");
}
