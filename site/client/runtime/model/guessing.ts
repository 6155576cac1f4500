// Guesses what the model will write next. An agent mostly copies from its prompt, and the model
// checks several tokens in little more time than it takes to write one.

const LONGEST_MATCH = 8;
const MOST_GUESSED = 15;
/** A guess that is less likely than this to be written costs more time than it saves. */
const LEAST_CHANCE = 0.3;

/**
 * Each place where the last tokens stood before votes for the token that followed there. The more
 * of them match, the more votes it has. One vote stands for a token that nobody has thought of.
 */
function vote(tokens: number[]): { token: number; chance: number } {
  const votes = new Map<number, number>();
  let [winner, most, total] = [-1, 0, 1];
  for (const [place, token] of tokens.entries()) {
    const longest = Math.min(place, LONGEST_MATCH);
    let length = 0;
    while (length < longest && tokens[place - 1 - length] === tokens.at(-1 - length)) length++;
    if (!length) continue;
    const sum = (votes.get(token) ?? 0) + length ** 2;
    votes.set(token, sum);
    total += length ** 2;
    if (sum >= most) [winner, most] = [token, sum];
  }
  return { token: winner, chance: most / total };
}

/** The tokens that will probably follow `tokens`, up to the marker that would end the answer. */
export function guess(tokens: number[], end: number): number[] {
  const guessed: number[] = [];
  for (let chanceOfAll = 1; guessed.length < MOST_GUESSED; ) {
    const { token, chance } = vote([...tokens, ...guessed]);
    chanceOfAll *= chance;
    if (chanceOfAll < LEAST_CHANCE || token === end) break;
    guessed.push(token);
  }
  return guessed;
}
