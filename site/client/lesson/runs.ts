// The figure of two runs. The build has drawn every call, and this shows one at a time.
import { find, setText } from "../dom.ts";

const STEP_MS = 1400;

export function startRuns(root: HTMLElement): void {
  const slider = find<HTMLInputElement>(root, "[type=range]");
  const button = find(root, "[data-play-runs]");
  const moments = [...root.querySelectorAll<HTMLElement>("[data-moment]")];
  const segments = root.querySelectorAll(".call-line i");
  const [play, pause] = [button.textContent, button.dataset.other ?? ""];
  const opening = Number(slider.defaultValue);
  let timer: ReturnType<typeof setInterval> | undefined;

  const show = (number: number) => {
    const title = moments[number - 1]?.dataset.moment ?? "";
    slider.valueAsNumber = number;
    slider.setAttribute("aria-valuetext", title);
    setText(find(root, "[data-title]"), title);
    for (const [n, moment] of moments.entries()) {
      for (const each of [moment, segments[n]]) each?.classList.toggle("now", n + 1 === number);
    }
  };
  const stop = () => {
    clearInterval(timer);
    timer = undefined;
    setText(button, play);
  };
  // Playing ends where the runs part, since that is the call to look at.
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
  });
  show(slider.valueAsNumber);
  root.dataset.figureState = "live";
}
