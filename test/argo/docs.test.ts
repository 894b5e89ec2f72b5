import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { FRAMES, VARIABLES } from '../../src/argo/references/variables.ts';
import { project, repository, until } from '../support/windlass.ts';

const example = (name) => join(repository, 'examples/argo', name);

test('the table of variables is current', async () => {
  const rows = VARIABLES.map(({ pattern, about, frame }) => {
    const { where, late } = FRAMES[frame];
    return `| \`${pattern}\` | ${about} | ${where.replace(/^in /, 'In ')}${late ? '; _late_' : ''} |`;
  });
  const table = ['| Variable | Value | In scope |', '| --- | --- | --- |', ...rows].join('\n');
  const page = join(repository, 'docs/argo.md');
  const generated = /(?<=<!-- prettier-ignore-start -->\n)[^]*(?=<!-- prettier-ignore-end -->)/;
  await expect(readFileSync(page, 'utf8').replace(generated, () => `${table}\n`)).toMatchFileSnapshot(page);
});

test('word-count finds the commonest word however the text is split', async () => {
  for (const parts of [1, 4]) {
    const { code, logs } = await project().run(example('word-count.yaml'), '-p', `parts=${parts}`);
    expect([code, logs.slice(-4)]).toEqual([
      0,
      ['6 the', '3 heave', '2 anchor', 'Succeeded: the commonest word is "the"'],
    ]);
  }
});

test('rollout builds once, and reaches production only after the approval', async () => {
  const { run, startRun, windlass } = project();
  const live = ['1.4.2 is live in north (10% of traffic)', '1.4.2 is live in south (90% of traffic)'];
  expect((await run(example('rollout.yaml'))).logs).toEqual(['built 1.4.2', ...live]);
  const production = startRun(example('rollout.yaml'), '-p', 'environment=production');
  await until(async () => (await windlass('get', '@latest', '-o', 'json')).stdout.includes('"type": "Suspend"'));
  await windlass('resume', '@latest', 'approve', '-p', 'go=yes');
  expect(await production.ended).toMatchObject({ code: 0, logs: live });
});
