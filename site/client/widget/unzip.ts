// A bundle of its own, fetched only when someone opens a zip file.
import { unzipSync } from "fflate";

/** The files whose names match, in order of name. Past `mostBytes`, only their size is told. */
export function unzip(zip: Uint8Array, names: RegExp, mostBytes: number) {
  let size = 0;
  const found = unzipSync(zip, {
    filter: ({ name, originalSize }) => {
      if (!names.test(name)) return false;
      size += originalSize;
      return size <= mostBytes;
    },
  });
  const files = Object.entries(found).map(([name, bytes]) => new File([bytes], name));
  return { size, files: files.sort((a, b) => (a.name < b.name ? -1 : 1)) };
}
