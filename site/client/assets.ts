// Downloads the runtime's gzipped files, once for the whole page.
import { find } from "./dom.ts";
import { inflated } from "./runtime/protocol.ts";
import { settings, siteRoot, t } from "./settings.ts";

export type Progress = (fraction: number) => void;

const STALL_MS = 30_000;
const HEAD_START_MS = 500;
const downloads = new Map<string, Promise<ArrayBuffer>>();
const received = new Map<string, number>();
// A name holds its content's hash, so a cached copy is good until something fails.
let cache: RequestCache = "force-cache";
const watchers = new Set<() => void>();
let turn: Promise<void> | undefined;

function entry(name: string): { file: string; bytes: number } {
  const found = settings.assets[name];
  if (!found) throw new Error(`The build has no ${name}`);
  return found;
}

function assetUrl(name: string): string {
  return new URL(`assets/${entry(name).file}`, siteRoot).href;
}

/**
 * Whether the server has no such file. Some hosts answer 403 for that, and some send the home page.
 */
function isMissing({ ok, status, headers }: Response): boolean {
  return ok
    ? /^text\/html/.test(headers.get("Content-Type") ?? "")
    : [403, 404, 410].includes(status);
}

/** A file's name holds its hash, so a new release takes away files that an open page may ask for. */
function reportMissing(name: string): Error {
  const alert = document.querySelector<HTMLElement>("[data-outdated]");
  if (alert) {
    alert.hidden = false;
    find(alert, "button").onclick = () => location.reload();
  }
  return new Error(t("runtime.gone", { file: name }));
}

let failedImports = 0;

/** Imports one of the site's scripts. Throws an error that says in words what went wrong. */
export async function importAsset<T>(name: string): Promise<T> {
  try {
    // A browser remembers that an import failed, so each try has an address of its own.
    return await import(assetUrl(name) + (failedImports ? `?${failedImports}` : ""));
  } catch {
    failedImports++;
    // A failed import does not say why, so the server is asked again.
    const response = await fetch(assetUrl(name), { method: "HEAD" }).catch(() => undefined);
    if (response && isMissing(response)) throw reportMissing(name);
    throw new Error(t("runtime.offline", { file: name }));
  }
}

interface Wanted {
  /** For messages. */
  name: string;
  url: string;
  bytes: number;
  cache: RequestCache;
  signal?: AbortSignal;
}

/** A file of known size. Throws an error that says in words what went wrong. */
export async function fetchWhole(
  { name, url, bytes, cache, signal }: Wanted,
  onBytes: (size: number) => void,
): Promise<ArrayBuffer> {
  const stall = new AbortController();
  const abort = () => stall.abort();
  const whole = new Uint8Array(bytes);
  let timer = setTimeout(abort, STALL_MS);
  let size = 0;
  let response: Response | undefined;
  signal?.addEventListener("abort", abort);
  try {
    response = await fetch(url, { cache, signal: stall.signal });
    const reader = response.ok ? response.body?.getReader() : undefined;
    for (let part = await reader?.read(); part?.value; part = await reader?.read()) {
      clearTimeout(timer);
      timer = setTimeout(abort, STALL_MS);
      if (size + part.value.length <= bytes) whole.set(part.value, size);
      size += part.value.length;
      onBytes(size);
    }
  } catch {
    const cause = stall.signal.aborted ? "stalled" : response ? "cut_off" : "offline";
    throw new Error(t(`runtime.${cause}`, { file: name }));
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", abort);
  }
  if (size !== bytes && isMissing(response)) throw reportMissing(name);
  if (!response.ok) throw new Error(t("runtime.status", { file: name, status: response.status }));
  if (size !== bytes) throw new Error(t("runtime.cut_off", { file: name }));
  return whole.buffer;
}

function fetchOnce(name: string): Promise<ArrayBuffer> {
  let download = downloads.get(name);
  if (!download) {
    download = fetchWhole(
      { name, url: assetUrl(name), bytes: entry(name).bytes, cache },
      (size) => {
        received.set(name, size);
        for (const watcher of watchers) watcher();
      },
    );
    downloads.set(name, download);
  }
  return download;
}

export async function inflate(name: string, packed: ArrayBuffer): Promise<ArrayBuffer> {
  try {
    return await inflated(packed).arrayBuffer();
  } catch {
    throw new Error(t("runtime.cut_off", { file: name }));
  }
}

/** After a failure there is no telling which file was bad, so the next try fetches them anew. */
export function distrustDownloads(): void {
  downloads.clear();
  received.clear();
  cache = "reload";
}

/** Whether the browser has the whole of this file, which the page asked it to preload. */
function hasArrived({ href }: HTMLLinkElement): boolean {
  return performance.getEntriesByName(href).length > 0;
}

/** On a slow network, the fonts and the first figure would queue behind Python's megabytes. */
function afterPreloads(): Promise<void> {
  const links = [...document.querySelectorAll<HTMLLinkElement>("link[rel=preload]")];
  return new Promise((resolve) => {
    const look = () => links.every(hasArrived) && resolve();
    for (const link of links) link.addEventListener("load", look);
    setTimeout(resolve, HEAD_START_MS);
    look();
  });
}

/** Starts a download that will probably be wanted soon. If it fails, whoever wants it tries again. */
export function downloadEarly(name: string): void {
  fetchOnce(name).catch(() => downloads.delete(name));
}

/** Hands over each file as soon as it is whole. */
export async function download(
  names: string[],
  onFile: (name: string, bytes: ArrayBuffer) => Promise<void>,
  onProgress: Progress = () => {},
): Promise<void> {
  const sum = (size: (name: string) => number) => names.reduce((all, name) => all + size(name), 0);
  const watcher = () =>
    onProgress(sum((name) => received.get(name) ?? 0) / sum((name) => entry(name).bytes));
  watchers.add(watcher);
  try {
    turn ??= afterPreloads();
    await turn;
    await Promise.all(names.map(async (name) => onFile(name, await fetchOnce(name))));
  } finally {
    watchers.delete(watcher);
  }
}
