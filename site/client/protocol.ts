// What the page and a worker say to each other.

export type Request = { type: "boot"; module: string } | { type: "call"; message: string };

/** One of the runtime's gzipped files. It gets no answer. */
export type Delivery = { type: "file"; name: string; bytes: ArrayBuffer };

export type Answer = { result: string } | { error: string };

export function scriptUrl(source: string): string {
  return `data:text/javascript,${encodeURIComponent(source)}`;
}
