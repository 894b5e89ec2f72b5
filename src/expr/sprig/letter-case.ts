import { defineFunction } from '../function.ts';
import { toLower, toUpper, toValidText } from '../go/strings.ts';
import { joinInLowerCase, toPascalCase } from './identifiers.ts';

// Title case is upper case, except for four Latin digraphs and for Georgian, which has none.
function toTitle(rune: string): string {
  const digraph = 'ǄǅǆǇǈǉǊǋǌǱǲǳ'.indexOf(rune);
  if (digraph >= 0) return 'ǅǈǋǲ'.charAt(Math.floor(digraph / 3));
  return /[\u10d0-\u10ff]/.test(rune) ? rune : toUpper(rune);
}

const STARTS_WORD = /(?<!\P{White_Space})\P{White_Space}/gu;

export const letterCaseFunctions = [
  defineFunction({
    name: 'upper',
    params: ['text: string'],
    returns: 'string',
    summary: 'Converts to upper case.',
    example: ["sprig.upper('eu-west')", 'EU-WEST'],
    run: toUpper,
  }),
  defineFunction({
    name: 'lower',
    params: ['text: string'],
    returns: 'string',
    summary: 'Converts to lower case.',
    example: ["sprig.lower('JIRA-42')", 'jira-42'],
    run: toLower,
  }),
  defineFunction({
    name: 'title',
    params: ['text: string'],
    returns: 'string',
    summary: 'Capitalises each letter that starts the text or follows a space or punctuation other than `_`.',
    example: ["sprig.title('nightly dry-run')", 'Nightly Dry-Run'],
    run: (text) => toValidText(text).replace(/(?<=^|[^\w\P{ASCII}]|\p{White_Space})./gu, toTitle),
  }),
  defineFunction({
    name: 'untitle',
    params: ['text: string'],
    returns: 'string',
    summary: 'Lowers the first letter of each word.',
    example: ["sprig.untitle('Nightly Build')", 'nightly build'],
    run: (text) => toValidText(text).replace(STARTS_WORD, toLower),
  }),
  defineFunction({
    name: 'swapcase',
    params: ['text: string'],
    returns: 'string',
    summary: 'Turns upper case to lower and lower to upper.',
    example: ["sprig.swapcase('gRPC')", 'Grpc'],
    run: (text) =>
      toValidText(text).replace(/([\p{Lu}\p{Lt}])|(?<!\P{White_Space})(\p{Ll})|\p{Ll}/gu, (rune, upper, first) => {
        if (upper) return toLower(rune);
        return first ? toTitle(rune) : toUpper(rune);
      }),
  }),
  defineFunction({
    name: 'initials',
    params: ['text: string'],
    returns: 'string',
    summary: 'The first character of each word.',
    example: ["sprig.initials('Site Reliability Engineering')", 'SRE'],
    run: (text) => text.match(STARTS_WORD)?.join('') ?? '',
  }),
  defineFunction({
    name: 'snakecase',
    params: ['text: string'],
    returns: 'string',
    summary: 'Lower-case words joined by `_`.',
    example: ["sprig.snakecase('maxHTTPRetries')", 'max_http_retries'],
    run: (text) => joinInLowerCase(text, '_'),
  }),
  defineFunction({
    name: 'kebabcase',
    params: ['text: string'],
    returns: 'string',
    summary: 'Lower-case words joined by `-`.',
    example: ["sprig.kebabcase('BuildImage')", 'build-image'],
    run: (text) => joinInLowerCase(text, '-'),
  }),
  defineFunction({
    name: 'camelcase',
    params: ['text: string'],
    returns: 'string',
    summary: 'Joins words and capitalises each, the first one too.',
    example: ["sprig.camelcase('build_image')", 'BuildImage'],
    run: toPascalCase,
  }),
];
