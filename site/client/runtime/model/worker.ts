// The model's side of the sandbox.
import { Tokenizer } from "@huggingface/tokenizers";
import type * as Onnx from "onnxruntime-web/wasm";
import { importScript, take, takeInflated } from "../inside/files.ts";
import { serve } from "../inside/serve.ts";
import { answering } from "./answering.ts";
import type { Listing, Request, Step } from "./messages.ts";
import { Network } from "./network.ts";

const STEP_MS = 120;
let network: Network;
let tokenizer: Tokenizer | undefined;
let work: ReturnType<typeof answering> | undefined;

async function boot(listing: Listing): Promise<void> {
  const onnx = await importScript<typeof Onnx>("onnxruntime.mjs");
  onnx.env.wasm.wasmBinary = await takeInflated("onnxruntime.wasm");
  onnx.env.wasm.numThreads = 1; // More would need a SharedArrayBuffer, and so special headers.
  network = new Network(onnx, listing);
}

async function load(name: string): Promise<void> {
  const bytes = await take(name);
  if (tokenizer) await network.add(bytes);
  else tokenizer = new Tokenizer(JSON.parse(new TextDecoder().decode(bytes)), {});
}

async function step(): Promise<Step> {
  for (const until = performance.now() + STEP_MS; performance.now() < until; ) {
    const news = (await work?.next())?.value;
    if (news) return news;
  }
  return { done: false };
}

serve<Request>((request) => {
  if (request.type === "boot") return boot(request.listing);
  if (request.type === "load") return load(request.name);
  if (request.type === "begin") work = tokenizer && answering(network, tokenizer, request.ask);
  return step();
});
