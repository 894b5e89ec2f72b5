import { expect, test } from 'vitest';
import { findRun, withStore } from '../../src/engine/index.ts';
import { ROOT_KEY } from '../../src/kernel/index.ts';
import { serving, shell, workflow } from '../support/server.ts';
import { needsSandbox, project } from '../support/windlass.ts';

const saying = (text: string) => [shell('main', `echo ${text}`)];

test('a submitted parameter that nothing takes is warned of', async () => {
  const { api, request } = await serving();
  const parameters = [{ name: 'message', value: 'hi' }];
  const { workflow: template } = workflow('say', saying('{{workflow.parameters.message}}'), {
    arguments: { parameters },
  });
  await api('POST', 'workflow-templates/a', { template });
  const workflowSpec = { workflowTemplateRef: { name: 'say' } };
  const spec = { schedules: ['0 0 * * *'], suspend: true, workflowSpec };
  await api('POST', 'cron-workflows/a', { cronWorkflow: { metadata: { name: 'say' }, spec } });
  const steps = [{ image: 'alpine', script: 'true' }];
  await api('POST', 'tasks/a', {
    task: { metadata: { name: 'say' }, spec: { params: [{ name: 'message', default: 'hi' }], steps } },
  });

  for (const [runs, resourceKind] of [
    ['workflows', 'WorkflowTemplate'],
    ['workflows', 'CronWorkflow'],
    ['task-runs', 'Task'],
  ]) {
    const giving = (parameter) =>
      [
        'POST',
        `${runs}/a/submit`,
        { resourceKind, resourceName: 'say', submitOptions: { parameters: [parameter], dryRun: true } },
      ] as const;
    const slip = await request(...giving('mesage=x'));
    expect([slip.status, slip.headers.get('warning')]).toEqual([
      200,
      expect.stringMatching(/mesage.*did you mean.*message/),
    ]);
    const [other, right] = [await request(...giving('colour=x')), await request(...giving('message=x'))];
    expect([other.status, other.headers.get('warning')]).toEqual([200, expect.stringContaining('colour')]);
    expect([right.status, right.headers.get('warning')]).toEqual([200, null]);
  }
});

test('a label that Kubernetes would refuse is warned of', async () => {
  const { request } = await serving();
  for (const [key, value, isValid] of [
    ['example.com/Team_a', 'A-b.c', true],
    ['empty', '', true],
    ['long', 'x'.repeat(63), true],
    ['long', 'x'.repeat(64), false],
    ['team', 'a b', false],
    ['team', '-a', false],
    ['a=b', 'c', false],
    ['a/b/c', 'd', false],
    ['Example.com/a', 'b', false],
  ] as const) {
    const body = workflow({ name: 'job', labels: { [key]: value } }, saying('hi'));
    const response = await request('POST', 'workflows/a', { ...body, serverDryRun: true });
    expect([response.status, response.headers.has('warning')], `${key}: ${value}`).toEqual([200, !isValid]);
  }
});

test('no way out is one that only the command line has', async () => {
  const { api, attempt, finished } = await serving();
  const refusalOf = async (method, path, body) => {
    const answer = await attempt(method, path, body);
    expect(answer.status).toBe(400);
    expect(JSON.stringify(answer)).not.toMatch(/(?<!\w)(?:--[a-z]|-[pw] )|its (?:file|YAML)/);
    return answer.message;
  };
  const creating = (templates, spec) => refusalOf('POST', 'workflows/a', workflow('job', templates, spec));
  const taskRun = (spec) => refusalOf('POST', 'task-runs/a', { taskRun: { metadata: { name: 'job' }, spec } });
  const steps = [{ image: 'alpine', script: 'true' }];

  expect(await creating(saying('hi'), { arguments: { parameters: [{ name: 'x' }] } })).toContain('has no value');
  expect(await creating(saying('hi'), { entrypoint: undefined })).toContain('name the template to start with');
  expect(await creating([{ name: 'main', resource: { action: 'get', flags: ['pods'] } }], {})).toContain('Kubernetes');
  expect(await taskRun({ taskRef: { name: 'none' } })).toContain('Task "none" was not found');
  expect(await taskRun({ taskSpec: { params: [{ name: 'x' }], steps } })).toContain('give it under "params"');
  expect(await taskRun({ taskSpec: { workspaces: [{ name: 'w' }], steps } })).toContain('give it under "workspaces"');

  await api('POST', 'workflows/a', workflow('job', [shell('main', 'false')]));
  await finished('workflows/a/job');
  expect(await refusalOf('PUT', 'workflows/a/job/retry', { parameters: ['x=1'] })).toMatch(/^parameter "x": error/);
});

test("a log goes on only from one of its own cursors, and says so in the answer's status", async () => {
  const { api, finished, request } = await serving();
  const { metadata } = await api('POST', 'workflows/a', workflow('job', saying('hello')));
  await finished('workflows/a/job');
  const after = (cursor) => request('GET', `/api/page/runs/${metadata.uid}/nodes/${ROOT_KEY}/log?after=${cursor}`);
  const piece = JSON.parse((await (await after('')).text()).trim().split('\n')[0]);
  expect(piece.text).toBe('hello\n');
  expect((await (await after(piece.cursor)).text()).trim()).toBe('"end"');
  for (const cursor of ['x', '-1', 3, piece.cursor - 2, Number(piece.cursor) + 1])
    expect((await after(cursor)).status, String(cursor)).toBe(400);
});

test('a link that leads out of an artifact is left out of the archive of its folder', async (context) => {
  needsSandbox(context);
  const here = project({ private: 'not for callers' });
  const { api, finished, request } = await serving(here);
  const outputs = { artifacts: [{ name: 'site', path: '/tmp/site', archive: { none: {} } }] };
  const make = `mkdir /tmp/site; cd /tmp/site; echo kept > page; ln -s ${here.folder}/private link; ln -s loop loop`;
  const { metadata } = await api('POST', 'workflows/a', workflow('job', [shell('main', make, { outputs })]));
  await finished('workflows/a/job');
  const page = `/api/page/runs/${metadata.uid}/nodes`;
  const key = await onlyNodeKey(here);
  const archive = await (await request('GET', `${page}/${key}/artifacts/output/site`)).text();
  expect([archive.includes('kept'), archive.includes('not for callers')]).toEqual([true, false]);
});

test('the page releases a node with a value that was set earlier', async () => {
  const { api, when, finished, here } = await serving();
  const outputs = { parameters: [{ name: 'answer', valueFrom: { supplied: {} } }] };
  const { metadata } = await api('POST', 'workflows/a', workflow('job', [{ name: 'main', suspend: {}, outputs }]));
  await when('workflows/a/job', ({ status }) => status.nodes?.job?.outputs);
  await api('PUT', 'workflows/a/job/set', { nodeFieldSelector: 'id=job', outputParameters: '{"answer": "yes"}' });
  await api('POST', `/api/page/runs/${metadata.uid}/nodes/${await onlyNodeKey(here)}/resume`, {});
  expect((await finished('workflows/a/job')).status.nodes.job.outputs.parameters[0].value).toBe('yes');
});

function onlyNodeKey({ home }) {
  return withStore((store) => store.historyOf(findRun(store, 'job')).root!.children[0].key, home);
}
