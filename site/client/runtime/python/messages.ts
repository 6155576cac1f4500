/** A Python to start. */
export interface Runtime {
  /** The zip that it imports from. */
  library: string;
  /** The file that holds its memory, if it was started at build time. */
  snapshot?: string;
  /** A module to import first. */
  prelude?: string;
  /** What answers calls. */
  module: string;
  memoryLimit?: number;
  /** Whether this browser needs help to end it: see stoppable.ts. */
  needsStops?: boolean;
  /** Whether many are started. The page then inflates the large files, once, and keeps them. */
  isOneOfMany?: boolean;
}

export type Request =
  | ({ type: "boot" } & Runtime)
  | { type: "call"; message: string }
  | { type: "tokenizer"; name: string };
