// The graphs of model/graphs.py, and what they remember of the tokens that they have read.
// Those form a tree: a prompt, and after it a branch for each answer. All are read in one pass.
import type * as Onnx from "onnxruntime-web/wasm";
import type { Listing } from "./messages.ts";

/** Each pass has a fixed cost, and one that is dropped loses its work. */
const TOKENS_PER_PASS = 144;

interface Row {
  token: number;
  /** The row of the token before it, or -1. */
  parent: number;
  position: number;
}

/** Rows of numbers, with room to grow. */
class Table {
  #data = new Float32Array();

  constructor(private readonly width: number) {}

  rows(first: number, end: number): Float32Array {
    return this.#data.subarray(first * this.width, end * this.width);
  }

  write(row: number, values: Float32Array): void {
    const needed = row * this.width + values.length;
    if (needed > this.#data.length) {
      const larger = new Float32Array(needed + TOKENS_PER_PASS * this.width);
      larger.set(this.#data);
      this.#data = larger;
    }
    this.#data.set(values, row * this.width);
  }
}

type Outputs<Name extends string> = Record<Name, Onnx.TypedTensor<"float32">>;

export class Network {
  readonly #layers: { session: Onnx.InferenceSession; keys: Table; values: Table }[] = [];
  readonly #hidden: Table;
  #ends: Onnx.InferenceSession | undefined;
  #rows: Row[] = [];

  constructor(
    private readonly onnx: typeof Onnx,
    private readonly listing: Listing,
  ) {
    this.#hidden = new Table(listing.width);
  }

  /** The ends first, and then the layers in order. */
  async add(graph: ArrayBuffer): Promise<void> {
    const session = await this.onnx.InferenceSession.create(graph, { logSeverityLevel: 3 });
    const width = this.listing.groups * this.listing.head_size;
    if (this.#ends)
      this.#layers.push({ session, keys: new Table(width), values: new Table(width) });
    else this.#ends = session;
  }

  /** Forgets all but the start that `prompt` shares with the last one, and gives its length. */
  keepPrefixOf(prompt: number[]): number {
    const differs = this.#rows.findIndex((row, n) => row.token !== prompt[n] || row.position !== n);
    if (differs >= 0) this.#rows.length = differs;
    return this.#rows.length;
  }

  /** Reads what is new in each path, pausing after every layer. Gives each path's rows. */
  async *read(paths: number[][]): AsyncGenerator<undefined, number[][]> {
    const rows = [...this.#rows];
    const places = new Map(rows.map(({ parent, token }, n) => [`${parent} ${token}`, n]));
    const found = paths.map((path) => {
      let parent = -1;
      return path.map((token, position) => {
        const key = `${parent} ${token}`;
        parent = places.get(key) ?? rows.push({ token, parent, position }) - 1;
        places.set(key, parent);
        return parent;
      });
    });
    while (this.#rows.length < rows.length) {
      const through = rows.slice(0, this.#rows.length + TOKENS_PER_PASS);
      yield* this.#pass(through);
      this.#rows = through;
    }
    return found;
  }

  /** For each row, the log-probabilities of the token after it. */
  async scores(rows: number[]): Promise<Float32Array[]> {
    const { width } = this.listing;
    const hidden = new Float32Array(rows.length * width);
    for (const [n, row] of rows.entries()) hidden.set(this.#hidden.rows(row, row + 1), n * width);
    const { data } = (await this.#atTheEnds([], hidden)).scores;
    const size = data.length / rows.length;
    return rows.map((_, n) => data.subarray(n * size, (n + 1) * size));
  }

  async #atTheEnds(rows: Row[], hidden: Float32Array) {
    const { Tensor } = this.onnx;
    const { width } = this.listing;
    const outputs = await this.#ends?.run({
      tokens: new Tensor(Int32Array.from(rows, ({ token }) => token)),
      positions: new Tensor(Float32Array.from(rows, ({ position }) => position)),
      hidden: new Tensor(hidden, [hidden.length / width, width]),
    });
    return outputs as Outputs<"embedded" | "cos" | "sin" | "scores">;
  }

  /** A token sees itself and those before it on its own branch. */
  #mask(rows: Row[], known: number): Onnx.Tensor {
    const mask = new Float32Array((rows.length - known) * rows.length).fill(-Infinity);
    for (let row = known; row < rows.length; row++) {
      const start = (row - known) * rows.length;
      for (let seen = row; seen >= 0; seen = rows[seen]?.parent ?? -1) mask[start + seen] = 0;
    }
    return new this.onnx.Tensor(mask, [rows.length - known, rows.length]);
  }

  async *#pass(rows: Row[]): AsyncGenerator<undefined> {
    const known = this.#rows.length;
    const { embedded, cos, sin } = await this.#atTheEnds(rows.slice(known), new Float32Array());
    const shared = { cos, sin, mask: this.#mask(rows, known) };
    const shape = [known, this.listing.groups, this.listing.head_size];
    const past = (table: Table) => new this.onnx.Tensor(table.rows(0, known), shape);
    let hidden = embedded;
    for (const { session, keys, values } of this.#layers) {
      const inputs = { ...shared, hidden, past_keys: past(keys), past_values: past(values) };
      const outputs = (await session.run(inputs)) as Outputs<"next" | "keys" | "values">;
      keys.write(known, outputs.keys.data);
      values.write(known, outputs.values.data);
      hidden = outputs.next;
      yield;
    }
    this.#hidden.write(known, hidden.data);
  }
}
