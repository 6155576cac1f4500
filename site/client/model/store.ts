// The model's files in the browser's Cache Storage. It can be blocked or full, and the model still runs.
import { namespace } from "../namespace.ts";
import type { Listing } from "../runtime/model/messages.ts";
import { siteRoot } from "../settings.ts";
import { failureOf, type Saved } from "../storage.ts";

export const LISTING = "model.json";
// Not among the names of the offline copy, which clears its own out.
const cacheName = `model:${namespace(siteRoot.href)}`;

export function addressOf(name: string): string {
  return new URL(`model/${name}`, siteRoot).href;
}

export async function kept(name: string): Promise<Response | undefined> {
  try {
    return await caches.match(addressOf(name), { cacheName });
  } catch {
    return undefined;
  }
}

export async function keep(name: string, body: BodyInit): Promise<Saved> {
  try {
    await (await caches.open(cacheName)).put(addressOf(name), new Response(body));
    return "saved";
  } catch (error) {
    return failureOf(error);
  }
}

export async function keptListing(): Promise<Listing | undefined> {
  return (await kept(LISTING))?.json().catch(() => undefined);
}

/** How many of the listing's bytes are here. */
export async function keptBytes({ files }: Listing): Promise<number> {
  const sizes = await Promise.all(
    files.map(async (file) => ((await kept(file.name)) ? file.bytes : 0)),
  );
  return sizes.reduce((sum, size) => sum + size, 0);
}

export function totalBytes({ files }: Listing): number {
  return files.reduce((sum, { bytes }) => sum + bytes, 0);
}

export async function removeAll(): Promise<void> {
  await globalThis.caches?.delete(cacheName).catch(() => {});
}
