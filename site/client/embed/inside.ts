// An embed's side: its options, when it starts, and what it tells the page around it.
import { progressIn, watch } from "../progress/store.ts";
import { settings } from "../settings.ts";
import { attributeOf } from "../widget/status.ts";
import type { Embedding } from "../widget/widget.ts";
import { HELLO, type Message, type Notice, SOURCE, VERSION } from "./messages.ts";

const RESULTS = {
  prediction: { right: true, wrong: false },
  challenge: { solved: true },
  exercise: { passed: true, failed: false },
} as const;

/** Short and stable. It keeps the saved work of differently set up embeds apart. */
function checksum(text: string): string {
  let sum = 0;
  for (const character of text) sum = (Math.imul(sum, 31) + character.charCodeAt(0)) >>> 0;
  return sum.toString(36);
}

export function embedding(): Embedding {
  const options = new URLSearchParams(location.search);
  const locked = options.get("lock")?.split(",").filter(Boolean) ?? [];
  const fragment = location.hash.startsWith(settings.linkPrefix) ? location.hash : "";
  const setup = locked.join() + fragment + (options.get("id") ?? "");
  return { locked, fragment, suffix: setup && `:${checksum(setup)}` };
}

function onAttribute(element: HTMLElement, name: string, listener: (value: string) => void): void {
  new MutationObserver(([first]) => {
    const value = element.getAttribute(name) ?? "";
    if (value !== first?.oldValue) listener(value);
  }).observe(element, { attributeFilter: [name], attributeOldValue: true });
}

/** Call this last, so that work restored from storage is not reported as a new result. */
export function reportToParent(stage: string): void {
  const latest = new Map<string, Notice>();
  const post = (notice: Notice) => {
    const message: Message = { source: SOURCE, version: VERSION, stage, ...notice };
    parent.postMessage(message, "*");
    if (notice.type === "height") {
      parent.postMessage({ subject: "lti.frameResize", height: notice.height }, "*");
    }
  };
  const update = (notice: Notice) => {
    if (JSON.stringify(latest.get(notice.type)) === JSON.stringify(notice)) return;
    latest.set(notice.type, notice);
    post(notice);
  };
  addEventListener("message", ({ source, data }) => {
    const isHello = data?.source === SOURCE && data.type === HELLO.type;
    if (source === parent && isHello) latest.forEach(post);
  });

  const measure = () =>
    update({ type: "height", height: Math.ceil(document.body.getBoundingClientRect().height) });
  new ResizeObserver(measure).observe(document.body);
  measure(); // A frame that is out of view gets no observations.

  const widget =
    document.querySelector<HTMLElement>("[data-widget]") ??
    document.querySelector<HTMLElement>("[data-figure]");
  if (widget) {
    onAttribute(widget, attributeOf(widget, "state"), (state) => update({ type: "state", state }));
  }
  if (!document.querySelector("[data-exercise]")) return;
  watch(() => {
    const { answer, challenge = false, exercise = false } = progressIn(stage);
    update({ type: "progress", predicted: Boolean(answer), challenge, exercise });
  });
  for (const activity of ["prediction", "challenge", "exercise"] as const) {
    const card = document.querySelector<HTMLElement>(`[data-${activity}]`);
    const results: Record<string, boolean> = RESULTS[activity];
    if (!card) continue;
    onAttribute(card, "data-result", (result) => {
      const passed = results[result];
      if (passed !== undefined) post({ type: "result", activity, passed });
    });
  }
}
