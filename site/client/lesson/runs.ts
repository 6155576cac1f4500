// A figure of recorded chats. The build has drawn every moment, and this shows one at a time.
import { find, setText } from "../dom.ts";
import { QUIET_MS } from "../widget/status.ts";

const STEP_MS = 1400;
/** What a screen reader is told of a moment: each call's size, and what came of it. */
const OUTCOME = ".run-title, .deed > :not(a)";

function mark(all: Iterable<Element>, now: number): void {
  for (const [n, each] of [...all].entries()) each.classList.toggle("now", n === now);
}

function startSwitch(buttons: HTMLElement[], moments: HTMLElement[]): void {
  for (const [n, button] of buttons.entries()) {
    button.addEventListener("click", () => {
      mark(moments, n);
      for (const each of buttons) each.ariaPressed = String(each === button);
    });
  }
}

/** Each box that is not ticked sets one bit of the moment's number. */
function startBoxes(boxes: HTMLInputElement[], moments: HTMLElement[]): void {
  const show = () =>
    mark(
      moments,
      boxes.reduce((bits, { checked }, n) => (checked ? bits : bits + 2 ** n), 0),
    );
  for (const box of boxes) box.addEventListener("change", show);
  if (boxes.length) show();
}

function startTimeline(root: HTMLElement, slider: HTMLInputElement, moments: HTMLElement[]): void {
  const button = find(root, "[data-play-runs]");
  const [play, pause] = [button.textContent, button.dataset.other ?? ""];
  const opening = Number(slider.defaultValue);
  let timer: ReturnType<typeof setInterval> | undefined;

  const show = (number: number) => {
    const title = moments[number - 1]?.dataset.moment ?? "";
    slider.valueAsNumber = number;
    slider.setAttribute("aria-valuetext", title);
    setText(find(root, "[data-title]"), title);
    mark(moments, number - 1);
    mark(root.querySelectorAll(".call-line i"), number - 1);
  };
  const stop = () => {
    clearInterval(timer);
    timer = undefined;
    setText(button, play);
    root.toggleAttribute("data-playing-runs", false);
  };
  // Playing ends at the call on which the figure opens, since that is the one to look at.
  const step = () => {
    show(slider.valueAsNumber + 1);
    if ([opening, moments.length].includes(slider.valueAsNumber)) stop();
  };
  slider.addEventListener("input", () => {
    stop();
    show(slider.valueAsNumber);
  });
  button.addEventListener("click", () => {
    if (timer) return stop();
    if ([opening, moments.length].includes(slider.valueAsNumber)) show(1);
    timer = setInterval(step, STEP_MS);
    setText(button, pause);
    root.toggleAttribute("data-playing-runs", true);
  });
  show(slider.valueAsNumber);
}

/** Speaks once the figure rests. While it plays, the calls follow too fast to be heard. */
function startAnnouncing(root: HTMLElement, announcer: HTMLElement): void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const speak = () => {
    if (root.hasAttribute("data-playing-runs")) return;
    const parts = find(root, "[data-moment].now").querySelectorAll<HTMLElement>(OUTCOME);
    // biome-ignore lint/performance/useDomNodeTextContent: Only the layout knows where a line ends.
    const lines = [...parts].flatMap(({ innerText }) => innerText.split("\n")).filter(Boolean);
    // A screen reader pauses between paragraphs, and many of these lines have no full stop.
    const paragraph = (line: string) =>
      Object.assign(document.createElement("p"), { textContent: `${line} ` });
    announcer.replaceChildren(...lines.map(paragraph));
  };
  const wait = () => {
    clearTimeout(timer);
    timer = setTimeout(speak, QUIET_MS);
  };
  root.addEventListener("input", wait);
  root.querySelector(".switch")?.addEventListener("click", wait);
  new MutationObserver(wait).observe(root, { attributeFilter: ["data-playing-runs"] });
}

export function startRuns(root: HTMLElement): void {
  const moments = [...root.querySelectorAll<HTMLElement>("[data-moment]")];
  const slider = root.querySelector<HTMLInputElement>("[type=range]");
  if (slider) startTimeline(root, slider, moments);
  startSwitch([...root.querySelectorAll<HTMLElement>(".switch button")], moments);
  startBoxes([...root.querySelectorAll<HTMLInputElement>("[type=checkbox]")], moments);
  if (moments.length) startAnnouncing(root, find(root, "[data-announcer]"));
  root.dataset.figureState = "live";
}
