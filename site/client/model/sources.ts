// Where a model's files come from, when the browser does not have them: the site, or the disk.
import { fetchWhole } from "../assets.ts";
import type { Listing, ModelFile } from "../runtime/model/messages.ts";
import { settings, t } from "../settings.ts";
import { LISTING, type Store } from "./store.ts";

export interface Source {
  listing: Listing;
  read(file: ModelFile, onBytes: (size: number) => void): Promise<ArrayBuffer>;
}

const LARGEST_LISTING = 100_000;
/** What was true of every model before a listing said so. */
const VERSION_1 = { template: "smollm2", ends: 1 };

function readListing(text: string, { slot }: Store): Listing {
  try {
    const listing: Listing = { ...VERSION_1, ...JSON.parse(text) };
    const { format, version, name, width, groups, head_size, template, ends, files } = listing;
    const own = slot === "model" ? [groups, head_size, ends] : [];
    const sizes = [width, ...own, ...files.map(({ bytes }) => bytes)];
    const texts = [name, template, ...files.flatMap((file) => [file.name, file.sha256])];
    const isOurs = format === settings.modelFile.format && version <= settings.modelFile.version;
    const isWhole = sizes.every(Number.isInteger) && texts.every((each) => each.trim());
    const hasAll = slot === "model" ? ends > 0 && files.length > 1 + ends : files.length === 2;
    if (isOurs && isWhole && hasAll) return listing;
  } catch {
    // Whatever is wrong with it, the message is the same.
  }
  throw new Error(t("model.not_a_listing"));
}

async function siteListing(store: Store, signal: AbortSignal): Promise<Listing> {
  const options = { cache: "no-cache", signal } as const;
  const response =
    store.offer && (await fetch(store.addressOf(LISTING), options).catch(() => null));
  if (response?.ok) return readListing(await response.text(), store);
  const listing = await store.keptListing(); // Offline, or chosen from the disk before.
  if (listing) return readListing(JSON.stringify(listing), store);
  const [cause, status] = response ? ["status", response.status] : ["offline", ""];
  throw new Error(t(`runtime.${cause}`, { file: LISTING, status }));
}

export async function fromSite(store: Store, signal: AbortSignal): Promise<Source> {
  return {
    listing: await siteListing(store, signal),
    // The browser's own cache would hold a second copy, and perhaps a damaged one.
    read: ({ name, bytes }, onBytes) =>
      fetchWhole({ name, bytes, url: store.addressOf(name), cache: "no-store", signal }, onBytes),
  };
}

export async function fromDisk(store: Store, chosen: File[]): Promise<Source> {
  const named = (file: string): File => {
    const found = chosen.find(({ name }) => name === file);
    if (!found) throw new Error(t("model.lacks", { file }));
    return found;
  };
  const listing = readListing(await named(LISTING).slice(0, LARGEST_LISTING).text(), store);
  for (const { name, bytes } of listing.files) {
    if (named(name).size !== bytes) throw new Error(t("runtime.cut_off", { file: name }));
  }
  return { listing, read: ({ name }) => named(name).arrayBuffer() };
}
