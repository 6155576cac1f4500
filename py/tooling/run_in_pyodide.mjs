// Runs bytecode.py inside Pyodide, with the folder given as the argument mounted at /scratch.
import { readFileSync } from "node:fs";
import { loadPyodide } from "pyodide";

const pyodide = await loadPyodide({ env: { PYTHONHASHSEED: "0" } });
pyodide.mountNodeFS("/scratch", process.argv[2]);
try {
  pyodide.runPython(readFileSync(new URL("bytecode.py", import.meta.url), "utf8"));
} catch (error) {
  // Left uncaught, Node would print a megabyte of Pyodide's minified source first.
  console.error(error.message);
  process.exit(1);
}
