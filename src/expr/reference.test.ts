import { expect, test } from 'vitest';
import { compile, flatVariables } from './index.ts';
import { SECTIONS, renderReference } from './reference.ts';

const examples = SECTIONS.flatMap(({ prefix, functions }) =>
  functions.map(({ name, example }) => [prefix + name, ...example]),
);

test.each(examples)('the example of %s holds', (name, expression, text) => {
  expect(expression).toContain(`${name}(`);
  // A tag ends at the first pair of closing braces.
  expect(expression).not.toContain('}}');
  expect(compile(expression).text(flatVariables({}))).toBe(text);
});

test('no two sections share a title, and so an anchor', () => {
  const titles = SECTIONS.map(({ title }) => title);
  expect(titles).toEqual([...new Set(titles)]);
});

test('the reference page is current', async () => {
  await expect(renderReference()).toMatchFileSnapshot('../../docs/functions.md');
});
