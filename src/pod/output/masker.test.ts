import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LineBuffer } from './line-buffer.ts';
import { Masker } from './masker.ts';

function logged(secrets, chunks) {
  const buffer = new LineBuffer(new Masker(secrets.map((secret) => Buffer.from(secret))));
  const copy = (lines) => Buffer.from(lines ?? '');
  const lend = (chunk) => {
    const lent = Buffer.from(chunk);
    const lines = copy(buffer.push(lent));
    lent.fill(0);
    return lines;
  };
  return Buffer.concat([...chunks.map(lend), copy(buffer.end())]).toString();
}

test.each([
  ['a value', ['hunter22'], 'is hunter22!', 'is ***!\n'],
  ['not a short value', ['12345'], '12345', '12345\n'],
  ['a value without its final newline', ['token-1\n'], '<token-1>', '<***>\n'],
  ['each line of a value', ['first line\nsecond line'], 'second line', '***\n'],
  ['values that overlap', ['abcdefgh', 'efghijkl'], '<abcdefghijkl>', '<***>\n'],
  ['characters that mean something in a pattern', ['a.*(b)[c'], 'a.*(b)[c aXX(b)[c', '*** aXX(b)[c\n'],
])('masks %s', (_, secrets, printed, shown) => {
  expect(logged(secrets, [printed])).toBe(shown);
});

test('however the output is cut into chunks', () => {
  const bytes = Buffer.from('one\nsæcret-værdi two\n\nend sæcret-værdi');
  fc.assert(
    fc.property(fc.array(fc.nat(bytes.length)), (cuts) => {
      const edges = [0, ...cuts.toSorted((a, b) => a - b), bytes.length];
      const chunks = edges.slice(1).map((end, index) => bytes.subarray(edges[index], end));
      expect(logged(['sæcret-værdi'], chunks)).toBe('one\n*** two\n\nend ***\n');
    }),
  );
});

test('and where a line that never ends is broken', () => {
  const shown = logged(['secret-value'], [`${'x'.repeat(2 ** 21)}secret-`, 'value', 'y']);
  expect(shown.split('\n').length).toBeGreaterThan(2);
  expect(shown.replaceAll(/[x\n]/g, '')).toBe('***y');
});
