import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bin, project, runtime } from '../support/windlass.ts';

const task = {
  apiVersion: 'tekton.dev/v1',
  kind: 'Task',
  metadata: { name: 'show' },
  spec: {
    params: [{ name: 'version' }, { name: 'who' }, { name: 'more', type: 'array' }],
    workspaces: [{ name: 'source' }],
    steps: [
      {
        image: 'alpine',
        script: 'echo $(params.more[0]) $(params.version) $(params.who) $(cat $(workspaces.source.path)/note)',
      },
    ],
  },
};

const defaults = `
runtime: [${runtime}, host]
secret: {unused: absent.env}
host-tools: true
strict: true
workspace: {source: src, unused: absent}
param:
  version: 1.10
  more: [2.10, 3]
  who: team
  of-another-pipeline: x
`;

test('its defaults lie under typed options, and its paths start from its own folder', () => {
  const here = project({ '.git/HEAD': '', 'windlass.yaml': defaults, 'src/note': 'found', 'ci/task.json': task });
  const run = (...args) =>
    spawnSync(bin, ['run', 'task.json', ...args], { cwd: join(here.folder, 'ci'), env: here.env, encoding: 'utf8' });
  expect(run('-p', 'who=me').stdout).toMatch(/\] 2.10 1.10 me found\n$/);
  expect(run('-p', 'of-another-pipeline=y').stderr).toContain('there is no parameter "of-another-pipeline"');
  expect(run('--no-config').status).toBe(2);
});

test('its faults are told with their lines', async () => {
  const here = project({
    'windlass.yaml': 'host-tool: true\njobs: many\nimage: [alpine]\nname: [a, b]\nstrict: 1\n',
    'task.json': task,
  });
  const { code, stderr } = await here.windlass('lint', 'task.json');
  expect([code, stderr.match(/^windlass.yaml:\d+/gm).join()]).toEqual([
    2,
    [1, 2, 3, 4, 5].map((line) => `windlass.yaml:${line}`).join(),
  ]);
  expect(stderr).toContain('did you mean "host-tools"?');
});
