import { readFileSync } from 'node:fs';
import { format, resolveConfig } from 'prettier';
import { expect, test } from 'vitest';
import { matchOf } from './match.ts';
import { VARIABLES } from './table.ts';

test.each(VARIABLES)('no earlier row hides $pattern', (variable) => {
  const body = variable.pattern.replace(/\b[A-Z]+\b/g, 'x').replace(/\{(\w+).*?\}/, '$1');
  expect(matchOf({ body })?.variable).toBe(variable);
});

// `npx vitest run -u src/tekton` brings the page up to date.
test('the manual lists every variable', async () => {
  const page = new URL('../../../docs/tekton.md', import.meta.url).pathname;
  const rows = VARIABLES.map(
    ({ pattern, where, about, structured }) => `| \`$(${pattern})\`${structured ? ' †' : ''} | ${where} | ${about} |`,
  );
  const table = ['| Variable | Where | Gives |', '| - | - | - |', ...rows].join('\n');
  const text = readFileSync(page, 'utf8').replace(/^\| Variable .*(?:\n\|.*)*/m, () => table);
  await expect(await format(text, { ...(await resolveConfig(page)), filepath: page })).toMatchFileSnapshot(page);
});
