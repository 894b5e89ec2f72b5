import { setTimeout as delay } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { pipelineRun } from '../support/manifests.ts';
import { project, until } from '../support/windlass.ts';

const WAIT = 'echo working; until [ -e $(workspaces.desk.path)/go ]; do sleep 0.02; done; echo worked';

async function started({ tidy = 'echo tidied' } = {}) {
  const tasks = {
    work: { workspaces: [{ name: 'desk' }], steps: { wait: `trap 'echo trapped; exit 1' TERM; ${WAIT}` } },
    next: { runAfter: ['work'], steps: { say: 'echo next' } },
  };
  const options = { cleanUp: { tidy: { steps: { tidy } } }, spec: { workspaces: [{ name: 'desk', emptyDir: {} }] } };
  const here = project({ 'run.json': pipelineRun(tasks, options) });
  const run = here.startRun('run.json', '-w', 'desk=.');
  await run.printed('working');
  return { here, run };
}

const said = ({ logs }) => logs.filter((line) => line !== 'Terminated');

test('Ctrl-C stops the steps, runs clean-up and exits with 130', async () => {
  const { run } = await started();
  const ended = await run.kill('SIGINT');
  expect([ended.code, said(ended)]).toEqual([130, ['working', 'trapped', 'tidied']]);
  expect(ended.resource.status.conditions[0].reason).toBe('Cancelled');
});

test('a second Ctrl-C ends clean-up too', async () => {
  const { run } = await started({ tidy: "trap '' TERM; echo tidying; sleep 600" });
  run.child.kill('SIGINT');
  await run.printed('tidying');
  // Two in quick succession count as one.
  await delay(150);
  expect((await run.kill('SIGINT')).code).toBe(130);
});

test.each([
  ['stop', true],
  ['terminate', false],
])('%s from another terminal', async (command, tidies) => {
  const { here, run } = await started();
  expect((await here.windlass('delete', 'demo')).stderr).toContain('still running');
  expect(await here.windlass(command, 'demo')).toMatchObject({ code: 0, stderr: `demo was told to ${command}\n` });
  const { code, logs } = await run.ended;
  expect([code, logs.includes('next'), logs.includes('tidied')]).toEqual([1, false, tidies]);
  expect((await here.windlass(command, 'demo')).stderr).toContain('has already finished');
});

test('suspend holds back the next task until resume, while logs follows', async () => {
  const { here, run } = await started();
  const following = here.start(['logs', '-f', '@latest']);
  await here.windlass('suspend', 'demo');
  await run.printed('Suspended');
  here.write('go', '');
  await until(async () => /✓ work/.test((await here.windlass('get', 'demo')).stdout));
  expect((await here.windlass('logs', 'demo')).logs).toEqual(['working', 'worked']);
  await here.windlass('resume', 'demo');
  expect((await run.ended).code).toBe(0);
  expect((await following.ended).logs).toEqual(['working', 'worked', 'next', 'tidied']);
});
