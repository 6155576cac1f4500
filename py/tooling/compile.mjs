// Runs the steps of bytecode.py inside Pyodide.
// Arguments: a scratch folder, a cache folder, and 1 or 0 for whether to make a snapshot.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { loadPyodide } from "pyodide";
import { startForSnapshot } from "./snapshot.mjs";

const [scratch, cache, snapshot] = process.argv.slice(2);

async function startWithSnapshotsModules(compiler) {
  const { python, takeSnapshot } = await startForSnapshot(join(scratch, "trial.zip"));
  const importing = (names) => {
    python.runPython(`import sys, ${compiler.runPython(`", ".join(${names})`)}`);
    return python.runPython("repr(list(sys.modules))");
  };
  return { python, takeSnapshot, importing };
}

async function makeExercises(compiler) {
  const { python, takeSnapshot, importing } = await startWithSnapshotsModules(compiler);
  importing("IN_SNAPSHOT");
  const library = python.runPython("next(each for each in sys.path if each.endswith('.zip'))");
  python.FS.writeFile(library, readFileSync(join(scratch, "python-whole.zip")));
  python.runPython("import importlib; importlib.invalidate_caches(); first = dict(sys.modules)");
  importing("IN_GRADING_SNAPSHOT");
  writeFileSync(join(scratch, "python.memory.grading"), takeSnapshot());
  importing("USUAL");
  const added = python.runPython("repr({n for n, m in sys.modules.items() if first.get(n) != m})");
  compiler.runPython(`keep_usual(${added})`);
}

async function makeSnapshot(compiler) {
  const { python, takeSnapshot, importing } = await startWithSnapshotsModules(compiler);
  const started = importing("IN_SNAPSHOT");
  python.runPython(compiler.runPython("loading_templates()"));
  writeFileSync(join(scratch, "python.memory"), takeSnapshot());
  // A page downloads no more than its widget needs. Each zip lacks the kinds that it lists.
  const zips = {
    "python.zip": "'replay', 'transcript'",
    "python.zip.replay": "'transcript'",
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
  if (snapshot === "1") {
    await makeSnapshot(compiler);
    await makeExercises(compiler);
  }
} catch (error) {
  // Left uncaught, Node would print a megabyte of Pyodide's minified source first.
  console.error(error.message);
  process.exit(1);
}
