// Scores an ask's choices and writes its answer, as model/native.py does on the host.
import type { Answer, Ask, Step, Texts, Worker } from "./messages.ts";
import type { Network } from "./network.ts";

/** Yields nothing wherever it can pause, and a step wherever there is news. */
export type Work = AsyncGenerator<Step | undefined, Step>;
export type Guess = (tokens: number[], end: number) => number[];

async function encoded(tokenizer: Worker, { pieces, choices, end }: Ask) {
  const texts = pieces.filter((_, n) => n % 2);
  const names = [end, ...pieces.filter((_, n) => n % 2 === 0)];
  const [[endToken = -1, ...markers], tokens] = await Promise.all([
    tokenizer.send<number[]>({ type: "markers", names }),
    tokenizer.send<number[][]>({ type: "encode", texts: [...texts, ...choices] }),
  ]);
  const prompt = markers.flatMap((marker, n) => [marker, ...(tokens[n] ?? [])]);
  return { prompt, choices: tokens.slice(texts.length), end: endToken };
}

/** `endings` has, for each choice, the row that comes before each of its tokens. */
async function probabilities(network: Network, choices: number[][], endings: number[][]) {
  const rows = [...new Set(endings.flat())];
  const chances = rows.length ? await network.chances(rows) : [];
  const after = (row = -1, token: number) => chances[rows.indexOf(row)]?.(token) ?? NaN;
  return choices.map((tokens, n) =>
    tokens.reduce((all, token, place) => all * after(endings[n]?.[place], token), 1),
  );
}

/**
 * Reads `guessed` after `tokens`, and gives what the model writes there: the guesses for as long
 * as they are its own likeliest tokens, and then one more. So a guess changes only the time taken.
 */
async function* checked(network: Network, tokens: number[], guessed: number[]) {
  const path = [...tokens, ...guessed];
  network.keepPrefixOf(path);
  const [rows = []] = yield* network.read([path]);
  const own = await network.likeliest(rows.slice(tokens.length - 1));
  return own.slice(0, own.findIndex((token, n) => token !== guessed[n]) + 1);
}

export async function* answering(
  network: Network,
  tokenizer: Worker,
  guess: Guess,
  ask: Ask,
): Work {
  const began = performance.now();
  const { prompt, choices, end } = await encoded(tokenizer, ask);
  if (prompt.length > ask.mostRead) return { done: true, too_long: prompt.length };

  // The first guess is read with the prompt. Where there are choices, it is the first of them.
  let guessed = ask.mostWritten ? (choices[0] ?? guess(prompt, end)) : [];
  const branches = [guessed, ...choices.map((tokens) => tokens.slice(0, -1))];
  const reused = network.keepPrefixOf(prompt);
  const [, ...paths] = yield* network.read(branches.map((tokens) => [...prompt, ...tokens]));
  const seconds = (performance.now() - began) / 1000;
  const endings = paths.map((rows) => rows.slice(prompt.length - 1));
  const chances = await probabilities(network, choices, endings);
  let answer: Answer = {
    probabilities: Object.fromEntries(chances.map((chance, n) => [ask.choices[n], chance])),
    text: ask.mostWritten ? "" : null,
    is_cut: false,
    tokens: prompt.length,
    reused,
    seconds,
  };

  let written: number[] = [];
  while (written.length < ask.mostWritten) {
    const more = yield* checked(network, [...prompt, ...written], guessed);
    const ending = more.indexOf(end);
    written = [...written, ...(ending < 0 ? more : more.slice(0, ending))].slice(
      0,
      ask.mostWritten,
    );
    const text = written.length
      ? await tokenizer.send<string>({ type: "decode", tokens: written })
      : "";
    answer = { ...answer, text, is_cut: written.length === ask.mostWritten };
    if (ending >= 0 || answer.is_cut) break;
    yield { done: false, answer };
    guessed = guess([...prompt, ...written], end);
  }
  // Lucky guesses past the end would otherwise count as reused by the next prompt.
  network.keepPrefixOf([...prompt, ...written]);
  return { done: true, answer };
}

/** A vector for each text, from a worker that holds an embedding model. */
export async function* embedding(worker: Worker, { texts, mostRead }: Texts): Work {
  const vectors: Record<string, number[]> = {};
  for (const [key, text] of Object.entries(texts)) {
    const [all = []] = await worker.send<number[][]>({ type: "encode", texts: [text] });
    const tokens = [...all.slice(0, -1).slice(0, mostRead - 1), ...all.slice(-1)];
    vectors[key] = await worker.send({ type: "vector", tokens });
    yield;
  }
  return { done: true, vectors };
}
