import { expect, test } from 'vitest';
import { compile, flatVariables } from './index.ts';
import { SECTIONS, renderReference } from './reference.ts';

const examples = SECTIONS.flatMap(({ prefix, functions }) =>
  functions.map(({ name, example, refused }) => [prefix + name, ...example, refused]),
);

test.each(examples)('the example of %s holds', (name, expression, text, refused) => {
  expect(expression).toContain(`${name}(`);
  // A tag ends at the first pair of closing braces.
  expect(expression).not.toContain('}}');
  const run = () => compile(expression).text(flatVariables({}));
  if (refused) expect(run).toThrow(text);
  else expect(run()).toBe(text);
  expect(compile(expression).check()).toHaveLength(refused ? 1 : 0);
});

test('no two sections share a title, and so an anchor', () => {
  const titles = SECTIONS.map(({ title }) => title);
  expect(titles).toEqual([...new Set(titles)]);
});

test('the reference page is current', async () => {
  await expect(renderReference()).toMatchFileSnapshot('../../docs/functions.md');
});
