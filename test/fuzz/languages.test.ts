import { runInNewContext } from 'node:vm';
import fc from 'fast-check';
import { describe, test } from 'vitest';
import { LANGUAGES, type Language } from './languages.ts';
import { cases, mutatedText, PATIENCE_MS, tokensOf } from './mutation.ts';

/** A guard against a hang. Any of these texts is read in a fraction of a second. */
const HANG_MS = 20_000;

async function tryToRead({ read, fault }: Language, text: string) {
  try {
    await read(text);
  } catch (error) {
    if (!fault || !(error instanceof fault)) throw error;
  }
}

/** Only a script's timeout can break into a regular expression. */
const withoutHanging = (language: Language, text: string) =>
  runInNewContext('read()', { read: () => tryToRead(language, text) }, { timeout: HANG_MS });

describe.each(Object.entries(LANGUAGES))('%s', { timeout: PATIENCE_MS }, (_, language) => {
  test('the samples are valid', async () => {
    for (const sample of language.samples) await language.read(sample);
  });

  test('any text gives a value or a refusal', () =>
    fc.assert(
      fc.asyncProperty(mutatedText(language.samples), (text) => tryToRead(language, text)),
      cases(300),
    ));

  test('a long run of anything neither hangs nor overflows the stack', () => {
    const pumped = fc
      .tuple(fc.constantFrom(...language.samples), fc.noBias(fc.nat()), fc.integer({ min: 1, max: 3 }), fc.boolean())
      .map(([sample, at, width, isCutOff]) => {
        const tokens = tokensOf(sample);
        const [start, end] = [at % tokens.length, (at % tokens.length) + width];
        const pieces = [tokens.slice(0, start), tokens.slice(start, end), isCutOff ? [] : tokens.slice(end)];
        return pieces.map((piece) => piece.join(''));
      });
    const property = fc.asyncProperty(pumped, ([before, run, after]) =>
      withoutHanging(language, before + run.repeat(100_000 / run.length) + after),
    );
    return fc.assert(property, { ...cases(3), endOnFailure: true });
  });
});

const MANY = 400_000;

test.each([
  ['cron', 'blanks between fields', `*${' '.repeat(MANY)}* * * *`],
  ['cron', 'an interval past any date', '@every 9000000000000000h'],
  ['CEL', 'blanks before a fault', `'a'${' '.repeat(99_000)}\x01`],
  ['regular expressions', 'classes that never close', '[[:'.repeat(MANY)],
  ['jq', 'a string that never closes', '\\"'.repeat(MANY)],
  ["kubectl's JSONPath", 'blanks in a filter', `{.items[?(@${' '.repeat(MANY)}.n)]}`],
  ["kubectl's JSONPath", 'ranges within ranges', '{range .}'.repeat(20_000) + '{end}'.repeat(20_000)],
  ["kubectl's JSONPath", 'as many of them as fit', '{range .}'.repeat(700) + '{end}'.repeat(700)],
  ["kubectl's flags", 'many words', 'a '.repeat(MANY)],
  ['JSON', 'a string that never closes', `{"a": "${'\\"'.repeat(MANY)}`],
  ['quantities', 'an exponent that a runtime would be given', '12e31'],
  ['quantities', 'no times infinity', '0e999'],
])('%s: %s', (language, _, text) => withoutHanging(LANGUAGES[language], text));
