// A transcript can be pasted or dropped, as well as picked like any widget's file.
import { find } from "../dom.ts";
import { readUpload } from "../files.ts";
import type { Send } from "./messages.ts";

// Laying out megabytes in a text box would freeze the page.
const LONGEST_IN_THE_BOX = 100_000;

function listenForDrops(root: HTMLElement, send: Send): void {
  const hasFiles = (event: DragEvent) => event.dataTransfer?.types.includes("Files");
  // On the whole page, because a file that is dropped beside the target would replace the page.
  addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    root.toggleAttribute("data-dropping", true);
  });
  addEventListener("dragleave", () => root.removeAttribute("data-dropping"));
  addEventListener("drop", async (event) => {
    root.removeAttribute("data-dropping");
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    send({ action: "import", value: await readUpload(file, find(root, "input[type=file]")) });
  });
}

export function listenForTranscripts(root: HTMLElement, send: Send): void {
  const box = find<HTMLTextAreaElement>(root, "[name=transcript]");
  const report = () => send({ action: "paste", value: box.value }, box);
  box.addEventListener("input", report);
  box.addEventListener("focus", () => box.select()); // So that a second paste replaces the first.
  box.addEventListener("paste", (event) => {
    const text = event.clipboardData?.getData("text/plain") ?? "";
    if (text.length <= LONGEST_IN_THE_BOX) return;
    event.preventDefault();
    box.value = "";
    send({ action: "paste", value: text });
  });
  if (box.value) report(); // Whatever was pasted before this script arrived.
  listenForDrops(root, send);
}
