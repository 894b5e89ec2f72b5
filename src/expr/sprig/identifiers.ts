// Where the words of an identifier begin and end, for snake, kebab and camel case.
import { toLower, toUpper } from '../go/strings.ts';
import { spendSteps } from '../limits.ts';

// Per character. The budget then runs out before the stack of the regex engine does.
const COST = 20;

const GAP = String.raw`\-_\p{White_Space}`;
const HAN = String.raw`\u3400-\u4d85\u4e00-\u9fcc\u{20000}-\u{2b81d}`;
const SMALL = String.raw`[^\P{L}\p{Lu}${HAN}]`;

const WORD_PATTERNS = {
  gap: `[${GAP}]+`,
  punctuation: String.raw`\p{P}+`,
  // The last capital of `HTTPServer` starts the next word.
  capitalised: String.raw`\p{Lu}+(?=\p{Lu}${SMALL})|\p{Lu}{2,}|\p{Lu}${SMALL}*`,
  small: `${SMALL}+`,
  number: String.raw`\p{N}+`,
  other: String.raw`(?:[^${GAP}\p{P}\p{L}\p{N}]|[${HAN}])+`,
};

type Kind = keyof typeof WORD_PATTERNS;

const KINDS = Object.keys(WORD_PATTERNS) as Kind[];

// Built on first use, since Unicode classes are slow to compile.
let wordPattern: RegExp | undefined;

function wordsOf(text: string): { kind: Kind | undefined; text: string }[] {
  wordPattern ??= new RegExp(KINDS.map((kind) => `(${WORD_PATTERNS[kind]})`).join('|'), 'gu');
  return Array.from(text.matchAll(wordPattern), (match) => ({
    kind: KINDS.find((_, index) => match[index + 1] !== undefined),
    text: match[0],
  }));
}

const separates = (kind: Kind | undefined) => kind === undefined || kind === 'gap' || kind === 'punctuation';

/** A number belongs to the small letters after it (`http_2xx`), else to the word before (`md5_sum`). */
export function joinInLowerCase(text: string, separator: string): string {
  spendSteps(COST * text.length);
  const words = wordsOf(text);
  let afterNumber = false;
  return words
    .map(({ kind, text: word }, index) => {
      afterNumber &&= kind === 'small' || kind === 'number';
      const startsWord = kind === 'number' ? words[index + 1]?.kind === 'small' : !separates(kind);
      const lead = startsWord && !afterNumber && !separates(words[index - 1]?.kind) ? separator : '';
      afterNumber ||= kind === 'number';
      if (kind === 'gap') return separator.repeat(word.length);
      return lead + (kind === 'capitalised' ? toLower(word) : word);
    })
    .join('');
}

/** Drops one gap character before each word but the first. A word's leading run of capitals keeps only its first. */
export function toPascalCase(text: string): string {
  spendSteps(COST * text.length);
  let words = 0;
  return text.replace(
    new RegExp(String.raw`([${GAP}]?)(?:(\p{Lu})(\p{Lu}*)|([^${GAP}]))([^${GAP}]*)`, 'gu'),
    (_, gap: string, capital: string = '', capitals: string = '', other: string = '', rest: string) =>
      (words++ === 0 ? gap : '') + capital + toLower(capitals) + toUpper(other) + rest,
  );
}
