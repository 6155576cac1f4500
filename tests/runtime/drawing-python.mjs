// The drawing worker's Python, from the built files, under Node.
// Arguments: its zip, a script to run, and its snapshot if it has one. Prints the script's value.
import { readFileSync } from "node:fs";
import { loadPyodide } from "pyodide";
import createModule from "pyodide/pyodide.asm.mjs";
import { restoring } from "../../site/client/runtime/python/snapshot.ts";

const [library, script, snapshot] = process.argv.slice(2);
try {
  const memory = snapshot && Uint8Array.from(readFileSync(snapshot)).buffer;
  const options = memory ? restoring(memory, createModule) : {};
  const python = await loadPyodide({ stdLibURL: library, ...options });
  process.stdout.write(python.runPython(readFileSync(script, "utf8")));
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
