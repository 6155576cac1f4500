// Where a model's files come from, when the browser does not have them: the site, or the disk.
import { fetchWhole } from "../assets.ts";
import type { Listing, ModelFile } from "../runtime/model/messages.ts";
import { settings, t } from "../settings.ts";
import { addressOf, keptListing, LISTING } from "./store.ts";

export interface Source {
  listing: Listing;
  read(file: ModelFile, onBytes: (size: number) => void): Promise<ArrayBuffer>;
}

const LARGEST_LISTING = 100_000;

function readListing(text: string): Listing {
  try {
    const listing: Listing = JSON.parse(text);
    const { format, version, name, width, groups, head_size, files } = listing;
    const sizes = [width, groups, head_size, ...files.map(({ bytes }) => bytes)];
    const texts = [name, ...files.flatMap((file) => [file.name, file.sha256])];
    const isOurs = format === settings.modelFile.format && version === settings.modelFile.version;
    const isWhole = sizes.every(Number.isInteger) && texts.every((each) => each.trim());
    if (isOurs && isWhole && files.length > 2) return listing;
  } catch {
    // Whatever is wrong with it, the message is the same.
  }
  throw new Error(t("model.not_a_listing"));
}

async function siteListing(signal: AbortSignal): Promise<Listing> {
  const options = { cache: "no-cache", signal } as const;
  const response = settings.model && (await fetch(addressOf(LISTING), options).catch(() => null));
  if (response?.ok) return readListing(await response.text());
  const listing = await keptListing(); // Offline, or chosen from the disk before.
  if (listing) return listing;
  const [cause, status] = response ? ["status", response.status] : ["offline", ""];
  throw new Error(t(`runtime.${cause}`, { file: LISTING, status }));
}

export async function fromSite(signal: AbortSignal): Promise<Source> {
  return {
    listing: await siteListing(signal),
    // The browser's own cache would hold a second copy, and perhaps a damaged one.
    read: ({ name, bytes }, onBytes) =>
      fetchWhole({ name, bytes, url: addressOf(name), cache: "no-store", signal }, onBytes),
  };
}

export async function fromDisk(chosen: File[]): Promise<Source> {
  const named = (file: string): File => {
    const found = chosen.find(({ name }) => name === file);
    if (!found) throw new Error(t("model.lacks", { file }));
    return found;
  };
  const listing = readListing(await named(LISTING).slice(0, LARGEST_LISTING).text());
  for (const { name, bytes } of listing.files) {
    if (named(name).size !== bytes) throw new Error(t("runtime.cut_off", { file: name }));
  }
  return { listing, read: ({ name }) => named(name).arrayBuffer() };
}
