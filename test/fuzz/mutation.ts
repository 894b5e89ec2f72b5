// Inputs that are almost right, since those reach further into a parser than random ones do.
import fc from 'fast-check';

/** FUZZ=n tries n times as many cases. */
const EFFORT = Number(process.env.FUZZ ?? 1);
export const cases = (count: number) => ({ numRuns: Math.ceil(count * EFFORT) });
export const PATIENCE_MS = 120_000 * Math.max(1, EFFORT);

export const ODD_TEXTS = [
  '__proto__ constructor toString length 0 -1 1.5 08 1e999 NaN 99999999999999999999'.split(' '),
  '% %00 * . .. / \\ " \' $& {{ $( é İ 🚢'.split(' '),
  ['', ' ', '\t', '\n', '\r', '\0', '\x1b[2J', '\u202e', '\u2028', '\ud800'],
].flat();

export const tokensOf = (text: string): string[] => text.match(/\w+|[^]/gu) ?? [];

/** Cuts, overwrites, inserts and repeats a few stretches of one of the samples. */
function edited<T>(samples: readonly (readonly T[])[], piece: fc.Arbitrary<T>): fc.Arbitrary<T[]> {
  const edit = fc.record({
    at: fc.noBias(fc.nat()),
    cut: fc.constantFrom(0, 0, 1, 1, 1, 2, 5, Infinity),
    put: fc.array(piece, { maxLength: 2 }),
    times: fc.constantFrom(1, 1, 1, 1, 1, 2, 40),
  });
  return fc
    .tuple(fc.nat(samples.length - 1), fc.array(edit, { maxLength: 3 }))
    .map(([sample, edits]) =>
      edits.reduce(
        (pieces, { at, cut, put, times }) =>
          pieces.toSpliced(at % (pieces.length + 1), cut, ...Array<T[]>(times).fill(put).flat()),
        [...samples[sample]],
      ),
    );
}

export function mutatedText(samples: readonly string[]): fc.Arbitrary<string> {
  const own = fc.constantFrom(...new Set(samples.flatMap(tokensOf)));
  const token = fc.oneof(own, own, fc.constantFrom(...ODD_TEXTS));
  return edited(samples.map(tokensOf), token).map((tokens) => tokens.join(''));
}

export function mutatedBytes(samples: readonly Buffer[]): fc.Arbitrary<Buffer> {
  const byte = fc.oneof(fc.nat(255), fc.constantFrom(0, 10, 126, 127, 255, ...Buffer.from('"[],-19')));
  const lists = samples.map((sample) => [...sample]);
  return edited(lists, byte).map((bytes) => Buffer.from(bytes));
}
