import { ExpressionError, type Span } from '../errors.ts';
import { tryParseTime } from '../go/time-parse.ts';
import { unixSeconds } from '../go/time.ts';
import { LOCAL } from '../go/zone.ts';

export type Scalar = string | number | boolean;

/** A value, or else an operator or a parenthesis. */
export interface Token extends Span {
  readonly text: string;
  readonly value?: Scalar;
}

const SYMBOLS = new Set('== != > >= < <= =~ !~ && || + - * / % ** & | ^ >> << ? : ?? ! ~ ( ) , in'.split(' '));

// A backslash keeps the next character, whatever it is. Either quote ends a string. Symbols that touch are one token.
const BLANK = /\p{White_Space}*/uy;
const NUMBER = /0x[\da-fA-F]+|[\d.]+/y;
const WORD = /\p{L}(?:[\p{L}\p{Nd}_.]|\\[^])*/uy;
const SYMBOL = /[(),]|[^\p{L}\p{Nd}\p{White_Space}()[\]'"]+|[^]/uy;

const DATE_LAYOUTS = [
  '2006-01-02',
  '2006-01-02T15:04:05Z07:00',
  '2006-01-02 15:04',
  '2006-01-02 15:04:05',
  '2006-01-02 15:04:05-07:00',
  '2006-01-02T15Z0700',
  '2006-01-02T15:04Z0700',
  '2006-01-02T15:04:05Z0700',
  'Mon Jan _2 15:04:05 2006',
  'Mon Jan _2 15:04:05 MST 2006',
  'Mon Jan 02 15:04:05 -0700 2006',
  '3:04PM',
];

export const QUOTE_HINT = `put text in quotes, as in "'{{…}}' == 'my-value'"`;

const unescape = (text: string) => text.replace(/\\([^])/g, '$1');

function matchAt(pattern: RegExp, source: string, at: number): string | undefined {
  pattern.lastIndex = at;
  return pattern.exec(source)?.[0];
}

export function tokenize(source: string): Token[] {
  const tokens: Token[] = [];
  const skipBlanks = (at: number) => at + (matchAt(BLANK, source, at)?.length ?? 0);
  for (let start = skipBlanks(0); start < source.length;) {
    const token = scan(source, start);
    tokens.push(token);
    start = skipBlanks(token.end);
  }
  return tokens;
}

function scan(source: string, start: number): Token {
  if (`'"[`.includes(source.charAt(start))) return scanQuoted(source, start);
  const number = matchAt(NUMBER, source, start);
  const word = matchAt(WORD, source, start);
  const text = number ?? word ?? matchAt(SYMBOL, source, start) ?? '';
  const span = { start, end: start + text.length };
  if (number !== undefined) {
    if (!Number.isFinite(Number(text)))
      throw new ExpressionError(span, `${text.slice(0, 40)} is not a number`, QUOTE_HINT);
    return { ...span, text, value: Number(text) };
  }
  if (SYMBOLS.has(text) || text === 'IN') return { ...span, text: text.toLowerCase() };
  if (word === undefined)
    throw new ExpressionError(span, `"${text.slice(0, 40)}" is not an operator`, symbolHint(text));
  if (text.includes('.')) throw new ExpressionError(span, 'a word with a dot must be quoted', QUOTE_HINT);
  return { ...span, text, value: text === 'true' || text === 'false' ? text === 'true' : unescape(text) };
}

function symbolHint(text: string): string {
  if (text.includes('{{')) return 'a tag was left unresolved';
  if (text === '=' || text === '===') return 'compare with ==';
  const split = [1, 2].find((length) => SYMBOLS.has(text.slice(0, length)) && /^[-!~]$/.test(text.slice(length)));
  return split === undefined
    ? QUOTE_HINT
    : `put a space between operators: ${text.slice(0, split)} ${text.slice(split)}`;
}

function scanQuoted(source: string, start: number): Token {
  const closers = source[start] === '[' ? ']' : `'"`;
  let at = start + 1;
  while (at < source.length && !closers.includes(source.charAt(at))) at += source[at] === '\\' ? 2 : 1;
  if (at >= source.length) {
    const hint =
      closers === ']' ? 'add ]' : 'either quote ends a string, whichever opened it; write \\ before a quote inside one';
    throw new ExpressionError({ start, end: start + 1 }, `this ${source[start]} is never closed`, hint);
  }
  const content = unescape(source.slice(start + 1, at));
  const value = closers === ']' ? content : (secondsOf(content) ?? content);
  return { start, end: at + 1, text: source.slice(start, at + 1), value };
}

/** A quoted date stands for its Unix time. */
function secondsOf(text: string): number | undefined {
  if (!/^\d{4}-|\d:\d/.test(text)) return undefined;
  for (const layout of DATE_LAYOUTS) {
    const time = tryParseTime(layout, text, LOCAL);
    if (time !== undefined) return Number(unixSeconds(time));
  }
  return undefined;
}
