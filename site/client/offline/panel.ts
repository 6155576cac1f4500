// "Save for offline". Nothing is registered or stored until it is pressed.
import { find, setText } from "../dom.ts";
import { namespace } from "../namespace.ts";
import { settings, siteRoot, t } from "../settings.ts";
import type { Report } from "./messages.ts";

type State = "unsaved" | "saving" | "saved" | "failed";
const prefix = namespace(siteRoot.href);

async function ownCaches(): Promise<string[]> {
  return (await caches.keys()).filter((name) => name.startsWith(prefix));
}

async function registration(): Promise<ServiceWorkerRegistration | undefined> {
  const found = await navigator.serviceWorker.getRegistration(siteRoot);
  return found?.scope === siteRoot.href ? found : undefined; // It may be another course's.
}

export function startOffline(panel: HTMLElement): void {
  const show = (state: State, text = "") => {
    panel.dataset.offline = state;
    setText(find(panel, "[role=status]"), text);
  };
  const showSaved = async () => {
    const { active } = (await registration()) ?? {};
    const newest = (await ownCaches()).at(-1);
    if (!active || !newest) return;
    active.postMessage(settings.release);
    show("saved", t(newest === prefix + settings.release ? "offline.saved" : "offline.updated"));
  };
  const save = async () => {
    show("saving", t("offline.starting"));
    try {
      // A worker whose cache has been cleared would not fill it again.
      if (!(await ownCaches()).length) await (await registration())?.unregister();
      const address = new URL(`offline.js?${Date.now()}`, siteRoot);
      await navigator.serviceWorker.register(address, { updateViaCache: "none" });
    } catch {
      show("failed", t(isSecureContext ? "offline.refused" : "offline.insecure"));
    }
  };
  const remove = async () => {
    await (await registration())?.unregister();
    await Promise.all((await ownCaches()).map((name) => caches.delete(name)));
    show("unsaved", t("offline.removed"));
  };
  const follow = async ({ data }: MessageEvent<Report>) => {
    if (data.type === "failed") {
      const problem = t(`offline.failed.${data.cause}`, { file: data.file });
      const hasOlder = Boolean((await registration())?.active);
      return show("failed", hasOlder ? `${problem} ${t("offline.older")}` : problem);
    }
    find<HTMLProgressElement>(panel, "progress").value = data.done / data.total;
    const percent = 20 * Math.floor((5 * data.done) / data.total);
    show("saving", t("offline.saving", { percent, megabytes: Math.ceil(data.total / 1e6) }));
  };

  panel.hidden = false;
  find(panel, "[data-save]").addEventListener("click", save);
  find(panel, "[data-remove]").addEventListener("click", remove);
  try {
    new BroadcastChannel(prefix).onmessage = follow;
    navigator.serviceWorker.addEventListener("controllerchange", showSaved);
    // Opening the browser's stores takes time, which a first visit needs for starting Python.
    if (!navigator.serviceWorker.controller) return;
    // The browser looks for a new release only when it sees fit, unless it is asked.
    showSaved()
      .then(async () => (await registration())?.update())
      .catch(() => {});
  } catch {
    // There are no service workers here. The button says so when it is pressed.
  }
}
