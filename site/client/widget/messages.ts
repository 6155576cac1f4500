// Mirrors Event and Reply in lab/shared/messages.py.
import type { Ask, Texts } from "../runtime/model/messages.ts";

export interface WidgetEvent {
  action: string;
  name?: string;
  row?: number;
  value?: unknown;
  gesture?: number;
  serial?: number;
}

export interface Reply {
  html?: string | Record<string, string>;
  announce?: string;
  state?: { text?: string; given?: string };
  keep?: number;
  save?: boolean;
  aside?: string[];
  named?: { name: string; text: string };
  focus?: string;
  fragment?: string;
  embed?: string;
  copy?: string;
  download?: { name: string; text: string };
  again?: boolean;
  load?: string[];
  ask?: string;
  ask_many?: string[];
  model?: Ask | null;
  search?: Texts | null;
  solved?: boolean;
  visit?: string;
  tick?: number;
}

/** How Python has declared a widget's events (lab/shared/events.py). */
export interface Actions {
  edits: string[];
  unprompted: string[];
}

/** Sent ahead of a reply that takes long. `work` names its message. */
export interface Work {
  work: string;
  done: number;
}

/** Takes an event, and the field that it was typed into. */
export type Send = (event: WidgetEvent, field?: Element) => void;
