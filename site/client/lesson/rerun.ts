// After a pass, plays the stage's failed chat again with the learner's function in the agent.
import { find, readJson } from "../dom.ts";
import { drawingFor, Python } from "../runtime/python/python.ts";
import { settings } from "../settings.ts";
import { CHECK_SECONDS, type Runner } from "./runner.ts";

const PLAYER = "from whatfits.lab.agent.rerun import play_rerun";
/**
 * The code has just passed within a Check's limit. This run also imports the shop, while another
 * Python starts, and a slow device must not have that blamed on the code.
 */
const SECONDS = 4 * CHECK_SECONDS;

export class Rerun {
  readonly #slot: HTMLElement;
  #code: string | undefined;

  constructor(
    private readonly root: HTMLElement,
    private readonly runner: Runner,
  ) {
    this.#slot = find(root, "[data-rerun-result]");
  }

  /** With no code, the figure goes back to waiting for a pass. */
  async use(code: string | undefined): Promise<void> {
    this.#code = code;
    this.#show(code === undefined ? "waiting" : "running");
    if (code === undefined) return;
    const html = await this.#draw(code).catch(() => undefined);
    if (code === this.#code) this.#show(html === undefined ? "failed" : "done", html);
  }

  #show(state: string, html = ""): void {
    this.root.dataset.rerunState = state;
    this.#slot.innerHTML = html;
  }

  /** The learner's Python is not trusted with HTML, so another one draws what it played. */
  async #draw(code: string): Promise<string> {
    const rerun = readJson(this.root, "[data-rerun-config]");
    const python = new Python();
    try {
      const [outcome] = await Promise.all([
        this.runner
          .run(PLAYER, "play_rerun", [rerun, code], {}, SECONDS)
          .catch((error) => this.runner.outcomeAfter(error)),
        python.start(drawingFor(["agent"])),
      ]);
      return await python.call<string>({ rerun, outcome, strings: settings.strings });
    } finally {
      python.stop();
    }
  }
}
