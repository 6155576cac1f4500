// Guesses what the model will write next. It checks several tokens in the time that it writes one.

/** What followed the latest of the places where the most of the last tokens stood before. */
export function guess(tokens: number[]): number[] {
  const last = tokens.length - 1;
  let [place, longest] = [0, 0];
  for (let end = 0; end < last; end++) {
    let length = 0;
    while (length < 8 && length <= end && tokens[end - length] === tokens[last - length]) length++;
    if (length && length >= longest) [place, longest] = [end + 1, length];
  }
  return longest ? tokens.slice(place, place + (longest > 2 ? 7 : 3)) : [];
}
