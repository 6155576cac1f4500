// Gets a model's files, checks and keeps each, and loads it. Fetched only when the model is asked for.
import type { Listing, ModelFile } from "../runtime/model/messages.ts";
import { Model, type Tuning } from "../runtime/model/model.ts";
import { t } from "../settings.ts";
import type { Saved } from "../storage.ts";
import { fromDisk, fromSite } from "./sources.ts";
import { LISTING, type Store, totalBytes } from "./store.ts";

export interface Running {
  model: Model;
  name: string;
  /** The chat template that it takes. */
  template: string;
  saved: Saved;
}

async function isIntact(bytes: ArrayBuffer, { sha256 }: ModelFile): Promise<boolean> {
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("") === sha256;
}

/** With no `chosen` files, from the site. Aborting `signal` ends the model, then or later. */
export async function run(
  store: Store,
  chosen: File[] | undefined,
  signal: AbortSignal,
  onProgress: (done: number, total: number) => void,
  tuning?: Tuning,
): Promise<Running> {
  if (!crypto.subtle) throw new Error(t("model.insecure"));
  const source = await (chosen ? fromDisk(store, chosen) : fromSite(store, signal));
  const { listing } = source;
  const namesIn = (each?: Listing) => each?.files.map(({ name }) => name).join();
  if (namesIn(await store.keptListing()) !== namesIn(listing)) await store.removeAll(); // They are another model's.
  let saved = await store.keep(LISTING, JSON.stringify(listing));
  let done = 0;
  const report = (more: number) => onProgress(done + more, totalBytes(listing));

  const checked = async (file: ModelFile): Promise<ArrayBuffer> => {
    const earlier = await (await store.kept(file.name))?.arrayBuffer().catch(() => undefined);
    if (earlier && (await isIntact(earlier, file))) return earlier;
    signal.throwIfAborted();
    const bytes = await source.read(file, report);
    if (!(await isIntact(bytes, file))) throw new Error(t("runtime.cut_off", { file: file.name }));
    if (saved === "saved") saved = await store.keep(file.name, bytes);
    return bytes;
  };

  signal.throwIfAborted();
  const model = new Model(listing, tuning);
  signal.addEventListener("abort", () => model.stop());
  // One file is loaded while the next is fetched, so the page never holds more than two.
  let loading = model.start();
  for (const [number, file] of listing.files.entries()) {
    const [bytes] = await Promise.all([checked(file), loading]);
    loading = model.load(number, bytes);
    done += file.bytes;
    report(0);
  }
  await loading;
  return { model, name: listing.name, template: listing.template, saved };
}
