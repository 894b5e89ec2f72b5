import { expect, test } from 'vitest';
import { core, files, named, never, pipelineRun, resultsOf, skipsOf, taskRun } from '../tekton/build.ts';
import { sayTask, Stage } from './stage.ts';

const after = (...runAfter) => ({ runAfter });

async function failed(content, options) {
  const stage = new Stage();
  expect((await stage.start(content, options)).phase).toBe('failed');
  return stage;
}

test('the failed task runs again with the skips that it caused, and finally sees the new status', async () => {
  const tasks = [
    sayTask('a'),
    sayTask('b', 'b$(tasks.a.results.r)'),
    sayTask('c', 'c', after('b')),
    sayTask('off', 'off', { when: never }),
  ];
  const content = pipelineRun({ tasks, finally: [sayTask('end', '$(tasks.status)')] });
  const retried = await (await failed(content, { broken: ['ba'] })).retry();
  expect(retried).toMatchObject({
    phase: 'succeeded',
    ran: ['Completed', 'ba', 'c'],
    reused: ['a'],
    followers: ['end'],
  });
  expect(skipsOf(retried)).toEqual({ off: 'When Expressions evaluated to false' });
});

test('if only a finally task failed, all of them run again and nothing else', async () => {
  const stage = await failed(pipelineRun({ tasks: [sayTask('a')], finally: [sayTask('x'), sayTask('y')] }), {
    broken: ['y'],
  });
  expect((await stage.retry()).ran).toEqual(['x', 'y']);
});

test("a matrix's failed cells run alone, and they and their results keep their order", async () => {
  const cells = sayTask('m', '', { matrix: { params: named({ text: ['p', 'q', 'r', 's'] }) } });
  const results = [{ name: 'all', type: 'array', value: '$(tasks.m.results.r[*])' }];
  const retried = await (await failed(pipelineRun({ tasks: [cells], results }), { broken: ['q', 's'] })).retry();
  expect([retried.ran, resultsOf(retried)]).toEqual([['q', 's'], { all: ['p', 'q', 'r', 's'] }]);
  expect(retried.resource.status.childReferences.map(({ name }) => name.slice(-3))).toEqual([
    'm-0',
    'm-1',
    'm-2',
    'm-3',
  ]);
});

test('a child pipeline that succeeded keeps its finally, and one that failed goes on inside', async () => {
  const child = (name) => ({
    name,
    pipelineSpec: {
      tasks: [sayTask('a', `${name}a`), sayTask('b', `${name}b`, after('a'))],
      finally: [sayTask('f', `${name}f`)],
    },
  });
  const stage = await failed(pipelineRun({ tasks: [child('x'), { ...child('y'), ...after('x') }] }), {
    broken: ['yb'],
  });
  expect((await stage.retry()).ran).toEqual(['yb', 'yf']);
});

test('an ignored failure stays, until onError is taken away', async () => {
  const content = (more) => pipelineRun({ tasks: [sayTask('lint', 'lint', more), sayTask('z', 'z', after('lint'))] });
  const stage = await failed(content({ onError: 'continue' }), { broken: ['lint', 'z'] });
  expect((await stage.retry(undefined, { broken: ['z'] })).ran).toEqual(['z']);
  expect((await stage.retry(content({}))).ran).toEqual(['lint', 'z']);
});

test('a longer timeout changes no task that succeeded, and a guard that now holds runs its task', async () => {
  const content = (timeout, cel) =>
    pipelineRun({
      tasks: [
        sayTask('a', 'a', { timeout }),
        sayTask('g', 'g', { when: [{ cel }] }),
        sayTask('z', 'z', after('a', 'g')),
      ],
    });
  const stage = await failed(content('1m', '1 == 2'), { broken: ['z'] });
  expect((await stage.retry(content('2m', '1 == 2'), { broken: ['z'] })).ran).toEqual(['z']);
  expect((await stage.retry(content('2m', '1 == 1'))).ran).toEqual(['g', 'z']);
});

test('a task runs again if the part of a ConfigMap that it reads was edited', async () => {
  const reader = sayTask('a');
  reader.taskSpec.steps[0].env = [{ name: 'A', valueFrom: { configMapKeyRef: { name: 'c', key: 'read' } } }];
  const content = (data) =>
    files(core('ConfigMap', 'c', { data }), pipelineRun({ tasks: [reader, sayTask('z', 'z', after('a'))] }));
  const stage = await failed(content({ read: '1', other: '1' }), { broken: ['z'] });
  expect((await stage.retry(content({ read: '1', other: '2' }), { broken: ['z'] })).ran).toEqual(['z']);
  expect((await stage.retry(content({ read: '2' }))).reasons).toEqual({ a: 'a ConfigMap that it reads changed' });
});

test("it warns of a volume that a later task has had, and makes again one that went with the run's success", async () => {
  const sharing = (name, more) => sayTask(name, name, { workspaces: [{ name: 'w' }], ...more });
  const tasks = [sayTask('first'), sharing('a', after('first')), sharing('b', after('a')), sharing('c', after('b'))];
  const content = pipelineRun(
    { workspaces: [{ name: 'w' }], tasks },
    { workspaces: [{ name: 'w', volumeClaimTemplate: { spec: {} } }] },
  );
  const stage = await failed(content, { broken: ['c'] });
  expect(await stage.retry(undefined, { broken: ['c'] })).toMatchObject({ ran: ['c'], overwritten: [] });
  expect(await stage.retry(undefined, { from: ['b'] })).toMatchObject({
    ran: ['b', 'c'],
    overwritten: [['/workspace/w', 'b', 'c']],
  });
  expect(await stage.retry(undefined, { from: ['c'] })).toMatchObject({ ran: ['a', 'b', 'c'], overwritten: [] });
});

test('a lone TaskRun is retried whole', async () => {
  const stage = await failed(taskRun(sayTask('a').taskSpec, { params: named({ text: 'a' }) }), { broken: ['a'] });
  expect(await stage.retry()).toMatchObject({ phase: 'succeeded', ran: ['a'] });
  expect(await stage.retry()).toBeUndefined();
});

test('higher resource limits change no task that succeeded', async () => {
  const content = (memory) => {
    const limited = sayTask('a');
    limited.taskSpec.steps[0].computeResources = { limits: { memory } };
    return pipelineRun({ tasks: [limited, sayTask('z', 'z', after('a'))] });
  };
  expect((await (await failed(content('1Gi'), { broken: ['z'] })).retry(content('2Gi'))).ran).toEqual(['z']);
});
