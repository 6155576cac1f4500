// The files that the page delivers, since nothing in here can fetch.
import { inflated, scriptUrl } from "../protocol.ts";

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
export async function take(name: string): Promise<ArrayBuffer> {
  const bytes = await slot(name).bytes;
  slots.delete(name);
  return bytes;
}

export async function takeInflated(name: string): Promise<ArrayBuffer> {
  return inflated(await take(name)).arrayBuffer();
}

export async function importScript<T>(name: string): Promise<T> {
  // As bytes: in a worker with no origin, WebKit can neither read a Blob nor import one.
  const source = await takeInflated(name);
  const url = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
  return import(url)
    .catch(() => import(scriptUrl(new TextDecoder().decode(source))))
    .finally(() => URL.revokeObjectURL(url));
}
