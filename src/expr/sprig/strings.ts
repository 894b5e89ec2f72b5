import { ValueError } from '../errors.ts';
import { defineFunction } from '../function.ts';
import { byteLength, isSpace, replace, repeat, runes, sliceBytes, trimChars, trimSpace } from '../go/strings.ts';
import { withAliases } from './aliases.ts';

export const stringFunctions = [
  defineFunction({
    name: 'trim',
    params: ['text: string'],
    returns: 'string',
    summary: 'Removes white space from both ends.',
    example: ["sprig.trim('  main ')", 'main'],
    run: trimSpace,
  }),
  ...withAliases(
    defineFunction({
      name: 'trimAll',
      params: ['characters: string', 'text: string'],
      returns: 'string',
      summary: 'Removes any of the characters from both ends.',
      example: ["sprig.trimAll('/', '/data/in/')", 'data/in'],
      subjectLast: true,
      run: (characters, text) => trimChars(text, characters),
    }),
    'trimall',
  ),
  defineFunction({
    name: 'trimPrefix',
    params: ['prefix: string', 'text: string'],
    returns: 'string',
    summary: 'Removes the prefix once, if it is there.',
    example: ["sprig.trimPrefix('refs/heads/', 'refs/heads/main')", 'main'],
    subjectLast: true,
    run: (prefix, text) => (text.startsWith(prefix) ? text.slice(prefix.length) : text),
  }),
  defineFunction({
    name: 'trimSuffix',
    params: ['suffix: string', 'text: string'],
    returns: 'string',
    summary: 'Removes the suffix once, if it is there.',
    example: ["sprig.trimSuffix('.csv', 'sales.csv')", 'sales'],
    subjectLast: true,
    run: (suffix, text) => (text.endsWith(suffix) ? text.slice(0, text.length - suffix.length) : text),
  }),
  defineFunction({
    name: 'nospace',
    params: ['text: string'],
    returns: 'string',
    summary: 'Removes all white space.',
    example: ["sprig.nospace('1 000 000')", '1000000'],
    run: (text) =>
      runes(text)
        .filter((rune) => !isSpace(rune))
        .join(''),
  }),
  defineFunction({
    name: 'trunc',
    params: ['length: int', 'text: string'],
    returns: 'string',
    summary: 'Keeps the first so many bytes, or the last if the length is negative.',
    example: ["sprig.trunc(7, '9fceb02d0ae5')", '9fceb02'],
    subjectLast: true,
    run(length, text) {
      const size = byteLength(text);
      if (length >= size || -length >= size) return text;
      return length < 0 ? sliceBytes(text, size + Number(length)) : sliceBytes(text, 0, Number(length));
    },
  }),
  defineFunction({
    name: 'substr',
    params: ['start: int', 'end: int', 'text: string'],
    returns: 'string',
    summary: 'The bytes from `start` up to `end`. A negative bound stands for that end of the text.',
    example: ["sprig.substr(5, 7, '2030-11-05')", '11'],
    subjectLast: true,
    run(start, end, text) {
      const size = byteLength(text);
      const from = Math.max(0, Number(start));
      const to = start >= 0 && (end < 0 || end > size) ? size : Number(end);
      if (from > to || to > size) throw new ValueError(`${start} to ${end} is out of range for ${size} bytes`);
      return sliceBytes(text, from, to);
    },
  }),
  defineFunction({
    name: 'repeat',
    params: ['count: int', 'text: string'],
    returns: 'string',
    summary: 'The text, so many times over.',
    example: ["sprig.repeat(3, '../')", '../../../'],
    subjectLast: true,
    run: (count, text) => repeat(text, count),
  }),
  defineFunction({
    name: 'replace',
    params: ['old: string', 'new: string', 'text: string'],
    returns: 'string',
    summary: 'Replaces every occurrence.',
    example: ["sprig.replace('/', '-', 'fix/login/form')", 'fix-login-form'],
    subjectLast: true,
    run: (old, replacement, text) => replace(text, old, replacement),
  }),
  defineFunction({
    name: 'contains',
    params: ['part: string', 'text: string'],
    returns: 'bool',
    summary: 'Whether the part occurs in the text.',
    example: ["sprig.contains('rc', 'v2-rc1')", 'true'],
    subjectLast: true,
    run: (part, text) => text.includes(part),
  }),
  defineFunction({
    name: 'hasPrefix',
    params: ['prefix: string', 'text: string'],
    returns: 'bool',
    summary: 'Whether the text starts with the prefix.',
    example: ["sprig.hasPrefix('release/', 'release/2.0')", 'true'],
    subjectLast: true,
    run: (prefix, text) => text.startsWith(prefix),
  }),
  defineFunction({
    name: 'hasSuffix',
    params: ['suffix: string', 'text: string'],
    returns: 'bool',
    summary: 'Whether the text ends with the suffix.',
    example: ["sprig.hasSuffix('.gz', 'logs.tar')", 'false'],
    subjectLast: true,
    run: (suffix, text) => text.endsWith(suffix),
  }),
  defineFunction({
    name: 'plural',
    params: ['one: string', 'many: string', 'count: int'],
    returns: 'string',
    summary: 'Picks the first word if the count is 1, else the second.',
    example: ["sprig.plural('retry', 'retries', 3)", 'retries'],
    subjectLast: true,
    run: (one, many, count) => (count === 1n ? one : many),
  }),
  defineFunction({
    name: 'hello',
    params: [],
    returns: 'string',
    summary: 'A fixed greeting.',
    example: ['sprig.hello()', 'Hello!'],
    run: () => 'Hello!',
  }),
];
