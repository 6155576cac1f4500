/** Mirrors model.json (see model/prepared.py). */
export interface Listing {
  format: string;
  version: number;
  name: string;
  template?: string;
  width: number;
  groups: number;
  head_size: number;
  /** The tokenizer, the ends, and then each layer. An embedding model has one graph, and no groups. */
  files: ModelFile[];
}

export interface ModelFile {
  name: string;
  bytes: number;
  sha256: string;
}

/** Mirrors KnownAnswers.request in lab/answers/known.py. */
export interface Ask {
  id: string;
  pieces: string[];
  choices: string[];
  mostRead: number;
  mostWritten: number;
  /** The marker with which the model ends its answer. */
  end: string;
}

/** Mirrors request_for in lab/search/live.py. */
export interface Texts {
  id: string;
  /** By their keys. */
  texts: Record<string, string>;
  mostRead: number;
}

/** Mirrors Answer in lab/answers/asking.py. */
export interface Answer {
  probabilities: Record<string, number>;
  text: string | null;
  is_cut: boolean;
  tokens: number;
  reused: number;
  seconds: number;
}

/** All that there is so far. While the prompt is being read, that is nothing. */
export type Step = {
  done: boolean;
  answer?: Answer;
  too_long?: number;
  vectors?: Record<string, number[]>;
};

/** Work goes in short steps, so that the page can drop it between any two. */
export type Request =
  | { type: "boot"; listing: Listing }
  | { type: "load"; name: string }
  | { type: "begin"; ask: Ask | Texts }
  | { type: "step" };
