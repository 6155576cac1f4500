// The model as a whole, whose graphs are shared among workers, and the tokens that it has read.
// Those form a tree: a prompt, and after it a branch for each answer. Each token has a row.
import type { Embedded, Listing, Pass, Scores, Worker } from "./messages.ts";
import { Table } from "./table.ts";

/** Longer passes are hardly quicker for each token, and an edit throws an unfinished one away. */
const MOST_TOKENS = 64;
/** Every pass fetches every weight, so fewer tokens than this are not worth one of their own. */
const LEAST_TOKENS = 4;
/** Attention needs memory for each pair of a new token and an earlier one. */
const MOST_PAIRS = 32 * 4096;

interface Row {
  token: number;
  /** The row of the token before it, or -1. */
  parent: number;
  position: number;
}

/** A pass, and the stage that it must go through next. */
interface Progress {
  pass: Pass;
  next: number;
}

/**
 * How many layers in a row one worker holds, which is a stage. With short stages every worker gets
 * going soon, but each stage costs a message. A step, which cannot be interrupted, is one stage.
 */
function stageLength(workers: number): number {
  return workers > 1 ? 2 : 7;
}

/** Which of `workers` holds a graph. The parts of the ends are dealt out, and so are the stages. */
export function holderOf(graph: number, { ends }: Listing, workers: number): number {
  return (graph < ends ? graph : Math.floor((graph - ends) / stageLength(workers))) % workers;
}

/** Where each pass over the rows from `known` to `total` ends. The passes are of one size. */
function passEnds(known: number, total: number, workers: number): number[] {
  const count = total - known;
  const needed = Math.ceil(count / Math.min(MOST_TOKENS, MOST_PAIRS / total));
  const passes = Math.max(needed, Math.min(workers, Math.floor(count / LEAST_TOKENS)));
  return Array.from({ length: passes }, (_, n) => known + Math.ceil((count * (n + 1)) / passes));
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

  /**
   * The passes follow one another through the stages. More are under way than there are workers, so
   * a worker finds its next one waiting. Each worker answers in order, so none overtakes another.
   */
  async *#readRest(rows: Row[]): AsyncGenerator<undefined> {
    const { workers, listing } = this;
    const length = stageLength(workers.length);
    const stages = Math.ceil((listing.files.length - 1 - listing.ends) / length);
    const ends = passEnds(this.#rows.length, rows.length, workers.length);
    const send = async (pass: Pass, stage: number): Promise<Progress> => {
      const first = stage * length;
      const worker = this.#holder(listing.ends + first);
      pass.hidden = await worker.send({ type: "layers", pass, first, length });
      return { pass, next: stage + 1 };
    };
    // A pass keeps its place under its first row, so the earlier of two that are ready goes on first.
    const underWay = new Map<number, Promise<Progress>>();
    let begun = this.#rows.length;
    while (this.#rows.length < rows.length) {
      for (const end of ends.splice(0, 2 * workers.length - 1 - underWay.size)) {
        const embedding = this.#embed(rows.slice(0, end), begun);
        underWay.set(
          begun,
          embedding.then((pass) => ({ pass, next: 0 })),
        );
        begun = end;
      }
      const { pass, next } = await Promise.race(underWay.values());
      if (next === stages) {
        underWay.delete(pass.first);
        this.#hidden.write(pass.first, pass.hidden);
        this.#rows = rows.slice(0, pass.parents.length);
      }
      yield;
      if (next < stages) underWay.set(pass.first, send(pass, next));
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
    const { ends } = this.listing;
    return Promise.all(Array.from({ length: ends }, (_, part) => work(this.#holder(part), part)));
  }

  #holder(graph: number): Worker {
    return this.workers[holderOf(graph, this.listing, this.workers.length)] as Worker;
  }
}
