// Until its Python is live, a stage shows what Python drew at build time (course/site/ahead.py).
// Every event still waits in the queue, so the live widget ends up in the same state.
import type { Reply, WidgetEvent } from "./messages.ts";

interface Drawing {
  lines: number[];
  announce: string;
  reveal: string | null;
}

interface Screen {
  drawing: Drawing;
  window: number;
  sizes: Record<string, Drawing>;
  takesPrediction: boolean;
}

export class Ahead {
  #drawn: { lines: string[]; screens: Record<string, Screen> } | undefined;
  /** Nothing, once the person has gone where the build did not. */
  #screen: Screen | undefined;
  #window = 0;

  constructor(private readonly json: string) {}

  /** The slider moves on to the nearest size that was drawn, so `event` may get another value. */
  replyTo(event: WidgetEvent): Reply | undefined {
    if (!this.#drawn) {
      this.#drawn = JSON.parse(this.json); // Not sooner: Python is often live before it is needed.
      this.#open("");
    }
    const drawing = this.#drawingFor(event);
    if (!drawing) return undefined;
    const html = drawing.lines.map((number) => this.#drawn?.lines[number]).join("\n");
    return { html, announce: drawing.announce, reveal: drawing.reveal ?? undefined };
  }

  #open(name: string): Drawing | undefined {
    this.#screen = this.#drawn?.screens[name];
    this.#window = this.#screen?.window ?? 0;
    return this.#screen?.drawing;
  }

  #drawingFor(event: WidgetEvent): Drawing | undefined {
    const { action, name, row, value } = event;
    const screen = this.#screen;
    if (action === "try") return this.#open(String(value));
    if (action === "challenge") return this.#open(action);
    if (!screen) return undefined;
    if (action === "predicted") {
      const isUntouched = screen.takesPrediction && this.#window === screen.window;
      return isUntouched ? this.#open(String(value)) : undefined;
    }
    if (name !== "window" || row !== undefined) {
      this.#screen = undefined;
      return undefined;
    }
    if (action === "slide") event.value = String(this.#nearest(screen, Number(value)));
    this.#window = Number(event.value);
    return screen.sizes[this.#window];
  }

  #nearest(screen: Screen, wanted: number): number {
    const isOneStep = Math.abs(wanted - this.#window) === 1; // An arrow key must get somewhere.
    const [nearest = wanted] = Object.keys(screen.sizes)
      .map(Number)
      .filter((size) => !isOneStep || (size - this.#window) * (wanted - this.#window) > 0)
      .sort((a, b) => Math.abs(a - wanted) - Math.abs(b - wanted));
    return nearest;
  }
}
