// What the page and a worker say to each other.

export type Files = Record<string, ArrayBuffer>;

export type Request =
  { type: "boot"; files: Files; module: string } | { type: "call"; message: string };

export type Answer = { result: string } | { error: string };

export function inflate(gzipped: ArrayBuffer | undefined, type = ""): Response {
  const stream = new Response(gzipped).body?.pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream, { headers: { "Content-Type": type } });
}

export function scriptUrl(source: string): string {
  return `data:text/javascript,${encodeURIComponent(source)}`;
}
