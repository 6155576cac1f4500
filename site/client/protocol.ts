// What the page and a worker say to each other.

/** A Python to start. */
export interface Runtime {
  /** The zip that it imports from. */
  library: string;
  /** The file that holds its memory, if it was started at build time. */
  snapshot?: string;
  /** What answers calls. */
  module: string;
  memoryLimit?: number;
}

export type Request =
  | ({ type: "boot" } & Runtime)
  | { type: "call"; message: string }
  | { type: "tokenizer"; name: string };

/** One of the runtime's files, gzipped unless it is the snapshot. It gets no answer. */
export type Delivery = { type: "file"; name: string; bytes: ArrayBuffer };

export type Answer = { result: string } | { error: string };

export function scriptUrl(source: string): string {
  return `data:text/javascript,${encodeURIComponent(source)}`;
}

export function inflated(bytes: ArrayBuffer, type = ""): Response {
  const stream = new Response(bytes).body?.pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream, { headers: { "Content-Type": type } });
}
