// Runs the steps of bytecode.py inside Pyodide.
// Arguments: a scratch folder, a cache folder, and 1 or 0 for whether to make a snapshot.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { loadPyodide } from "pyodide";
import { startForSnapshot } from "./snapshot.mjs";

const [scratch, cache, snapshot] = process.argv.slice(2);

async function makeSnapshot(compiler) {
  const { python, takeSnapshot } = await startForSnapshot(join(scratch, "trial.zip"));
  const importing = (names) => {
    python.runPython(`import sys, ${compiler.runPython(`", ".join(${names})`)}`);
    return python.runPython("repr(list(sys.modules))");
  };
  const started = importing("IN_SNAPSHOT");
  python.runPython(compiler.runPython("loading_templates()"));
  writeFileSync(join(scratch, "python.memory"), takeSnapshot());
  // A page downloads no more than its widget needs. Each zip lacks the kinds that it lists.
  const zips = {
    "python.zip": "'replay', 'transcript', 'trimming'",
    "python.zip.replay": "'transcript', 'trimming'",
    "python.zip.transcript": "",
  };
  for (const [name, kinds] of Object.entries(zips)) {
    const modules = importing(`needed(${kinds})`);
    compiler.runPython(`prune("${name}", set(${modules}) - set(${started}), ${kinds})`);
  }
}

try {
  // Without columns, the bytecode is a tenth smaller. A learner's own code still gets them.
  const compiler = await loadPyodide({ env: { PYTHONHASHSEED: "0", PYTHONNODEBUGRANGES: "1" } });
  compiler.mountNodeFS("/scratch", scratch);
  compiler.mountNodeFS("/cache", cache);
  compiler.runPython(readFileSync(new URL("bytecode.py", import.meta.url), "utf8"));
  compiler.runPython(`compile_everything(${snapshot})`);
  if (snapshot === "1") await makeSnapshot(compiler);
} catch (error) {
  // Left uncaught, Node would print a megabyte of Pyodide's minified source first.
  console.error(error.message);
  process.exit(1);
}
