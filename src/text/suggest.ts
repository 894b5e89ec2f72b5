const MOST_LISTED = 8;
const MOST_COMPARED = 2000;
// Thousands of slips among thousands of names would take minutes, and nobody reads that far. So each search may
// compare a few names, and all the searches of one turn of the event loop share an allowance for the rest.
const ALWAYS_COMPARED = MOST_LISTED + 1;
const SHARED_COMPARISONS = 100_000;
let shared = 0;

function* affordable(candidates: Iterable<string>): Generator<string> {
  let count = 0;
  for (const candidate of candidates) {
    if (++count > ALWAYS_COMPARED) {
      if (count > MOST_COMPARED || shared >= SHARED_COMPARISONS) return;
      if (shared++ === 0) setImmediate(() => (shared = 0));
    }
    yield candidate;
  }
}

/** The candidate that `name` is most likely a slip for. */
export function nearest(name: string, candidates: Iterable<string>): string | undefined {
  return nearestOf(name, affordable(candidates));
}

function nearestOf(name: string, candidates: Iterable<string>): string | undefined {
  const wanted = name.toLowerCase();
  let best: string | undefined;
  let least = Math.min(3, Math.floor(name.length / 3)) + 1;
  for (const candidate of candidates) {
    if (Math.abs(candidate.length - name.length) > least || candidate.length > 256) continue;
    const distance = editDistance(wanted, candidate.toLowerCase(), least);
    if (distance < least || (distance === least && best !== undefined && candidate < best)) {
      [best, least] = [candidate, distance];
    }
  }
  return best;
}

/** `did you mean "x"?`, or else what there is to choose from. */
export function didYouMean(name: string, candidates: Iterable<string>): string | undefined {
  const all = [...affordable(candidates)];
  const near = nearestOf(name, all);
  if (near !== undefined) return `did you mean "${near}"?`;
  if (all.length === 0 || all.length > MOST_LISTED) return undefined;
  const quoted = [...new Set(all)].sort().map((candidate) => `"${candidate}"`);
  return quoted.length === 1 ? `the only one is ${quoted.join()}` : `choose from ${quoted.join(', ')}`;
}

/** Insertions, deletions, changes and swaps of neighbours each cost one. Any distance over `most` is infinite. */
function editDistance(a: string, b: string, most: number, i = 0, j = 0): number {
  for (; i < a.length && a[i] === b[j]; j++) i++;
  const restOfA = a.length - i;
  const restOfB = b.length - j;
  if (Math.abs(restOfA - restOfB) > most) return Infinity;
  if (restOfA === 0 || restOfB === 0) return restOfA + restOfB;
  if (most === 0) return Infinity;
  const isSwap = a[i] === b[j + 1] && a[i + 1] === b[j];
  const changed = editDistance(a, b, most - 1, i + 1, j + 1);
  const deleted = editDistance(a, b, most - 1, i + 1, j);
  const inserted = editDistance(a, b, most - 1, i, j + 1);
  return 1 + Math.min(changed, deleted, inserted, isSwap ? editDistance(a, b, most - 1, i + 2, j + 2) : Infinity);
}
