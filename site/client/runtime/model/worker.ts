// The model's side of the sandbox.
import { Tokenizer } from "@huggingface/tokenizers";
import type * as Onnx from "onnxruntime-web/wasm";
import { importScript, take, takeInflated } from "../inside/files.ts";
import { serve } from "../inside/serve.ts";
import { answering } from "./answering.ts";
import { Embedder } from "./embedding.ts";
import type { Ask, Listing, Request, Step, Texts } from "./messages.ts";
import { Network } from "./network.ts";

const STEP_MS = 120;
let network: Network | Embedder;
let tokenizer: Tokenizer | undefined;
let work: ReturnType<typeof answering> | undefined;

async function boot(listing: Listing): Promise<void> {
  const onnx = await importScript<typeof Onnx>("onnxruntime.mjs");
  onnx.env.wasm.wasmBinary = await takeInflated("onnxruntime.wasm");
  onnx.env.wasm.numThreads = 1; // More would need a SharedArrayBuffer, and so special headers.
  network = listing.groups ? new Network(onnx, listing) : new Embedder(onnx, listing.width);
}

async function load(name: string): Promise<void> {
  const bytes = await take(name);
  if (tokenizer) await network.add(bytes);
  else tokenizer = new Tokenizer(JSON.parse(new TextDecoder().decode(bytes)), {});
}

function begin(tokenizer: Tokenizer, ask: Ask | Texts): typeof work {
  if (network instanceof Embedder) return network.embed(tokenizer, ask as Texts);
  return answering(network, tokenizer, ask as Ask);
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
  if (request.type === "begin") work = tokenizer && begin(tokenizer, request.ask);
  return step();
});
