// Python's side of the sandbox.
import type { Tokenizer } from "../../tokenizers/adapt.ts";
import { importScript } from "../inside/files.ts";
import { serve } from "../inside/serve.ts";
import type { Request } from "./messages.ts";
import { startPyodide } from "./pyodide.ts";

/** lab/worker.py, or worker.py or learner.py in lab/exercise/. */
let python: {
  handle(message: string, sendPartial: (partial: string) => void): string;
  add_tokenizer(name: string, tokenizer: Tokenizer): void;
};

serve<Request>(async (request, sendPartial) => {
  if (request.type === "call") return python.handle(request.message, sendPartial);
  if (request.type === "tokenizer") {
    const script = await importScript<{ default: Tokenizer }>(`${request.name}.js`);
    python.add_tokenizer(request.name, script.default);
  } else {
    const pyodide = await startPyodide(request);
    if (request.prelude) pyodide.pyimport(request.prelude);
    python = pyodide.pyimport(request.module);
  }
});
