import { mkdirSync, readdirSync, readFileSync, readlinkSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { tarOf } from '../../test/support/oci-image.ts';
import { testFolder } from '../../test/support/pods.ts';
import { parcelsOf } from './index.ts';

const at = { kind: 'repository', key: 'run/tree' } as const;
const { signal } = new AbortController();

test('a folder goes from one repository to another as it is, with links that lead out of it', async () => {
  const folder = testFolder();
  const [from, to] = [`${folder}/from/default/run/tree`, `${folder}/to/default/run/tree`];
  mkdirSync(from, { recursive: true });
  writeFileSync(`${from}/tool`, 'text', { mode: 0o700 });
  symlinkSync('/usr/bin/awk', `${from}/link`);
  const source = parcelsOf(`${folder}/from`);
  expect(await source.pack({ ...at, key: 'absent' }, `${folder}/parcel`, signal)).toBe(false);
  expect(await source.pack(at, `${folder}/parcel`, signal)).toBe(true);
  await parcelsOf(`${folder}/to`).unpack(`${folder}/parcel`, at, signal);
  expect([readFileSync(`${to}/tool`, 'utf8'), statSync(`${to}/tool`).mode & 0o777]).toEqual(['text', 0o700]);
  expect(readlinkSync(`${to}/link`)).toBe('/usr/bin/awk');
});

test('a parcel writes nothing through its links', async () => {
  const folder = testFolder();
  mkdirSync(`${folder}/outside`);
  const entries = [
    { path: 'object/link', link: `${folder}/outside` },
    { path: 'object/link/file', content: 'text' },
  ];
  writeFileSync(`${folder}/parcel`, tarOf(entries));
  await expect(parcelsOf(`${folder}/to`).unpack(`${folder}/parcel`, at, signal)).rejects.toThrow(/leads out/);
  expect(readdirSync(`${folder}/outside`)).toEqual([]);
});
