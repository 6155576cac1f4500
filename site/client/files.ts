// Files and the clipboard: the only ways in which a person's text enters or leaves the page.
import { importAsset } from "./assets.ts";
import { settings, t } from "./settings.ts";
import type { unzip } from "./widget/unzip.ts";

/** A file as Python takes it. One over the limit is not even read. */
function readFile(file: File): Promise<{ name: string; size: number; data: string | null }> {
  const { name, size } = file;
  return new Promise((resolve) => {
    if (size > settings.maxFileBytes) return resolve({ name, size, data: null });
    const reader = new FileReader();
    reader.onloadend = () => {
      const data = reader.error ? null : (String(reader.result).split(";base64,")[1] ?? "");
      resolve({ name, size, data });
    };
    reader.readAsDataURL(file);
  });
}

/** A picker's `data-unzip` names the files to take out of a zip, which may be far larger. */
export async function readUpload(file: File, picker: HTMLInputElement): Promise<unknown> {
  const { name } = file;
  const names = picker.dataset.unzip;
  const start = names && (await file.slice(0, 4).text().catch(String));
  if (!names || start !== "PK\x03\x04") return readFile(file);
  let loaded: { unzip: typeof unzip };
  let zip: Uint8Array;
  try {
    loaded = await importAsset("unzip.js");
    zip = new Uint8Array(await file.arrayBuffer());
  } catch {
    return { name, size: 0, data: null };
  }
  try {
    const { size, files } = loaded.unzip(zip, RegExp(names), settings.maxFileBytes);
    return { name, size, unzipped: await Promise.all(files.map(readFile)) };
  } catch {
    return { name, size: 0, unzipped: null };
  }
}

export function onFilePicked(picker: HTMLInputElement, listener: (file: unknown) => void): void {
  picker.addEventListener("change", async () => {
    const file = picker.files?.[0];
    picker.value = ""; // So that the same file can be picked again, once it is mended.
    if (file) listener(await readUpload(file, picker));
  });
}

export function saveFile(name: string, text: string): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** Copies `text`, and says how that went. */
export async function copy(text: string): Promise<string> {
  try {
    await navigator.clipboard.writeText(text);
    return t("clipboard.copied");
  } catch {
    return t("clipboard.refused");
  }
}
