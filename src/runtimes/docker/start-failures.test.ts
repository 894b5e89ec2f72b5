import { Readable } from 'node:stream';
import { expect, test } from 'vitest';
import { withInitLineWhole } from './start-failures.ts';

const OPENING = 'ERROR (catatonit:2): ';

test.each([
  [
    [`!${OPENING}`, '!failed', '!\n', '!more'],
    [`!${OPENING}failed\n`, '!more'],
  ],
  [
    [`!${OPENING}`, 'out', '!rest'],
    [`!${OPENING}`, 'out', '!rest'],
  ],
  [[`!${OPENING}`], [`!${OPENING}`]],
  [
    ['!a', '!b'],
    ['!a', '!b'],
  ],
  [
    ['out', `!${OPENING}`, '!b'],
    ['out', `!${OPENING}`, '!b'],
  ],
])("only an init's first line is joined, where ! is standard error: %j", async (written, passed) => {
  const frames = written.map((text) => [text[0] === '!' ? 'stderr' : 'stdout', Buffer.from(text.replace('!', ''))]);
  const joined = await Readable.from(withInitLineWhole(Readable.from(frames))).toArray();
  expect(joined.map(([stream, chunk]) => `${stream === 'stderr' ? '!' : ''}${chunk}`)).toEqual(passed);
});
