// The manual's YAML is valid, and what it quotes of an example is still there.
import { loadAll } from 'js-yaml';
import { expect, test } from 'vitest';
import { project, repository } from '../support/windlass.ts';
import { pages, read } from './pages.ts';
import { fileOf } from './steps.ts';

const blocks = pages.flatMap((page) => page.blocks).filter(({ language }) => language === 'yaml');

test.for(blocks)('$place', async (block) => {
  const documents = loadAll(block.text);
  const file = fileOf(block);
  if (file?.startsWith('examples/')) expect(read(file)).toContain(block.text.replace(/.*\n/, ''));
  else if (documents.some((document) => document?.apiVersion)) {
    expect(await project({ 'a.yaml': block.text }).windlass('lint', '--strict', 'a.yaml')).toMatchObject({ code: 0 });
  } else if (documents.some((document) => document?.tests)) expect(file, 'a test names its file').toBeDefined();
});

test('the examples pass a strict lint', async () => {
  expect(await project().windlass('lint', '--strict', `${repository}/examples`)).toMatchObject({ code: 0 });
});
