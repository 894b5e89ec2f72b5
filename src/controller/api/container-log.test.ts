import { Readable } from 'node:stream';
import { expect, test } from 'vitest';
import { stampOf, stretchesOf } from './container-log.ts';

const LOG = '2025-01-01T00:00:00.000000001Z one\n2025-01-01T00:00:00.5Z  two\n2025-01-01T01:00:01+01:00 three';

async function read(chunks: string[], since = 0n) {
  let text = '';
  for await (const { lines } of stretchesOf(Readable.from(chunks), since)) text += lines.toString();
  return text;
}

test('gives whole lines without their stamps, wherever the chunks end', async () => {
  for (let cut = 1; cut < LOG.length; cut++)
    expect(await read([LOG.slice(0, cut), LOG.slice(cut)])).toBe('one\n two\nthree\n');
});

test.each([
  ['2025-01-01T00:00:00.000000001Z', ' two\nthree\n'],
  ['2025-01-01T00:00:00.500000000Z', 'three\n'],
  ['2025-01-01T00:00:01Z', ''],
])('goes on after %s', async (time, rest) => {
  expect(await read([LOG], stampOf(time))).toBe(rest);
});
