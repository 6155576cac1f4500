// The service worker. A release is saved whole or not at all, and pages come from one release only.
import { namespace } from "../namespace.ts";
import type { Report } from "./messages.ts";

interface File {
  address: string;
  bytes: number;
  integrity?: string;
}
/** Put in front of this script by course/site/offline.py. */
declare const RELEASE: { name: string; files: File[] };

// TypeScript cannot hold the DOM's types and a worker's in one project.
interface WorkerEvent {
  request: Request;
  data: unknown;
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Promise<Response> | Response): void;
}
declare const self: {
  registration: { scope: string };
  clients: { claim(): Promise<void>; matchAll(): Promise<unknown[]> };
  skipWaiting(): Promise<void>;
  addEventListener(type: string, listener: (event: WorkerEvent) => void): void;
};

const AT_ONCE = 4;
const root = self.registration.scope;
const prefix = namespace(root);
const cacheName = prefix + RELEASE.name;
const saved = new Set(RELEASE.files.map(({ address }) => root + address));
const channel = new BroadcastChannel(prefix);
const report = (message: Report) => channel.postMessage(message);

class Failure extends Error {
  constructor(
    readonly why: "download" | "changed" | "full",
    readonly file: string,
  ) {
    super(`${why}: ${file}`);
  }
}

async function saveFile(cache: Cache, { address, integrity }: File): Promise<void> {
  const failing = (why: Failure["why"]) => () => Promise.reject(new Failure(why, address || "/"));
  // A hashed file that the browser already has need not be downloaded again.
  const response = await fetch(root + address, {
    cache: integrity ? "default" : "reload",
    integrity,
  })
    .catch(() => fetch(root + address, { cache: "reload", integrity }))
    .catch(failing("download"));
  if (!response.ok) return failing("download")();
  const body = await response.blob().catch(failing("download"));
  // The host may be in the middle of publishing yet another release.
  if (!integrity && !(await body.text()).includes(RELEASE.name)) return failing("changed")();
  const headers = { "Content-Type": response.headers.get("Content-Type") ?? "" };
  await cache.put(root + address, new Response(body, { headers })).catch(failing("full"));
}

async function saveRelease(): Promise<void> {
  const wasThere = await caches.has(cacheName);
  const cache = await caches.open(cacheName);
  const waiting = [...RELEASE.files];
  const total = waiting.reduce((sum, { bytes }) => sum + bytes, 0);
  let done = 0;
  const work = async () => {
    for (let file = waiting.pop(); file; file = waiting.pop()) {
      await saveFile(cache, file).catch((error) => {
        waiting.length = 0;
        throw error;
      });
      done += file.bytes;
      report({ type: "progress", done, total });
    }
  };
  const results = await Promise.allSettled(Array.from({ length: AT_ONCE }, work));
  const failure = results.find((each) => each.status === "rejected")?.reason as Failure | undefined;
  if (!failure) return self.skipWaiting();
  if (!wasThere) await caches.delete(cacheName);
  report({ type: "failed", cause: failure.why, file: failure.file });
  throw failure;
}

/** From the oldest on. A later cache belongs to a release that is still being saved. */
async function earlierCaches(): Promise<string[]> {
  const names = (await caches.keys()).filter((name) => name.startsWith(prefix));
  return names.slice(0, Math.max(0, names.indexOf(cacheName)));
}

async function remove(names: string[]): Promise<void> {
  await Promise.all(names.map((name) => caches.delete(name)));
}

async function answer(request: Request, address: string): Promise<Response> {
  // A page of the last release may still be open, and ask for more of that release's files.
  // Their names hold their content's hash, so they cannot be taken for this one's.
  const options = saved.has(address) ? { cacheName } : {};
  return (await caches.match(address, options)) ?? fetch(request);
}

self.addEventListener("install", (event) => event.waitUntil(saveRelease()));

self.addEventListener("activate", (event) => {
  const tidy = async () => remove((await earlierCaches()).slice(0, -1));
  event.waitUntil(tidy().then(() => self.clients.claim()));
});

// Each page sends the name of its release. If it is the only page, no older one is needed.
self.addEventListener("message", (event) => {
  const tidy = async () => {
    const isAlone = (await self.clients.matchAll()).length <= 1;
    if (isAlone && event.data === RELEASE.name) await remove(await earlierCaches());
  };
  event.waitUntil(tidy());
});

self.addEventListener("fetch", (event) => {
  const { origin, pathname } = new URL(event.request.url);
  const address = origin + pathname.replace(/index\.html$/, "");
  if (event.request.method !== "GET") return;
  if (saved.has(`${address}/`)) event.respondWith(Response.redirect(`${address}/`));
  else if (saved.has(address) || address.startsWith(`${root}assets/`)) {
    event.respondWith(answer(event.request, address));
  }
});
