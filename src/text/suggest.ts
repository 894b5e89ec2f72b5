const MOST_LISTED = 8;
const MOST_COMPARED = 2000;

/** The candidate that `name` is most likely a slip for. */
export function nearest(name: string, candidates: Iterable<string>): string | undefined {
  const wanted = name.toLowerCase();
  let best: string | undefined;
  let least = Math.min(3, Math.floor(name.length / 3)) + 1;
  let compared = 0;
  for (const candidate of candidates) {
    if (++compared > MOST_COMPARED) break;
    if (Math.abs(candidate.length - name.length) > least || candidate.length > 256) continue;
    const distance = editDistance(wanted, candidate.toLowerCase());
    if (distance < least || (distance === least && best !== undefined && candidate < best)) {
      [best, least] = [candidate, distance];
    }
  }
  return best;
}

/** `did you mean "x"?`, or else what there is to choose from. */
export function didYouMean(name: string, candidates: Iterable<string>): string | undefined {
  const all: string[] = [];
  for (const candidate of candidates) if (all.push(candidate) >= MOST_COMPARED) break;
  const near = nearest(name, all);
  if (near !== undefined) return `did you mean "${near}"?`;
  if (all.length === 0 || all.length > MOST_LISTED) return undefined;
  const quoted = [...new Set(all)].sort().map((candidate) => `"${candidate}"`);
  return quoted.length === 1 ? `the only one is ${quoted.join()}` : `choose from ${quoted.join(', ')}`;
}

/** Insertions, deletions, changes and swaps of neighbours each cost one. */
function editDistance(a: string, b: string): number {
  let older: number[] = [];
  let previous = Array.from({ length: b.length + 1 }, (_, index) => index);
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    for (let j = 1; j <= b.length; j++) {
      const swapped = a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1];
      row[j] = Math.min(
        (previous[j] ?? Infinity) + 1,
        (row[j - 1] ?? Infinity) + 1,
        (previous[j - 1] ?? Infinity) + Number(a[i - 1] !== b[j - 1]),
        swapped ? (older[j - 2] ?? Infinity) + 1 : Infinity,
      );
    }
    [older, previous] = [previous, row];
  }
  return previous[b.length] ?? 0;
}
