import { expect, test } from 'vitest';
import { serving, shell } from '../support/server.ts';
import { project } from '../support/windlass.ts';

const greeting = (word: string) => ({
  entrypoint: 'main',
  arguments: { parameters: [{ name: 'who', value: 'world' }] },
  templates: [shell('main', `echo '${word} {{workflow.parameters.who}}'`)],
});
const follow = ({ metadata }) => `workflows/${metadata.namespace}/${metadata.name}/log?logOptions.follow=true`;

test('templates are stored, changed and started, each in its namespace', async () => {
  const { api, attempt, logs } = await serving();
  const template = { metadata: { name: 'greet', labels: { team: 'x' } }, spec: greeting('hello') };
  const first = await api('POST', 'workflow-templates/a', { template });
  expect(first).toMatchObject({ kind: 'WorkflowTemplate', metadata: { namespace: 'a', resourceVersion: '1' } });
  expect(await attempt('POST', 'workflow-templates/a', { template })).toMatchObject({ status: 409, code: 6 });
  const broken = { metadata: { name: 'broken' }, spec: greeting('{{nope.x}} {{inputs.parameters.x}}') };
  expect(await attempt('POST', 'workflow-templates/a', { template: broken })).toMatchObject({ status: 400 });

  // Argo's client leaves the name out of the path.
  await api('PUT', 'workflow-templates/a/', { template: { ...first, spec: greeting('hi') } });
  expect(await attempt('PUT', 'workflow-templates/a/greet', { template: first })).toMatchObject({
    status: 409,
    code: 10,
  });
  const submit = {
    resourceKind: 'workflowtemplate',
    resourceName: 'greet',
    submitOptions: { parameters: ['who=a=b'], labels: 'k=v' },
  };
  const started = await api('POST', 'workflows/a/submit', submit);
  expect(started.metadata.labels).toMatchObject({ k: 'v', 'workflows.argoproj.io/workflow-template': 'greet' });
  expect(await logs(follow(started))).toEqual(['hi a=b']);

  const referring = (templateRef) => ({
    workflow: {
      metadata: { generateName: 'ref-' },
      spec: { ...greeting(''), templates: [{ name: 'main', steps: [[{ name: 'call', templateRef }]] }] },
    },
  });
  expect((await attempt('POST', 'workflows/b', referring({ name: 'greet', template: 'main' }))).message).toContain(
    '"greet"',
  );
  await api('POST', 'cluster-workflow-templates', { template: { metadata: { name: 'world' }, spec: greeting('hey') } });
  const computed = referring({ name: '{{workflow.parameters.who}}', template: 'main', clusterScope: true });
  expect(await logs(follow(await api('POST', 'workflows/b', computed)))).toEqual(['hey world']);

  await api('POST', 'workflow-templates/b', { template });
  const page = await api('GET', 'workflow-templates/?listOptions.limit=1&listOptions.labelSelector=team');
  const rest = await api('GET', `workflow-templates/?listOptions.continue=${page.metadata.continue}`);
  expect([page, rest].map(({ items }) => items.map(({ metadata }) => metadata.namespace))).toEqual([['a'], ['b']]);
  await api('DELETE', 'workflow-templates/a/greet');
  expect((await api('GET', 'workflow-templates/a')).items).toEqual([]);
});

test('a CronWorkflow fires, keeps its status, and takes its workflows with it', async () => {
  const { api, when, logs } = await serving();
  const spec = { schedules: ['@every 1s'], successfulJobsHistoryLimit: 100, workflowSpec: greeting('tick') };
  await api('POST', 'cron-workflows/a', { cronWorkflow: { metadata: { name: 'clock' }, spec } });
  await when('cron-workflows/a/clock', ({ status }) => status?.succeeded >= 2);
  expect((await api('PUT', 'cron-workflows/a/clock/suspend', {})).spec.suspend).toBe(true);
  const { items } = await api('GET', 'workflows/a?listOptions.labelSelector=workflows.argoproj.io/cron-workflow=clock');
  expect(items.at(-1).metadata.name).toMatch(/^clock-\d+$/);
  const byHand = { resourceKind: 'cronwf', resourceName: 'clock', submitOptions: { parameters: ['who=you'] } };
  expect(await logs(follow(await api('POST', 'workflows/a/submit', byHand)))).toEqual(['tick you']);
  await api('DELETE', 'cron-workflows/a/clock');
  expect((await api('GET', 'workflows/a')).items).toEqual([]);
});

