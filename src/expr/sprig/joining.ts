import { defineFunction } from '../function.ts';
import { formatValue } from '../go/format.ts';
import { compareStrings, mend, quote, split } from '../go/strings.ts';
import { checkTextLength } from '../limits.ts';
import { itemsOf, StringDict, typedList, type Value } from '../value.ts';
import { toText, toTexts } from './cast.ts';

export function joinTexts(texts: string[], separator: string): string {
  checkTextLength(texts.reduce((sum, text) => sum + separator.length + text.length, -separator.length));
  return mend(texts.join(separator));
}

const spaced = (values: Value[], write: (value: Value) => string) =>
  joinTexts(values.filter((value) => value !== null).map(write), ' ');

const numbered = (parts: string[]) => new StringDict(parts.map((part, index) => [`_${index}`, part]));

export const joiningFunctions = [
  defineFunction({
    name: 'cat',
    params: ['...values: any'],
    returns: 'string',
    summary: 'Joins the values with spaces, leaving out nil.',
    example: ["sprig.cat('shard', 2, 'of', 8)", 'shard 2 of 8'],
    run: (values) => spaced(values, formatValue),
  }),
  defineFunction({
    name: 'quote',
    params: ['...values: any'],
    returns: 'string',
    summary: "Like `cat`, with each value in double quotes and escaped as in Go. That is not the shell's quoting.",
    example: [`sprig.quote('say "hi"', 2)`, String.raw`"say \"hi\"" "2"`],
    run: (values) => spaced(values, (value) => quote(toText(value))),
  }),
  defineFunction({
    name: 'squote',
    params: ['...values: any'],
    returns: 'string',
    summary: 'Like `cat`, with each value in single quotes. Nothing is escaped.',
    example: ["sprig.squote('a b', 2)", "'a b' '2'"],
    run: (values) => spaced(values, (value) => `'${formatValue(value)}'`),
  }),
  defineFunction({
    name: 'join',
    params: ['separator: string', 'list: any'],
    returns: 'string',
    summary: 'Joins the items, whatever their types, leaving out nil.',
    example: ["sprig.join('.', [1, 28, 'x'])", '1.28.x'],
    subjectLast: true,
    run: (separator, list) => joinTexts(toTexts(list), separator),
  }),
  defineFunction({
    name: 'splitList',
    params: ['separator: string', 'text: string'],
    returns: 'string[]',
    summary: 'Splits into a list.',
    example: ["sprig.splitList(',', 'amd64,arm64')", '["amd64","arm64"]'],
    subjectLast: true,
    run: (separator, text) => typedList('string', split(text, separator)),
  }),
  defineFunction({
    name: 'split',
    params: ['separator: string', 'text: string'],
    returns: 'map',
    summary: 'Splits into a map with the keys `_0`, `_1` and so on.',
    example: ["sprig.split(':', 'alpine:3.20')._1", '3.20'],
    subjectLast: true,
    run: (separator, text) => numbered(split(text, separator)),
  }),
  defineFunction({
    name: 'splitn',
    params: ['separator: string', 'count: int', 'text: string'],
    returns: 'map',
    summary: 'Like `split`, into at most so many parts.',
    example: ["sprig.splitn('=', 2, 'ARGS=-x=1')._1", '-x=1'],
    subjectLast: true,
    run: (separator, count, text) => numbered(split(text, separator, Number(count))),
  }),
  defineFunction({
    name: 'sortAlpha',
    params: ['list: any'],
    returns: 'string[]',
    summary: 'The items as strings, sorted by their bytes.',
    example: ["sprig.sortAlpha(['b', 'a', 3])", '["3","a","b"]'],
    run: (list) => typedList('string', itemsOf(list) ? toTexts(list).sort(compareStrings) : [toText(list)]),
  }),
];
