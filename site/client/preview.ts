// Only `whatfits serve COURSE` adds this to a page. It reloads after a rebuild, and shows errors.
import { namespace, scenarioName } from "./namespace.ts";

const POLL_MS = 700;
const shown = Number(new URL(import.meta.url).search.slice(1));
const banner = document.createElement("pre");
banner.role = "alert";
banner.dataset.previewError = "";
// A first build that fails leaves no stylesheet to take this from.
banner.style.cssText = `position: fixed; inset: auto 0 0; z-index: 99; margin: 0; padding: 1rem;
  max-height: 50vh; overflow: auto; background: #8c1d18; color: #fff; white-space: pre-wrap`;

async function poll(): Promise<void> {
  try {
    const { build, error } = await (await fetch("/whatfits-preview.json")).json();
    if (build !== shown) return await reload();
    if (!error) banner.remove();
    else if (!banner.isConnected || banner.textContent !== error) {
      banner.textContent = error;
      document.body.append(banner);
    }
  } catch {
    // The server has stopped. It may come back.
  }
  setTimeout(poll, POLL_MS);
}

async function reload(): Promise<void> {
  // An offline copy would answer with the old page again, and that would reload without end.
  for (const worker of (await navigator.serviceWorker?.getRegistrations()) ?? []) {
    await worker.unregister();
  }
  // A scenario saved from trying the last version would hide the change to scenario.json.
  const widget = document.querySelector<HTMLElement>("[data-widget]")?.dataset.widget;
  try {
    localStorage.removeItem(namespace(location.origin) + scenarioName(widget ?? ""));
  } finally {
    location.reload();
  }
}

void poll();