test("an event starts what the bindings in the server's files select", async () => {
  const typed = (kind, name, spec) => ({ apiVersion: 'argoproj.io/v1alpha1', kind, metadata: { name }, spec });
  const here = project({
    'files/template.yaml': typed('WorkflowTemplate', 'greet', greeting('pushed')),
    'files/binding.yaml': typed('WorkflowEventBinding', 'push', {
      event: { selector: 'discriminator == "git" && metadata["x-event"] == ["push"] && payload.n > 1' },
      submit: {
        workflowTemplateRef: { name: 'greet' },
        metadata: { name: '"push-" + string(payload.n)' },
        arguments: { parameters: [{ name: 'who', valueFrom: { event: 'payload.by' } }] },
      },
    }),
  });
  const { api, request, logs } = await serving(here, ['files']);
  const send = async (path, payload) =>
    (await request('POST', `events/default/${path}`, payload, { 'X-Event': 'push' })).status;
  expect([await send('', { n: 2 }), await send('git', { n: 1 }), await send('git', { n: 2, by: { id: 7 } })]).toEqual([
    200, 200, 200,
  ]);
  const { items } = await api('GET', 'workflows/default');
  expect(items).toMatchObject([
    { metadata: { name: 'push-2', labels: { 'workflows.argoproj.io/workflow-event-binding': 'push' } } },
  ]);
  expect(await logs(follow(items[0]))).toEqual(['pushed {"id":7}']);
  expect(await send('git', { n: 'text' })).toBe(400);
});

test("Tekton's kinds have routes of the same shape", async () => {
  const { api, attempt, finished, stream } = await serving();
  const steps = [{ name: 'say', image: 'alpine', command: ['echo'], args: ['$(params.words[*])'] }];
  const params = [{ name: 'words', type: 'array' }];
  await api('POST', 'tasks/a', { task: { metadata: { name: 'say' }, spec: { params, steps } } });
  const tasks = [
    { name: 'speak', taskRef: { name: 'say' }, params: [{ name: 'words', value: ['$(params.words[*])'] }] },
  ];
  await api('POST', 'pipelines/a', {
    pipeline: { metadata: { name: 'talk' }, spec: { params, workspaces: [{ name: 'w' }], tasks } },
  });

  const submitOptions = { name: 'chat', parameters: ['words=["a","b"]'] };
  await api('POST', 'pipeline-runs/a/submit', { resourceKind: 'Pipeline', resourceName: 'talk', submitOptions });
  expect((await finished('pipeline-runs/a/chat')).status.conditions).toMatchObject([{ status: 'True' }]);
  expect((await stream('pipeline-runs/a/chat/log').next()).value).toEqual({
    content: 'a b',
    podName: 'chat-speak-pod',
    container: 'step-say',
  });

  const spec = { taskRef: { name: 'say' }, params: [{ name: 'words', value: ['c'] }] };
  await api('POST', 'task-runs/a', { taskRun: { metadata: { name: 'chat' }, spec } });
  expect((await stream('task-runs/a/chat/chat-pod/log?logOptions.follow=true').next()).value.content).toBe('c');
  expect((await api('GET', 'pipeline-runs/a?listOptions.labelSelector=tekton.dev/pipeline=talk')).items).toHaveLength(
    1,
  );
  expect((await api('PUT', 'pipeline-runs/a/chat/resubmit', {})).kind).toBe('PipelineRun');
  expect((await attempt('GET', 'workflows/a/chat')).status).toBe(404);
});
