// One worker's share of the graphs of model/graphs.py, and what its layers remember.
import type * as Onnx from "onnxruntime-web/wasm";
import type { Embedded, Listing, Pass, Scores } from "./messages.ts";
import { Table } from "./table.ts";

interface Layer {
  session: Onnx.InferenceSession;
  keys: Table;
  values: Table;
}

type Outputs<Name extends string> = Record<Name, Onnx.TypedTensor<"float32">>;

/** A token sees itself and those before it on its own branch. */
function maskOf({ first, parents }: Pass): Float32Array {
  const mask = new Float32Array((parents.length - first) * parents.length).fill(-Infinity);
  for (let row = first; row < parents.length; row++) {
    const start = (row - first) * parents.length;
    for (let seen = row; seen >= 0; seen = parents[seen] ?? -1) mask[start + seen] = 0;
  }
  return mask;
}

function highestAt(values: Float32Array): number {
  let best = 0;
  for (let n = 1; n < values.length; n++) if ((values[n] ?? 0) > (values[best] ?? 0)) best = n;
  return best;
}

export class Graphs {
  readonly #ends = new Map<number, Onnx.InferenceSession>();
  readonly #layers = new Map<number, Layer>();

  constructor(
    private readonly onnx: typeof Onnx,
    private readonly listing: Listing,
  ) {}

  /** `number` counts the listing's graphs: the parts of the ends, and then the layers in order. */
  async add(graph: ArrayBuffer, number: number): Promise<void> {
    const session = await this.onnx.InferenceSession.create(graph, { logSeverityLevel: 3 });
    const width = this.listing.groups * this.listing.head_size;
    const layer = number - this.listing.ends;
    if (layer < 0) this.#ends.set(number, session);
    else this.#layers.set(layer, { session, keys: new Table(width), values: new Table(width) });
  }

  async embed(part: number, tokens: number[], positions: number[]): Promise<Embedded> {
    const { embedded, cos, sin } = await this.#atTheEnds(part, tokens, positions);
    return { hidden: embedded.data, cos: cos.data, sin: sin.data };
  }

  /** Takes a pass through `length` layers from `first`, overwriting their keys and values for its rows. */
  async run(pass: Pass, first: number, length: number): Promise<Float32Array> {
    const { Tensor } = this.onnx;
    const { width, groups, head_size } = this.listing;
    const count = pass.parents.length - pass.first;
    const shared = {
      cos: new Tensor(pass.cos, [count, 1, head_size]),
      sin: new Tensor(pass.sin, [count, 1, head_size]),
      mask: new Tensor(maskOf(pass), [count, pass.parents.length]),
    };
    const past = (table: Table) =>
      new Tensor(table.rows(0, pass.first), [pass.first, groups, head_size]);
    let hidden = new Tensor(pass.hidden, [count, width]);
    for (const [layer, { session, keys, values }] of this.#layers) {
      if (layer < first || layer >= first + length) continue;
      const inputs = { ...shared, hidden, past_keys: past(keys), past_values: past(values) };
      const outputs = (await session.run(inputs)) as Outputs<"next" | "keys" | "values">;
      keys.write(pass.first, outputs.keys.data);
      values.write(pass.first, outputs.values.data);
      hidden = outputs.next;
    }
    return hidden.data;
  }

  /** What one part of the vocabulary makes of each row of `hidden`. */
  async score(part: number, hidden: Float32Array, isWhole: boolean): Promise<Scores[]> {
    const { data, dims } = (await this.#atTheEnds(part, [], [], hidden)).scores;
    const [rows = 0, size = 0] = dims;
    return Array.from({ length: rows }, (_, row) => {
      const logits = data.subarray(row * size, (row + 1) * size);
      const best = highestAt(logits);
      const scores = { size, best, highest: logits[best] ?? NaN };
      return isWhole ? { ...scores, logits } : scores;
    });
  }

  async #atTheEnds(
    part: number,
    tokens: number[],
    positions: number[],
    hidden: Float32Array = new Float32Array(),
  ) {
    const { Tensor } = this.onnx;
    const { width } = this.listing;
    const outputs = await this.#ends.get(part)?.run({
      tokens: new Tensor(Int32Array.from(tokens)),
      positions: new Tensor(Float32Array.from(positions)),
      hidden: new Tensor(hidden, [hidden.length / width, width]),
    });
    return outputs as Outputs<"embedded" | "cos" | "sin" | "scores">;
  }
}
