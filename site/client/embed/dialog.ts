// The dialog that writes an <iframe> snippet. It has no script, since Canvas strips those.

import { find } from "../dom.ts";
import { copy } from "../files.ts";
import { isLocal } from "../settings.ts";
import type { Widget } from "../widget/widget.ts";

// Without allow-same-origin, the frame can load its own files only from a host that sends CORS.
const SANDBOX =
  "allow-scripts allow-same-origin allow-downloads allow-popups allow-popups-to-escape-sandbox";

function snippet(dialog: HTMLElement, form: HTMLFormElement, fragment: string): string {
  const part = find<HTMLInputElement>(form, "[name=part]:checked");
  for (const options of form.querySelectorAll<HTMLFieldSetElement>("[data-for-widget]")) {
    options.disabled = part.value !== "widget";
  }
  find(dialog, "[data-widget-only]").hidden = part.value !== "stage";
  form.querySelector("select")?.toggleAttribute("hidden", part.value !== "figure");
  const choices = new FormData(form);
  const folder = `${part.dataset.folder}${part.value === "figure" ? choices.get("figure") : ""}`;
  const path = `${choices.get("language")}${dialog.dataset.embedding}${folder}`;
  const address = new URL(path, location.href);
  // Each snippet has an id of its own, under which its frame saves the scenario.
  const saves = ["stage", "widget"].includes(part.value);
  const id = saves ? [`id=${Math.random().toString(36).slice(2, 8)}`] : [];
  const locks = choices.has("lock") ? [`lock=${choices.getAll("lock").join()}`] : [];
  address.search = [...locks, ...id].join("&");
  if (choices.has("scenario")) address.hash = fragment;
  const frame = document.createElement("template").content.ownerDocument.createElement("iframe");
  const attributes = {
    src: address.href,
    title: dialog.dataset.title ?? "",
    width: "100%",
    height: part.dataset.height ?? "",
    loading: "lazy",
    sandbox: SANDBOX,
    allow: "clipboard-write",
    style: "border:0",
  };
  for (const [name, value] of Object.entries(attributes)) frame.setAttribute(name, value);
  return frame.outerHTML;
}

export function startEmbedDialog(dialog: HTMLDialogElement, widget: Widget): void {
  const form = find<HTMLFormElement>(dialog, "form");
  const output = find<HTMLTextAreaElement>(dialog, "[data-snippet]");
  const status = find(dialog, "[role=status]");
  let fragment = "";
  const write = () => {
    output.value = snippet(dialog, form, fragment);
    status.textContent = "";
  };
  widget.onReply(({ embed }) => {
    if (embed === undefined) return;
    fragment = embed;
    write();
    dialog.showModal();
  });
  form.addEventListener("change", write);
  find(dialog, "[data-if-local]").hidden = !isLocal;
  find(dialog, "[data-close]").addEventListener("click", () => dialog.close());
  find(dialog, "[data-copy]").addEventListener("click", async () => {
    output.select();
    status.textContent = await copy(output.value);
  });
}
