import { ExpressionError, type Span } from '../errors.ts';
import { MAX_NODES, MAX_SOURCE_LENGTH } from '../limits.ts';

export interface Token extends Span {
  /** A keyword is an operator made of letters. */
  readonly kind: 'word' | 'keyword' | 'symbol' | 'pointer' | 'number' | 'string' | 'bytes' | 'end';
  readonly text: string;
}

const KEYWORDS = new Set('not in or and matches contains startsWith endsWith let if else'.split(' '));
const MOST_TOKENS = 4 * MAX_NODES;

const BLANK = /\p{White_Space}+|\/\/[^\n]*/uy;
const WORD = /[\p{L}\p{Nd}_$]+/uy;
const SYMBOL = /\?[.?]?|\|\|?|::?|\.\.?|[&!=*<>][&=*]?|[()[\]{},;%+\-^/]/y;
const NUMBER = new RegExp(
  '0[xX][\\da-fA-F_]*|0[oO][0-7_]*|0[bB][01_]*|(?:\\d[\\d_]*(?:\\.(?!\\.)[\\d_]*)?|\\.\\d[\\d_]*)(?:[eE][+-]?[\\d_]*)?',
  'y',
);

export const CUT_OFF_HINT = "a tag ends at the first }}, even inside a string or a map: write '}' + '}', or } }";

/** The last token is of kind `end`. */
export function tokenize(source: string): Token[] {
  if (source.length > MAX_SOURCE_LENGTH) {
    throw new ExpressionError({ start: 0, end: 1 }, 'the expression is longer than 1,000,000 characters');
  }
  const tokens: Token[] = [];
  for (let start = skipBlanks(source, 0); start < source.length;) {
    const [kind, end] = scan(source, start);
    if (tokens.push({ kind, start, end, text: source.slice(start, end) }) > MOST_TOKENS) throw tooLarge({ start, end });
    start = skipBlanks(source, end);
  }
  const end = tokens.at(-1)?.end ?? 0;
  tokens.push({ kind: 'end', start: end, end, text: '' });
  return tokens;
}

export const tooLarge = (span: Span): ExpressionError =>
  new ExpressionError(span, 'the expression has more than 10,000 parts', 'pass large data in a parameter, as JSON');

function matchEnd(pattern: RegExp, source: string, at: number): number | undefined {
  pattern.lastIndex = at;
  return pattern.test(source) ? pattern.lastIndex : undefined;
}

function skipBlanks(source: string, from: number): number {
  let at = from;
  for (;;) {
    if (source.startsWith('/*', at)) {
      const close = source.indexOf('*/', at + 2);
      if (close < 0) throw new ExpressionError({ start: at, end: at + 2 }, 'the comment is never closed', 'add */');
      at = close + 2;
    } else {
      const end = matchEnd(BLANK, source, at);
      if (end === undefined) return at;
      at = end;
    }
  }
}

const isQuote = (character: string | undefined) => character === '"' || character === "'";

function scan(source: string, start: number): [Token['kind'], end: number] {
  const first = source.charAt(start);
  if (isQuote(first) || first === '`') return ['string', stringEnd(source, start)];
  if ('bB'.includes(first) && isQuote(source[start + 1])) return ['bytes', stringEnd(source, start + 1)];
  if (first === '#') return ['pointer', matchEnd(WORD, source, start + 1) ?? start + 1];
  const number = matchEnd(NUMBER, source, start);
  if (number !== undefined) {
    const end = matchEnd(WORD, source, number);
    if (end === undefined) return ['number', number];
    throw new ExpressionError({ start, end }, `${source.slice(start, end)} is not a number`, 'put text in quotes');
  }
  const word = matchEnd(WORD, source, start);
  if (word !== undefined) return [KEYWORDS.has(source.slice(start, word)) ? 'keyword' : 'word', word];
  const symbol = matchEnd(SYMBOL, source, start);
  if (symbol !== undefined) return ['symbol', symbol];
  throw strayCharacter(source, start);
}

function stringEnd(source: string, start: number): number {
  const quote = source.charAt(start);
  const raw = quote === '`';
  let at = start + 1;
  for (; at < source.length && (raw || source[at] !== '\n'); at++) {
    if (raw ? source.startsWith('``', at) : source[at] === '\\') at++;
    else if (source[at] === quote) return at + 1;
  }
  const hint = at < source.length ? 'write \\n, or use backticks for several lines' : `add ${quote}; ${CUT_OFF_HINT}`;
  throw new ExpressionError({ start, end: start + 1 }, 'the string is never closed', hint);
}

function strayCharacter(source: string, start: number): ExpressionError {
  const character = String.fromCodePoint(source.codePointAt(start) ?? 0);
  let hint: string | undefined;
  if ('“”‘’'.includes(character)) hint = `use straight quotes: ' or "`;
  if (character === '~') hint = "to test a regular expression, write text matches 'pattern'";
  if (character === '\\') hint = 'a backslash belongs only inside a string';
  return new ExpressionError({ start, end: start + character.length }, `unexpected ${JSON.stringify(character)}`, hint);
}
