/** Mirrors model.json (see model/prepared.py). */
export interface Listing {
  format: string;
  version: number;
  name: string;
  /** The chat template that the model takes. */
  template: string;
  width: number;
  groups: number;
  head_size: number;
  /** In how many files the ends are, each with a part of the vocabulary. */
  ends: number;
  /** The tokenizer, the ends, and then each layer. An embedding model has one graph, and no groups. */
  files: ModelFile[];
}

export interface ModelFile {
  name: string;
  bytes: number;
  sha256: string;
}

/** Mirrors Ask.request in lab/answers/asking.py. */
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

/** Tokens as a layer takes them, with the angles of their positions. */
export interface Embedded {
  hidden: Float32Array;
  cos: Float32Array;
  sin: Float32Array;
}

/** The rows that go through the layers together: those from `first` to the end of `parents`. */
export interface Pass extends Embedded {
  first: number;
  /** For every row so far, the row of the token before it, or -1. */
  parents: number[];
}

/** One part of the vocabulary's logits for one row. `best` counts from the start of the part. */
export interface Scores {
  size: number;
  best: number;
  highest: number;
  logits?: Float32Array;
}

/** Each is short, so that the page can drop its work between any two. */
export type Request =
  | { type: "boot"; listing: Listing }
  | { type: "load"; name: string; number: number }
  | { type: "encode"; texts: string[] }
  | { type: "markers"; names: string[] }
  | { type: "decode"; tokens: number[] }
  | { type: "embed"; part: number; tokens: number[]; positions: number[] }
  | { type: "layers"; pass: Pass; first: number; length: number }
  | { type: "score"; part: number; hidden: Float32Array; isWhole: boolean }
  | { type: "vector"; tokens: number[] };

/** A worker, as the page sees it. The first of a model's workers also has its tokenizer. */
export interface Worker {
  send<Result>(request: Request): Promise<Result>;
}
