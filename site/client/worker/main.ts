// The worker's loop: one request in, one answer out, in order.
import type { Answer, Delivery, Request } from "../protocol.ts";
import { receive } from "./files.ts";
import { startPyodide } from "./pyodide.ts";

let handle: (message: string) => string;

async function perform(request: Request): Promise<string> {
  if (request.type === "call") return handle(request.message);
  const pyodide = await startPyodide();
  handle = pyodide.pyimport(request.module).handle;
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
