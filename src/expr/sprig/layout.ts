import { ValueError } from '../errors.ts';
import { defineFunction } from '../function.ts';
import { byteLength, fromBytes, repeat, replace, sliceBytes, toBytes } from '../go/strings.ts';
import { joinTexts } from './joining.ts';

function indent(width: bigint, text: string): string {
  if (width < 0) throw new ValueError(`cannot indent by ${width} spaces`);
  const margin = repeat(' ', width);
  return margin + replace(text, '\n', `\n${margin}`);
}

/** At most `width` bytes that show the one at `offset`, with dots for what is left out. */
function abbreviate(text: string, offset: number, width: number): string {
  const size = byteLength(text);
  if (size <= width) return text;
  const lastWindow = size - (width - 3);
  const start = Math.min(offset, lastWindow);
  if (start <= 4) return `${sliceBytes(text, 0, width - 3)}...`;
  return start === lastWindow ? `...${sliceBytes(text, start)}` : `...${sliceBytes(text, start, start + width - 6)}...`;
}

const SPACE = 0x20;

function wrapLines(text: string, width: number, breakWords: boolean): string[] {
  const bytes = toBytes(text);
  const lines: string[] = [];
  let start = 0;
  while (bytes.length - start > width) {
    if (bytes[start] === SPACE) {
      start++;
      continue;
    }
    const lastSpace = bytes.subarray(start, start + width + 1).lastIndexOf(SPACE);
    const end = lastSpace >= 0 ? start + lastSpace : breakWords ? start + width : bytes.indexOf(SPACE, start);
    if (end < 0) break;
    lines.push(fromBytes(bytes.subarray(start, end)));
    start = bytes[end] === SPACE ? end + 1 : end;
  }
  return [...lines, fromBytes(bytes.subarray(start))];
}

export const layoutFunctions = [
  defineFunction({
    name: 'indent',
    params: ['width: int', 'text: string'],
    returns: 'string',
    summary: 'Puts so many spaces before every line.',
    example: [String.raw`sprig.indent(2, 'a: 1\nb: 2')`, '  a: 1\n  b: 2'],
    subjectLast: true,
    run: indent,
  }),
  defineFunction({
    name: 'nindent',
    params: ['width: int', 'text: string'],
    returns: 'string',
    summary: 'Like `indent`, after a line break.',
    example: ["'limits:' + sprig.nindent(2, 'cpu: 1')", 'limits:\n  cpu: 1'],
    subjectLast: true,
    run: (width, text) => `\n${indent(width, text)}`,
  }),
  defineFunction({
    name: 'wrap',
    params: ['width: int', 'text: string'],
    returns: 'string',
    summary: 'Breaks lines at spaces to fit a width in bytes. A longer word stays whole.',
    example: ["sprig.wrap(9, 'all tests passed')", 'all tests\npassed'],
    subjectLast: true,
    run: (width, text) => wrapLines(text, Math.max(1, Number(width)), false).join('\n'),
  }),
  defineFunction({
    name: 'wrapWith',
    params: ['width: int', 'lineBreak: string', 'text: string'],
    returns: 'string',
    summary: 'Like `wrap` with a line break of your choice, and it breaks long words too.',
    example: ["sprig.wrapWith(2, ':', 'a1b2c3')", 'a1:b2:c3'],
    subjectLast: true,
    run: (width, lineBreak, text) => joinTexts(wrapLines(text, Math.max(1, Number(width)), true), lineBreak || '\n'),
  }),
  defineFunction({
    name: 'abbrev',
    params: ['width: int', 'text: string'],
    returns: 'string',
    summary: 'Shortens to a width in bytes, ending in `...`. A width below 4 changes nothing.',
    example: ["sprig.abbrev(10, 'Fix the flaky test')", 'Fix the...'],
    subjectLast: true,
    run: (width, text) => (width < 4 ? text : abbreviate(text, 0, Number(width))),
  }),
  defineFunction({
    name: 'abbrevboth',
    params: ['offset: int', 'width: int', 'text: string'],
    returns: 'string',
    summary: 'Like `abbrev`, but an offset above 4 also cuts off the start. Then the width must be at least 7.',
    example: ["sprig.abbrevboth(8, 11, 'Fix the flaky test again')", '...flaky...'],
    subjectLast: true,
    run: (offset, width, text) =>
      width < (offset > 0 ? 7 : 4) ? text : abbreviate(text, Number(offset), Number(width)),
  }),
];
