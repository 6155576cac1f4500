// A worker's side of the model. It holds some of the files, and the page says what to do with them.
import { Tokenizer } from "@huggingface/tokenizers";
import type * as Onnx from "onnxruntime-web/wasm";
import { importScript, take, takeInflated } from "../inside/files.ts";
import { serve } from "../inside/serve.ts";
import { Embedder } from "./embedding.ts";
import { Graphs } from "./graphs.ts";
import type { Listing, Request } from "./messages.ts";

let graphs: Graphs;
let embedder: Embedder | undefined;
let tokenizer: Tokenizer;

async function boot(listing: Listing): Promise<void> {
  const onnx = await importScript<typeof Onnx>("onnxruntime.mjs");
  onnx.env.wasm.wasmBinary = await takeInflated("onnxruntime.wasm");
  onnx.env.wasm.numThreads = 1; // More would need a SharedArrayBuffer, and so special headers.
  if (listing.groups) graphs = new Graphs(onnx, listing);
  else embedder = new Embedder(onnx, listing.width);
}

async function load(name: string, number: number): Promise<void> {
  const bytes = await take(name);
  if (number === 0) tokenizer = new Tokenizer(JSON.parse(new TextDecoder().decode(bytes)), {});
  else await (embedder ?? graphs).add(bytes, number - 1);
}

function marker(name: string): number {
  const token = tokenizer.token_to_id(name);
  if (token === undefined) throw new Error(`This model's chat template has no ${name}`);
  return token;
}

serve<Request>((request) => {
  switch (request.type) {
    case "boot":
      return boot(request.listing);
    case "load":
      return load(request.name, request.number);
    case "encode":
      return request.texts.map((text) => tokenizer.encode(text).ids);
    case "markers":
      return request.names.map(marker);
    case "decode":
      return tokenizer.decode(request.tokens, { clean_up_tokenization_spaces: false });
    case "embed":
      return graphs.embed(request.part, request.tokens, request.positions);
    case "layers":
      return graphs.run(request.pass, request.first, request.length);
    case "score":
      return graphs.score(request.part, request.hidden, request.isWhole);
    case "vector":
      return embedder?.vector(request.tokens);
  }
});
