const MOST_CANDIDATES = 2000;
const LONGEST_WORD = 100;

/** The candidate that `word` is most likely a slip for, if any is near enough. */
export function closest(word: string, candidates: Iterable<string>): string | undefined {
  if (word.length > LONGEST_WORD) return undefined;
  let best: string | undefined;
  let bestDistance = Math.min(3, Math.max(1, Math.floor(word.length / 3))) + 1;
  let seen = 0;
  for (const candidate of candidates) {
    if (++seen > MOST_CANDIDATES) break;
    if (Math.abs(candidate.length - word.length) >= bestDistance) continue;
    const distance = editDistance(word.toLowerCase(), candidate.toLowerCase());
    if (distance < bestDistance) [best, bestDistance] = [candidate, distance];
  }
  return best;
}

export const didYouMean = (guess: string | undefined): string | undefined =>
  guess === undefined ? undefined : `did you mean ${guess}?`;

/** Swapping two neighbours counts as one edit. */
function editDistance(a: string, b: string): number {
  let twoBack: number[] = [];
  let previous = Array.from({ length: b.length + 1 }, (_, column) => column);
  const cost = (row: number[], column: number) => row[column] ?? Infinity;
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    for (let j = 1; j <= b.length; j++) {
      const kept = cost(previous, j - 1) + (a[i - 1] === b[j - 1] ? 0 : 1);
      const swapped = a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1] ? cost(twoBack, j - 2) + 1 : Infinity;
      row.push(Math.min(kept, swapped, cost(previous, j) + 1, cost(row, j - 1) + 1));
    }
    [twoBack, previous] = [previous, row];
  }
  return cost(previous, b.length);
}
