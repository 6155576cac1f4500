// A worker's loop: one request at a time, in order.
import type { Answer, Delivery } from "../protocol.ts";
import { receive } from "./files.ts";

type Perform<Request> = (request: Request, sendPartial: (partial: unknown) => void) => unknown;

export function serve<Request extends { type: string }>(perform: Perform<Request>): void {
  globalThis.onmessage = ({ ports: [port] }: MessageEvent) => {
    if (!port) return;
    const send = (answer: Answer) => port.postMessage(answer);
    const answer = async (request: Request) => {
      try {
        send({ result: await perform(request, (partial) => send({ partial })) });
      } catch (error) {
        console.error(error);
        // Of a traceback, the last line is the one that names the error.
        send({ error: String(error).trim().split("\n").at(-1) ?? "" });
      }
    };
    let turn = Promise.resolve();
    port.onmessage = ({ data }: MessageEvent<Request | Delivery>) => {
      if (data.type === "file" && "bytes" in data) receive(data.name, data.bytes);
      else turn = turn.then(() => answer(data as Request));
    };
  };
}
