// Runs the steps of bytecode.py inside Pyodide. Arguments: a scratch folder and a cache folder.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { loadPyodide } from "pyodide";

const [scratch, cache] = process.argv.slice(2);
try {
  const compiler = await loadPyodide({ env: { PYTHONHASHSEED: "0" } });
  compiler.mountNodeFS("/scratch", scratch);
  compiler.mountNodeFS("/cache", cache);
  compiler.runPython(readFileSync(new URL("bytecode.py", import.meta.url), "utf8"));
  compiler.runPython("compile_everything()");

  const trial = await loadPyodide({ stdLibURL: join(scratch, "trial.zip") });
  const needed = compiler.runPython("', '.join(NEEDED)");
  trial.runPython(`import sys, dataclass_code, ${needed}`);
  const found = trial.runPython("repr([list(sys.modules), list(dataclass_code.COMPILED)])");
  compiler.runPython(`prune(*${found})`);
} catch (error) {
  // Left uncaught, Node would print a megabyte of Pyodide's minified source first.
  console.error(error.message);
  process.exit(1);
}
