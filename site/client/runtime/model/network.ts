// The model as a whole, whose graphs are shared among workers, and the tokens that it has read.
// Those form a tree: a prompt, and after it a branch for each answer. Each token has a row.
import type { Embedded, Listing, Pass, Scores, Worker } from "./messages.ts";
import { Table } from "./table.ts";

/** Any pass takes as long as this many more tokens would, since it must fetch every weight. */
const COST_OF_A_PASS = 9;
/** The runtime multiplies this many rows at a time. */
const ROWS_AT_ONCE = 4;
/** A step cannot be interrupted, so it is kept to what one worker does with this many tokens. */
const TOKENS_PER_STEP = 128;
/** Attention needs memory for each pair of a new token and an earlier one. */
const MOST_PAIRS = 32 * 4096;

interface Row {
  token: number;
  /** The row of the token before it, or -1. */
  parent: number;
  position: number;
}

/** Which of `workers` holds a graph. The ends are dealt out, and the layers go in runs. */
export function holderOf(graph: number, { ends, files }: Listing, workers: number): number {
  const layers = files.length - 1 - ends;
  return graph < ends ? graph % workers : Math.floor(((graph - ends) * workers) / layers);
}

/** Small passes get every worker going sooner, but each has its cost. This balances the two. */
function passSize(count: number, total: number, workers: number): number {
  const best = Math.sqrt((COST_OF_A_PASS * count) / (workers - 1));
  const size = Math.min(best, TOKENS_PER_STEP / workers, MOST_PAIRS / total);
  const passes = Math.max(1, Math.round(count / size));
  return ROWS_AT_ONCE * Math.ceil(count / passes / ROWS_AT_ONCE);
}

export class Network {
  /** What the last layer made of each row. */
  readonly #hidden: Table;
  #rows: Row[] = [];

  constructor(
    private readonly workers: Worker[],
    private readonly listing: Listing,
  ) {
    this.#hidden = new Table(listing.width);
  }

  /** Forgets all but the start that `prompt` shares with the last one, and gives its length. */
  keepPrefixOf(prompt: number[]): number {
    const differs = this.#rows.findIndex((row, n) => row.token !== prompt[n] || row.position !== n);
    if (differs >= 0) this.#rows.length = differs;
    return this.#rows.length;
  }

  /** Reads what is new in each path, pausing after every step. Gives each path's rows. */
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
    yield* this.#readRest(rows);
    return found;
  }

  /** For each row, the token that is likeliest to come after it. */
  async likeliest(rows: number[]): Promise<number[]> {
    return (await this.#scores(rows, false)).map((parts) => {
      let [token, highest, first] = [0, -Infinity, 0];
      for (const part of parts) {
        if (part.highest > highest) [token, highest] = [first + part.best, part.highest];
        first += part.size;
      }
      return token;
    });
  }

  /** For each row, the probability of any token after it. */
  async chances(rows: number[]): Promise<((token: number) => number)[]> {
    return (await this.#scores(rows, true)).map((parts) => {
      const all = new Float32Array(parts.reduce((sum, { size }) => sum + size, 0));
      let first = 0;
      for (const { logits = [], size } of parts) {
        all.set(logits, first);
        first += size;
      }
      const highest = Math.max(...parts.map((part) => part.highest));
      const total = all.reduce((sum, logit) => sum + Math.exp(logit - highest), 0);
      return (token) => Math.exp((all[token] ?? NaN) - highest) / total;
    });
  }

  /** An assembly line: in each step, every worker takes the pass that the one before it just left. */
  async *#readRest(rows: Row[]): AsyncGenerator<undefined> {
    const size = passSize(rows.length - this.#rows.length, rows.length, this.workers.length);
    let line: (Pass | undefined)[] = [];
    for (let first = this.#rows.length; this.#rows.length < rows.length; first += size) {
      line.unshift(
        first < rows.length ? await this.#embed(rows.slice(0, first + size), first) : undefined,
      );
      line = await Promise.all(
        this.workers.map(async (worker, n) => {
          const pass = line[n];
          return pass && { ...pass, hidden: await worker.send({ type: "layers", pass }) };
        }),
      );
      const finished = line.pop();
      if (finished) {
        this.#hidden.write(finished.first, finished.hidden);
        this.#rows = rows.slice(0, finished.parents.length);
      }
      yield;
    }
  }

  /** The pass of the rows from `first` on. Each token is in one part, and zeros in the others. */
  async #embed(rows: Row[], first: number): Promise<Pass> {
    const tokens = rows.slice(first).map(({ token }) => token);
    const positions = rows.slice(first).map(({ position }) => position);
    const parts = await this.#atTheEnds((worker, part) =>
      worker.send<Embedded>({ type: "embed", part, tokens, positions }),
    );
    const embedded = parts.reduce(({ hidden, cos, sin }, part) => {
      return { hidden: hidden.map((value, n) => value + (part.hidden[n] ?? 0)), cos, sin };
    });
    return { ...embedded, first, parents: rows.map(({ parent }) => parent) };
  }

  /** For each row, the parts of the vocabulary in order. */
  async #scores(rows: number[], isWhole: boolean): Promise<Scores[][]> {
    const { width } = this.listing;
    const hidden = new Float32Array(rows.length * width);
    for (const [n, row] of rows.entries()) hidden.set(this.#hidden.rows(row, row + 1), n * width);
    const parts = await this.#atTheEnds((worker, part) =>
      worker.send<Scores[]>({ type: "score", part, hidden, isWhole }),
    );
    return rows.map((_, n) => parts.flatMap((part) => part[n] ?? []));
  }

  #atTheEnds<Result>(work: (worker: Worker, part: number) => Promise<Result>): Promise<Result[]> {
    const holder = (part: number) =>
      this.workers[holderOf(part, this.listing, this.workers.length)] as Worker;
    return Promise.all(Array.from({ length: this.listing.ends }, (_, n) => work(holder(n), n)));
  }
}
