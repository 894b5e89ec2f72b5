import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../../test/support/windlass.ts';
import { packTar } from '../../artifacts/tar.ts';
import { previewOf } from './preview.ts';

const preview = (bytes: Buffer) =>
  previewOf({ kind: 'file', name: 'out', size: bytes.length, body: Readable.from([bytes]) });

test.each([
  ['text', Buffer.from('héllo\n'), { text: 'héllo\n', cut: false }],
  ['gzipped text', gzipSync('hello'), { text: 'hello', cut: false }],
  ['binary', Buffer.from([1, 0, 2]), {}],
  ['what only starts like gzip', Buffer.from([0x1f, 0x8b, 9, 9, 9, 9, 9, 9, 9, 9, 9]), {}],
  ['long text, cut between characters', Buffer.from('€'.repeat(30_000)), { text: '€'.repeat(21_845), cut: true }],
  [
    'a small file that unpacks to a large one',
    gzipSync(Buffer.alloc(2 ** 25, 'a')),
    { text: 'a'.repeat(65_536), cut: true },
  ],
])('%s', async (_, bytes, expected) => {
  expect((await preview(bytes)).files).toEqual([{ name: 'out', ...expected }]);
});

test('the files of a tarball, as far as the limit reaches', async () => {
  const folder = scratchFolder();
  const [source, archive] = [join(folder, 'site'), join(folder, 'site.tgz')];
  mkdirSync(source);
  for (const [name, text] of [
    ['a.txt', 'one'],
    ['b.txt', 'x'.repeat(2 ** 21)],
    ['c.txt', 'three'],
  ])
    writeFileSync(join(source, name), text);
  await packTar({ source, name: 'site', level: undefined }, archive, new AbortController().signal);
  expect(await preview(readFileSync(archive))).toMatchObject({
    files: [
      { name: 'site/a.txt', text: 'one' },
      { name: 'site/b.txt', cut: true },
    ],
    more: true,
  });
});
