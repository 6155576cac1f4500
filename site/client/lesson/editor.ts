// A plain text area that works at once, and gives way to CodeMirror when that has loaded.
import { downloadEarly, importAsset } from "../assets.ts";
import { find, whenInView } from "../dom.ts";
import { LEARNER } from "../runtime/python/python.ts";
import type { CodeView, replaceTextArea } from "./codemirror.ts";

export class Editor {
  #view: CodeView;

  constructor(root: HTMLElement, onEdit: (code: string) => void) {
    const area = find<HTMLTextAreaElement>(root, "textarea");
    area.addEventListener("input", () => onEdit(area.value));
    this.#view = {
      read: () => area.value,
      write: (code) => {
        area.value = code;
      },
      select: (from, to) => {
        area.focus();
        area.setSelectionRange(from, to);
      },
    };
    const upgrade = async () => {
      // If it does not load, the text area goes on doing the job.
      const script = importAsset<{ replaceTextArea: typeof replaceTextArea }>("editor.js");
      const loaded = await script.catch(() => undefined);
      if (loaded) this.#view = loaded.replaceTextArea(area, onEdit);
    };
    whenInView(root, upgrade, "900px");
    // The library that a Check needs arrives while the learner reads the exercise.
    whenInView(root, () => downloadEarly(LEARNER.library));
  }

  get code(): string {
    return this.#view.read();
  }

  set code(code: string) {
    if (code !== this.code) this.#view.write(code);
  }

  /** Selects the line with this number, counted from 1. */
  goToLine(number: number): void {
    const lines = this.code.split("\n").slice(0, number);
    const end = lines.join("\n").length;
    this.#view.select(end - (lines.at(-1)?.trimStart().length ?? 0), end);
  }
}
