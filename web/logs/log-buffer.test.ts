import fc from 'fast-check';
import { expect, test } from 'vitest';
import { paint } from './ansi.ts';
import { LogBuffer, patternFor, piecesOf } from './log-buffer.ts';

const RED = { color: 'var(--ansi-1)' };
const painted = (line, search = '') => piecesOf(paint(line), patternFor(search));
const add = (buffer, text, label = 'step') => buffer.add({ label, container: 'main', at: 0, text });

test.each([
  [
    'a\x1b[31mb\x1b[0mc',
    [
      ['a', {}],
      ['b', RED],
      ['c', {}],
    ],
  ],
  [
    '\x1b[1;91mx\x1b[22my\x1b[mz',
    [
      ['x', { ...RED, bold: true }],
      ['y', RED],
      ['z', {}],
    ],
  ],
  ['\x1b[38;5;196;4mx', [['x', { color: 'rgb(255 0 0)', underline: true }]]],
  ['\x1b[48;5;232mx', [['x', { background: 'rgb(8 8 8)' }]]],
  [
    '\x1b[38;2;1;2;3mx\x1b[39my',
    [
      ['x', { color: 'rgb(1 2 3)' }],
      ['y', {}],
    ],
  ],
  ['\x1b[38:2::1:2:3mx', [['x', { color: 'rgb(1 2 3)' }]]],
  ['\x1b[58;5;1mx', [['x', {}]]],
  ['\x1b[2K\x1b[?25l\x1b(Bx\x07', [['x', {}]]],
  ['\x1b]8;;https://example.com\x1b\\link\x1b]8;;\x07', [['link', {}]]],
  ['10%\r\x1b[31m50%\r100%\r', [['100%', RED]]],
  ['cut\x1b[3', [['cut', {}]]],
  ['<b>\tbold</b>', [['<b>\tbold</b>', {}]]],
])('%j is painted', (line, expected) => {
  expect(painted(line).map(({ text, pen }) => [text, pen])).toEqual(expected);
});

test('no escape reaches the text, and the pieces add up to it', () => {
  const part = fc.constantFrom('\x1b', '[', ']', '31', ';', ':', 'm', '38', '5', '\r', '\x07', 'a', 'A', '\\');
  fc.assert(
    fc.property(fc.string({ unit: part, maxLength: 30, size: 'max' }), (line) => {
      const { text } = paint(line);
      expect(text.split('').filter((character) => character < ' ')).toEqual([]);
      expect(
        painted(line, 'a')
          .map((piece) => piece.text)
          .join(''),
      ).toBe(text);
    }),
  );
});

test('a search is literal, ignores case, and finds text across colours', () => {
  const marked = (line, search) => painted(line, search).flatMap(({ text, isMatch }) => (isMatch ? text : []));
  expect(marked('an \x1b[31mER\x1b[0mror, error', 'Error')).toEqual(['ER', 'ror', 'error']);
  expect(marked('a.*( abc', '.*(')).toEqual(['.*(']);
});

test('a colour carries to the next line of its own step only', () => {
  const buffer = new LogBuffer();
  add(buffer, '\x1b[31mone\n');
  add(buffer, 'other\n', 'beside');
  add(buffer, 'two\n\n');
  expect(buffer.lines.map((line) => piecesOf(line, undefined)[0]?.pen)).toEqual([RED, {}, RED, undefined]);
});

test.each([
  [{ lines: 100, characters: 1e9, perLine: 50 }, 100],
  [{ lines: 1e9, characters: 2000, perLine: 50 }, 20],
])('the buffer keeps the newest lines within %j', (limits, most) => {
  const buffer = new LogBuffer(limits);
  for (let index = 1; index <= 1000; index++) {
    add(buffer, `${String(index).padEnd(100)}\n`);
    expect(buffer.lines.length).toBeLessThanOrEqual(most);
  }
  expect(buffer.lines.length).toBeGreaterThan(most * 0.8);
  expect(buffer.lines.at(-1)).toMatchObject({ number: 1000, text: `${'1000'.padEnd(50)}…` });
});
