// Gives a text the mean of its tokens' vectors, as model/searcher.py does on the host.
import type * as Onnx from "onnxruntime-web/wasm";

export class Embedder {
  #session: Onnx.InferenceSession | undefined;

  constructor(
    private readonly onnx: typeof Onnx,
    private readonly width: number,
  ) {}

  async add(graph: ArrayBuffer): Promise<void> {
    this.#session = await this.onnx.InferenceSession.create(graph, { logSeverityLevel: 3 });
  }

  async vector(tokens: number[]): Promise<number[]> {
    const row = (value: (token: number) => number) =>
      new this.onnx.Tensor(BigInt64Array.from(tokens.map(value), BigInt), [1, tokens.length]);
    const outputs = await this.#session?.run({
      input_ids: row((token) => token),
      attention_mask: row(() => 1),
      token_type_ids: row(() => 0),
    });
    const hidden = outputs?.last_hidden_state?.data as Float32Array;
    const sum = (column: number) =>
      tokens.reduce((all, _, n) => all + (hidden[n * this.width + column] ?? 0), 0);
    return Array.from({ length: this.width }, (_, column) => sum(column) / tokens.length);
  }
}
