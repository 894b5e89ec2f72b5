import fc from 'fast-check';
import { withoutSecrets } from '../dialect/index.ts';
import { expect, test } from 'vitest';
import { Source } from '../manifests/index.ts';
import { LineBuffer } from './line-buffer.ts';
import { Masker } from './masker.ts';

function logged(secrets, chunks) {
  const buffer = new LineBuffer(new Masker(secrets.map((secret) => Buffer.from(secret))));
  const copy = (lines) => Buffer.from(lines ?? '');
  return Buffer.concat([
    ...chunks.map((chunk) => copy(buffer.push(Buffer.from(chunk)))),
    copy(buffer.end()),
  ]).toString();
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

test.each([
  [
    'a document',
    'apiVersion: v1\nkind: Secret\nstringData: # p4ss\n  k: |\n    p4ss\n---\nkept: 1 # too\n',
    'apiVersion: v1\nkind: Secret\nstringData: \n  k: ""\n    \n---\nkept: 1 # too\n',
  ],
  [
    'an item whose anchor another uses',
    '{apiVersion: v1, kind: List, items: [{apiVersion: &v v1, kind: Secret, data: {k: &k p4ss}}, {apiVersion: *v}]}\n',
    '{apiVersion: v1, kind: List, items: [{apiVersion: &v v1, kind: Secret, data: {k: &k ""}}, {apiVersion: *v}]}\n',
  ],
])('history keeps a file without the values of a Secret that is %s', (_, text, stored) => {
  expect(withoutSecrets(new Source('f', text))).toBe(stored);
});
