// What the page and a worker say to each other.

export type Request = { type: "boot"; module: string } | { type: "call"; message: string };

/** One of the runtime's gzipped files. It gets no answer. */
export type Delivery = { type: "file"; name: string; bytes: ArrayBuffer };

export type Answer = { result: string } | { error: string };

export function inflate(gzipped: ArrayBuffer, type = ""): Response {
  const stream = new Response(gzipped).body?.pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream, { headers: { "Content-Type": type } });
}

export function scriptUrl(source: string): string {
  return `data:text/javascript,${encodeURIComponent(source)}`;
}
