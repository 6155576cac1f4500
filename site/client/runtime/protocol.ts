// What the page and any worker say to each other. Each kind of worker has requests of its own.

/** A file of the site. It gets no answer. */
export type Delivery = { type: "file"; name: string; bytes: ArrayBuffer };

/** A request gets any number of partial results, and then its result. An error ends the worker. */
export type Answer = { partial: unknown } | { result: unknown } | { error: string };

export function scriptUrl(source: string): string {
  return `data:text/javascript,${encodeURIComponent(source)}`;
}

export function inflated(bytes: ArrayBuffer, type = ""): Response {
  const stream = new Response(bytes).body?.pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream, { headers: { "Content-Type": type } });
}
