// Runs the steps of bytecode.py inside Pyodide.
// Arguments: a scratch folder, a cache folder, and 1 or 0 for whether to make a snapshot.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { loadPyodide } from "pyodide";
import { startForSnapshot } from "./snapshot.mjs";

const [scratch, cache, snapshot] = process.argv.slice(2);

const loadedIn = (python) => python.runPython("import sys; set(sys.modules)").toJs();

async function startAsWidgetsDo() {
  const started = await startForSnapshot(join(scratch, "python.zip"));
  // A module takes twice the bytes here that it takes in a zip, so only the packer's are imported.
  started.python.runPython("import whatfits.lab.worker, whatfits.lab.packer.widget");
  return started;
}

/** `grade` starts a Python for each student, so its snapshot has done an exercise's imports too. */
async function makeGradingSnapshot() {
  const { python, takeSnapshot } = await startAsWidgetsDo();
  const library = python.runPython("import sys; next(p for p in sys.path if p.endswith('.zip'))");
  python.FS.writeFile(library, readFileSync(join(scratch, "python-whole.zip")));
  python.runPython("import importlib; importlib.invalidate_caches()");
  python.runPython(
    "import whatfits_remove_stand_ins, whatfits.lab.exercise.learner, whatfits.shop",
  );
  writeFileSync(join(scratch, "python.memory.grading"), takeSnapshot());
}

/** Each of the widgets' zips gets the modules that they import and the snapshot does not hold. */
async function makeSnapshot(steps) {
  const { python, takeSnapshot } = await startAsWidgetsDo();
  python.runPython("from whatfits.lab.worker import environment");
  for (const name of steps.first_templates())
    python.runPython(`environment.get_template("${name}")`);
  writeFileSync(join(scratch, "python.memory"), takeSnapshot());
  const inSnapshot = loadedIn(python);
  for (const [zip, onlyPacker] of Object.entries({
    "python.zip.packer": true,
    "python.zip": false,
  })) {
    for (const name of steps.modules_for_widgets(onlyPacker)) python.runPython(`import ${name}`);
    const added = [...loadedIn(python)].filter((name) => !inSnapshot.has(name));
    steps.write_part(zip, added, onlyPacker);
  }
}

try {
  // Without columns, the bytecode is a tenth smaller. A learner's own code still gets them.
  const compiler = await loadPyodide({ env: { PYTHONHASHSEED: "0", PYTHONNODEBUGRANGES: "1" } });
  compiler.mountNodeFS("/scratch", scratch);
  compiler.mountNodeFS("/cache", cache);
  compiler.runPython(readFileSync(new URL("bytecode.py", import.meta.url), "utf8"));
  const steps = compiler.pyimport("__main__");
  steps.write_whole_library();
  steps.write_widgets_library(snapshot === "1");
  if (snapshot === "1") {
    await makeGradingSnapshot();
    await makeSnapshot(steps);
  }
} catch (error) {
  // Left uncaught, Node would print a megabyte of Pyodide's minified source first.
  console.error(error.message);
  process.exit(1);
}
