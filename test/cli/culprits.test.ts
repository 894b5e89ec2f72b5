import { expect, test } from 'vitest';
import { project } from '../support/windlass.ts';

const task = (name, script, more = {}) => ({ name, taskSpec: { steps: [{ name: 's', image: 'a', script }] }, ...more });

test('the last words, shell and explain blame the same task, and never one whose failure is ignored', async () => {
  const tasks = [
    task('ignored', 'exit 1', { onError: 'continue' }),
    task('flaky', 'echo try $(context.task.retry-count); exit 2', { runAfter: ['ignored'], retries: 2 }),
  ];
  const pipelineSpec = { tasks, finally: [task('later', 'exit 3')] };
  const here = project({
    'a.yaml': { apiVersion: 'tekton.dev/v1', kind: 'PipelineRun', metadata: { name: 'a' }, spec: { pipelineSpec } },
  });
  await here.run('a.yaml');
  const ending = (await here.windlass('get', 'a')).stdout.split('\n\n').at(-1);
  expect(ending.match(/^(✗ step|  \|).*/gm)).toEqual([
    '✗ step flaky/s exited with code 2 (and 2 like it)',
    '  | try 2',
    '✗ step later/s exited with code 3',
  ]);
  expect((await here.windlass('explain', 'a')).stdout).toMatch(/^flaky failed/);
  expect((await here.windlass('shell', 'a', '--', 'true')).stderr).toContain('named instead: later/s\n');
});
