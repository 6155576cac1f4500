// A model's files in the browser's Cache Storage. It can be blocked or full, and the model still runs.
import { namespace } from "../namespace.ts";
import type { Listing } from "../runtime/model/messages.ts";
import { type Slot, settings, siteRoot } from "../settings.ts";
import { failureOf, type Saved } from "../storage.ts";

export const LISTING = "model.json";

export function totalBytes({ files }: Listing): number {
  return files.reduce((sum, { bytes }) => sum + bytes, 0);
}

export class Store {
  /** Not among the names of the offline copy, which clears its own out. */
  readonly #cacheName: string;

  constructor(readonly slot: Slot) {
    this.#cacheName = `${slot}:${namespace(siteRoot.href)}`;
  }

  /** What the site has, if it was built with this model. */
  get offer() {
    return settings.models[this.slot].offer;
  }

  addressOf(name: string): string {
    return new URL(settings.models[this.slot].folder + name, siteRoot).href;
  }

  async kept(name: string): Promise<Response | undefined> {
    try {
      return await caches.match(this.addressOf(name), { cacheName: this.#cacheName });
    } catch {
      return undefined;
    }
  }

  async keep(name: string, body: BodyInit): Promise<Saved> {
    try {
      await (await caches.open(this.#cacheName)).put(this.addressOf(name), new Response(body));
      return "saved";
    } catch (error) {
      return failureOf(error);
    }
  }

  async keptListing(): Promise<Listing | undefined> {
    return (await this.kept(LISTING))?.json().catch(() => undefined);
  }

  /** How many of the listing's bytes are here. */
  async keptBytes({ files }: Listing): Promise<number> {
    const sizes = await Promise.all(
      files.map(async (file) => ((await this.kept(file.name)) ? file.bytes : 0)),
    );
    return sizes.reduce((sum, size) => sum + size, 0);
  }

  async removeAll(): Promise<void> {
    await globalThis.caches?.delete(this.#cacheName).catch(() => {});
  }
}
