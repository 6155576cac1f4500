/** Mirrors Tokenizer in lab/shared/counting.py. */
export interface Tokenizer {
  count(text: string): number;
  lengths(text: string): number[];
}

type Encode = (text: string, options: { disallowedSpecial: Set<string> }) => number[];

export function adapt(encode: Encode, ranks: readonly (string | readonly number[])[]): Tokenizer {
  // A learner's "<|endoftext|>" is ordinary text.
  const tokens = (text: string) => encode(text, { disallowedSpecial: new Set() });
  const utf8 = new TextEncoder();
  return {
    count: (text) => tokens(text).length,
    lengths: (text) =>
      tokens(text).map((token) => {
        const piece = ranks[token] ?? [];
        return (typeof piece === "string" ? utf8.encode(piece) : piece).length;
      }),
  };
}
