// Scores an ask's choices and writes its answer, as model/native.py does on the host.
import type { Tokenizer } from "@huggingface/tokenizers";
import type { Answer, Ask, Step } from "./messages.ts";
import type { Network } from "./network.ts";

function likeliest(scores: Float32Array = new Float32Array()): number {
  return scores.indexOf(scores.reduce((most, score) => Math.max(most, score), -Infinity));
}

/** Yields nothing wherever it can pause, and a step wherever there is news. */
export async function* answering(
  network: Network,
  tokenizer: Tokenizer,
  ask: Ask,
): AsyncGenerator<Step | undefined, Step> {
  const began = performance.now();
  const encode = (text: string): number[] => tokenizer.encode(text).ids;
  const marker = (name: string): number => tokenizer.token_to_id(name) ?? 0;
  const prompt = ask.pieces.flatMap((piece, n) => (n % 2 ? encode(piece) : marker(piece)));
  if (prompt.length > ask.mostRead) return { done: true, too_long: prompt.length };

  const reused = network.keepPrefixOf(prompt);
  const choices = ask.choices.map(encode);
  // Scoring needs no last token. But the model often writes a choice, and then that saves a pass.
  const end = ask.mostWritten ? undefined : -1;
  const paths = [prompt, ...choices.map((tokens) => [...prompt, ...tokens.slice(0, end)])];
  const endings = (yield* network.read(paths)).map((rows) => rows.slice(prompt.length - 1));
  const seconds = (performance.now() - began) / 1000;
  const rows = [...new Set(endings.flat())];
  const scores = new Map((await network.scores(rows)).map((each, n) => [rows[n], each]));
  const probability = (tokens: number[], at: number[] = []) =>
    Math.exp(tokens.reduce((sum, token, n) => sum + (scores.get(at[n])?.[token] ?? NaN), 0));
  const answer: Answer = {
    probabilities: Object.fromEntries(
      choices.map((tokens, n) => [ask.choices[n], probability(tokens, endings[n + 1])]),
    ),
    text: ask.mostWritten ? "" : null,
    is_cut: false,
    tokens: prompt.length,
    reused,
    seconds,
  };

  const written: number[] = [];
  while (written.length < ask.mostWritten) {
    const row = (yield* network.read([[...prompt, ...written]]))[0]?.at(-1) ?? 0;
    const token = likeliest(scores.get(row) ?? (await network.scores([row]))[0]);
    if (token === marker(ask.end)) break;
    answer.is_cut = written.push(token) === ask.mostWritten;
    answer.text = tokenizer.decode(written, { clean_up_tokenization_spaces: false });
    yield { done: false, answer };
  }
  return { done: true, answer };
}
