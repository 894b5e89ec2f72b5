import { defineFunction } from '../function.ts';
import { compileRegex, quoteMeta } from '../go/regex.ts';
import { typedList } from '../value.ts';
import { withFallback, withMust } from './aliases.ts';

export const regexFunctions = [
  ...withFallback<boolean>(false, 'on a bad pattern', (attempt) =>
    defineFunction({
      name: 'regexMatch',
      params: ['pattern: string', 'text: string'],
      returns: 'bool',
      summary: 'Whether the pattern matches anywhere in the text. A bad pattern gives false.',
      example: ["sprig.regexMatch('^v[0-9]+', 'v12.1')", 'true'],
      subjectLast: true,
      run: (pattern, text) => attempt(() => compileRegex(pattern).test(text)),
    }),
  ),
  ...withMust(
    defineFunction({
      name: 'regexFind',
      params: ['pattern: string', 'text: string'],
      returns: 'string',
      summary: 'The first match, or the empty string.',
      example: ["sprig.regexFind('[A-Z]+-[0-9]+', 'fix/OPS-17-dns')", 'OPS-17'],
      subjectLast: true,
      run: (pattern, text) => compileRegex(pattern).find(text) ?? '',
    }),
  ),
  ...withMust(
    defineFunction({
      name: 'regexFindAll',
      params: ['pattern: string', 'text: string', 'limit: int'],
      returns: 'string[]',
      summary: 'The matches, up to a limit; -1 for all.',
      example: ["sprig.regexFindAll('[0-9]+', '1920x1080', -1)", '["1920","1080"]'],
      subjectAt: 1,
      run: (pattern, text, limit) => typedList('string', compileRegex(pattern).findAll(text, Number(limit))),
    }),
  ),
  ...withMust(
    defineFunction({
      name: 'regexReplaceAll',
      params: ['pattern: string', 'text: string', 'replacement: string'],
      returns: 'string',
      summary: 'Replaces every match. `${1}` and `${name}` stand for groups; `$1x` would name the group "1x".',
      example: ["sprig.regexReplaceAll('([0-9]+)Gi', '8Gi', '${1}g')", '8g'],
      subjectAt: 1,
      run: (pattern, text, replacement) => compileRegex(pattern).replaceAll(text, replacement),
    }),
  ),
  ...withMust(
    defineFunction({
      name: 'regexReplaceAllLiteral',
      params: ['pattern: string', 'text: string', 'replacement: string'],
      returns: 'string',
      summary: 'Replaces every match with plain text, in which `$` means nothing.',
      example: ["sprig.regexReplaceAllLiteral('^~', '~/bin', '$HOME')", '$HOME/bin'],
      subjectAt: 1,
      run: (pattern, text, replacement) => compileRegex(pattern).replaceAllLiteral(text, replacement),
    }),
  ),
  ...withMust(
    defineFunction({
      name: 'regexSplit',
      params: ['pattern: string', 'text: string', 'limit: int'],
      returns: 'string[]',
      summary: 'Splits at the matches into at most so many parts; -1 for all.',
      example: ["sprig.regexSplit(' +', 'go  vet', -1)", '["go","vet"]'],
      subjectAt: 1,
      run: (pattern, text, limit) => typedList('string', compileRegex(pattern).split(text, Number(limit))),
    }),
  ),
  defineFunction({
    name: 'regexQuoteMeta',
    params: ['text: string'],
    returns: 'string',
    summary: 'A pattern that matches exactly this text.',
    example: ["sprig.regexQuoteMeta('v1.2+')", String.raw`v1\.2\+`],
    run: quoteMeta,
  }),
];
