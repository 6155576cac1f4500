// The worker's loop: one request in, one answer out, in order.
import type { Answer, Delivery, Request } from "../protocol.ts";
import type { Tokenizer } from "../tokenizers/adapt.ts";
import { importScript, receive } from "./files.ts";
import { startPyodide } from "./pyodide.ts";

/** lab/worker.py or lab/exercise/worker.py. */
let python: {
  handle(message: string): string;
  add_tokenizer(name: string, tokenizer: Tokenizer): void;
};

async function perform(request: Request): Promise<string> {
  if (request.type === "call") return python.handle(request.message);
  if (request.type === "tokenizer") {
    const script = await importScript<{ default: Tokenizer }>(`${request.name}.js`);
    python.add_tokenizer(request.name, script.default);
  } else {
    python = (await startPyodide(request)).pyimport(request.module);
  }
  return "";
}

async function answer(request: Request): Promise<Answer> {
  try {
    return { result: await perform(request) };
  } catch (error) {
    console.error(error);
    // The last line of a Python traceback is the one that names the error.
    return { error: String(error).trim().split("\n").at(-1) ?? "" };
  }
}

globalThis.onmessage = ({ ports: [port] }: MessageEvent) => {
  if (!port) return;
  let turn = Promise.resolve();
  port.onmessage = ({ data }: MessageEvent<Request | Delivery>) => {
    if (data.type === "file") receive(data.name, data.bytes);
    else turn = turn.then(async () => port.postMessage(await answer(data)));
  };
};
