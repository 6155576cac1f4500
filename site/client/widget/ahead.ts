// Until its Python is live, a widget shows what Python drew at build time (course/site/ahead.py).
// Every event still waits in the queue, so the live widget ends up in the same state.
import type { Reply, WidgetEvent } from "./messages.ts";

interface Drawing {
  lines: number[];
  announce: string;
}

interface Screen {
  drawing: Drawing;
  /** The name of its slider, and where that stands. */
  slider?: string;
  at?: number;
  stops: Record<string, Drawing>;
}

interface Drawn {
  lines: string[];
  start: Screen | null;
  /** These lead to the same screen whatever came before, and `firstMoves` only from the start. */
  buttons: Record<string, Screen | null>;
  firstMoves: Record<string, Screen | null>;
}

export class Ahead {
  #drawn: Drawn | undefined;
  /** Nothing, once the person has gone where the build did not. */
  #screen: Screen | null | undefined;
  #at = 0;

  constructor(private readonly json: string) {}

  /** The slider moves on to the nearest stop that was drawn, so `event` may get another value. */
  replyTo(event: WidgetEvent): Reply | undefined {
    if (!this.#drawn) {
      // Not sooner: Python is often live before it is needed.
      this.#drawn = JSON.parse(this.json) as Drawn;
      this.#screen = this.#drawn.start;
      this.#at = this.#screen?.at ?? 0;
    }
    const { lines } = this.#drawn;
    const drawing = this.#drawingFor(event, this.#drawn);
    if (!drawing) return undefined;
    const html = drawing.lines.map((number) => lines[number]).join("\n");
    return { html, announce: drawing.announce };
  }

  #drawingFor(event: WidgetEvent, { start, buttons, firstMoves }: Drawn): Drawing | undefined {
    const { action, name, row, value } = event;
    const screen = this.#screen;
    if (!screen?.slider || name !== screen.slider || row !== undefined) {
      const key = [action, row, value].join(" ");
      this.#screen = buttons[key] ?? (screen === start ? firstMoves[key] : undefined);
      return this.#screen?.drawing;
    }
    if (action !== "set") event.value = String(this.#nearest(screen, Number(value)));
    this.#at = Number(event.value);
    return screen.stops[this.#at];
  }

  #nearest(screen: Screen, wanted: number): number {
    const isOneStep = Math.abs(wanted - this.#at) === 1; // An arrow key must get somewhere.
    const [nearest = wanted] = Object.keys(screen.stops)
      .map(Number)
      .filter((stop) => !isOneStep || (stop - this.#at) * (wanted - this.#at) > 0)
      .sort((a, b) => Math.abs(a - wanted) - Math.abs(b - wanted));
    return nearest;
  }
}
