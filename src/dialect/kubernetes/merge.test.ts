import { expect, test } from 'vitest';
import { parseDocuments, Report, s, Source } from '../../manifests/index.ts';
import { containerFields, mergeOver } from '../index.ts';

function withEnv(pairs) {
  const env = pairs.split(' ').map((pair) => ({ name: pair.split('=')[0], value: pair.split('=')[1] }));
  const [node] = parseDocuments(new Source('f', `${JSON.stringify({ env })}\n`), new Report());
  return s.object(containerFields)(node, new Report(), 'it');
}

test.each([
  ['new items come first', 'KEEP=1 SAME=1', 'NEW=2 SAME=2', 'NEW=2 KEEP=1 SAME=2'],
  ['an override keeps its place, so later ones see it', 'A=1 B=$(A)', 'A=2', 'A=2 B=$(A)'],
  ['a default can use a variable of its user', 'URL=$(HOST)', 'HOST=h', 'HOST=h URL=$(HOST)'],
  ['a variable can use a default', 'A=1 B=$(A) C=1', 'D=$(B)', 'A=1 B=$(A) D=$(B) C=1'],
])('merging env: %s', (_, defaults, own, merged) => {
  const { env } = mergeOver(withEnv(defaults), withEnv(own));
  expect(env.map(({ name, value }) => `${name}=${value}`).join(' ')).toBe(merged);
});
