// The files that the page delivers, since nothing in here can fetch.
import { scriptUrl } from "../protocol.ts";

const slots = new Map<string, { bytes: Promise<ArrayBuffer>; fill(bytes: ArrayBuffer): void }>();

function slot(name: string) {
  let fill = (_: ArrayBuffer) => {};
  const found = slots.get(name) ?? {
    bytes: new Promise<ArrayBuffer>((resolve) => {
      fill = resolve;
    }),
    fill,
  };
  slots.set(name, found);
  return found;
}

export function receive(name: string, bytes: ArrayBuffer): void {
  slot(name).fill(bytes);
}

/** Waits for a file, and gives it once: its bytes are not kept. */
export async function take(name: string, type = ""): Promise<Response> {
  const bytes = await slot(name).bytes;
  slots.delete(name);
  const stream = new Response(bytes).body?.pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream, { headers: { "Content-Type": type } });
}

export async function importScript<T>(name: string): Promise<T> {
  const source = await (await take(name)).blob();
  const url = URL.createObjectURL(source.slice(0, source.size, "text/javascript"));
  // WebKit refuses blob: here. The others are quicker with it.
  return import(url)
    .catch(async () => import(scriptUrl(await source.text())))
    .finally(() => URL.revokeObjectURL(url));
}
