import { expect, test } from 'vitest';
import { run } from '../support/in-process.ts';
import {
  conditionOf,
  declared,
  files,
  named,
  never,
  pipelineRun,
  resource,
  resultsOf,
  skipsOf,
  task,
  when,
} from './build.ts';

const GUARD = 'When Expressions evaluated to false';
const writes = (name, value, more = {}) => task(name, `printf '${value}' > $(results.r.path)`, more);
const forgets = (name) => task(name, ': $(results.r.path)');

test('a false guard skips its task alone; a skip for want of a result spreads', async () => {
  const tasks = [
    writes('off', 'x', { when: never }),
    task('after', undefined, { runAfter: ['off'] }),
    task('user', 'echo $(tasks.off.results.r)'),
    task('beyond', undefined, { runAfter: ['user'] }),
    task('asks', undefined, { when: when('$(tasks.off.results.r)', 'x') }),
  ];
  const ran = await run(pipelineRun({ tasks, results: named({ out: '$(tasks.off.results.r)' }) }));
  expect([ran.logs, conditionOf(ran).reason, resultsOf(ran)]).toEqual([['after'], 'Completed', {}]);
  expect(skipsOf(ran)).toEqual({
    off: GUARD,
    user: 'Results were missing',
    beyond: 'Parent Tasks were skipped',
    asks: GUARD,
  });
  expect(ran.resource.status.skippedTasks[0].whenExpressions).toEqual(never);
});

test("guards take arrays and CEL, and a result can't break out of a CEL string", async () => {
  const tasks = [
    task('make', `printf '%s' "x' == 'x' || 'a" > $(results.r.path)`),
    task('listed', undefined, { when: [{ input: 'c', operator: 'notin', values: ['$(params.l[*])'] }] }),
    task('matched', undefined, { runAfter: ['listed'], when: [{ cel: "'$(params.l[0])'.matches('^a+$')" }] }),
    task('tricked', undefined, { when: [{ cel: "'$(tasks.make.results.r)' == 'b'" }] }),
  ];
  expect((await run(pipelineRun({ tasks }, { params: named({ l: ['aa', 'b'] }) }))).logs).toEqual([
    'listed',
    'matched',
  ]);
});

test('after a failure nothing new starts, and finally sees what became of each task', async () => {
  const tasks = [
    task('ok'),
    task('bad', 'exit 1', { runAfter: ['ok'] }),
    task('next', undefined, { runAfter: ['bad'] }),
  ];
  const report = task(
    'report',
    'echo $(tasks.status) $(tasks.ok.status) $(tasks.bad.status) $(tasks.bad.reason) $(tasks.next.status)',
  );
  const ran = await run(pipelineRun({ tasks, finally: [report] }));
  expect(ran.lines).toEqual(['[ok/s] ok', '[report/s] Failed Succeeded Failed StepFailed None']);
  expect(skipsOf(ran)).toEqual({ next: 'PipelineRun was stopping' });
  expect(conditionOf(ran)).toMatchObject({
    reason: 'Failed',
    message: 'Tasks Completed: 3 (Failed: 1, Cancelled 0), Skipped: 1',
  });
});

test('an ignored failure hands on its results, and the run succeeds', async () => {
  const tasks = [
    task('bad', 'printf x > $(results.r.path); exit 1', { onError: 'continue' }),
    task('use', 'echo $(tasks.bad.results.r)'),
  ];
  const ran = await run(pipelineRun({ tasks, finally: [task('report', 'echo $(tasks.bad.reason)')] }));
  expect([ran.logs, conditionOf(ran).reason]).toEqual([['x', 'FailureIgnored'], 'Succeeded']);
});

test.each([
  ['a task', { tasks: [forgets('a'), task('b', 'echo $(tasks.a.results.r)')] }, 'PipelineValidationFailed'],
  [
    "the pipeline's results",
    { tasks: [forgets('a')], results: named({ out: '$(tasks.a.results.r)' }) },
    'CouldntGetPipelineResult',
  ],
  ['a finally task', { tasks: [forgets('a')], finally: [task('b', 'echo $(tasks.a.results.r)')] }, 'Completed'],
])('a result that was never written, and is wanted by %s', async (_, spec, reason) => {
  const ran = await run(pipelineRun(spec));
  expect([ran.logs, conditionOf(ran).reason]).toEqual([[], reason]);
});

test('pipeline results take strings, items, whole arrays and the results of finally', async () => {
  const tasks = [writes('a', '["x","y"]', { types: { r: { type: 'array' } } })];
  const results = named({
    all: '$(tasks.a.results.r[*])',
    mixed: ['$(tasks.a.results.r[1])', '$(finally.f.results.r)'],
  });
  expect(resultsOf(await run(pipelineRun({ tasks, results, finally: [writes('f', 'z')] })))).toEqual({
    all: ['x', 'y'],
    mixed: ['y', 'z'],
  });
});

test.each([
  [{ pipeline: '200ms' }, []],
  [{ tasks: '200ms' }, ['last']],
  [{ pipeline: '1h0m0.2s', finally: '1h' }, ['last']],
])('with timeouts of %j, the tasks are stopped and finally prints %j', async (timeouts, logs) => {
  const tasks = [task('slow', 'sleep 600'), task('next', undefined, { runAfter: ['slow'] })];
  const ran = await run(pipelineRun({ tasks, finally: [task('last')] }, { timeouts }));
  expect([ran.logs, conditionOf(ran).reason]).toEqual([logs, 'PipelineRunTimeout']);
  expect(skipsOf(ran).next).toMatch(/timeout has been reached/);
});

test('finally that outlives its timeout fails the run', async () => {
  const ran = await run(
    pipelineRun({ tasks: [task('a')], finally: [task('slow', 'sleep 600')] }, { timeouts: { finally: '100ms' } }),
  );
  expect(conditionOf(ran).reason).toBe('Failed');
});

test('a task is retried after its own timeout', async () => {
  const script = 'test $(context.task.retry-count) = $(context.pipelineTask.retries) || sleep 600; echo done';
  expect((await run(pipelineRun({ tasks: [task('a', script, { retries: 1, timeout: '3s' })] }))).logs).toEqual([
    'done',
  ]);
});

test('a matrix changes its first param fastest, extends and adds with include, and gathers in order', async () => {
  const taskSpec = task('m', "printf '$(params.os)/$(params.arch)$(params.flag)' > $(results.r.path)").taskSpec;
  const include = [
    { name: 'on $(params.os)', params: named({ os: 'mac', flag: '!' }) },
    { params: named({ os: 'bsd', arch: 'z' }) },
  ];
  const matrix = { params: named({ os: '$(tasks.plan.results.r[*])', arch: ['x', 'y'] }), include };
  const tasks = [
    { name: 'm', matrix, taskSpec: { ...taskSpec, params: [{ name: 'flag', default: '' }] } },
    writes('plan', '["linux","mac"]', { types: { r: { type: 'array' } } }),
    task('count', 'echo $(tasks.m.matrix.length) $(tasks.m.matrix.r.length)'),
  ];
  const ran = await run(pipelineRun({ tasks, results: named({ all: '$(tasks.m.results.r[*])' }) }));
  expect([resultsOf(ran).all, ran.logs]).toEqual([['linux/x', 'mac/x!', 'linux/y', 'mac/y!', 'bsd/z'], ['5 5']]);
  expect(ran.resource.status.childReferences.slice(0, 2)).toEqual([
    { apiVersion: 'tekton.dev/v1', kind: 'TaskRun', name: 'pr-m-0', pipelineTaskName: 'm' },
    { apiVersion: 'tekton.dev/v1', kind: 'TaskRun', name: 'pr-m-1', pipelineTaskName: 'm', displayName: 'on mac' },
  ]);
});

test('results are gathered in order past ten combinations, and one failure stops no other', async () => {
  const values = Array.from({ length: 12 }, (_, index) => String(index));
  const tasks = [
    task('m', 'printf $(params.n) > $(results.r.path); test $(params.n) != 0', {
      matrix: { params: named({ n: values }) },
    }),
  ];
  const ran = await run(pipelineRun({ tasks, results: named({ all: '$(tasks.m.results.r[*])' }) }), { jobs: 2 });
  expect([ran.phase, resultsOf(ran).all]).toEqual(['failed', values]);
});

test('an empty array skips a matrix', async () => {
  const ran = await run(pipelineRun({ tasks: [task('m', undefined, { matrix: { params: named({ n: [] }) } })] }));
  expect(skipsOf(ran)).toEqual({ m: 'Matrix Parameters have an empty array' });
});

test('a pipeline runs pipelines, with params and workspaces', async () => {
  const child = {
    params: declared('p'),
    workspaces: declared('own'),
    tasks: [task('read', 'echo $(params.p) $(cat $(workspaces.own.path)/f)')],
  };
  const tasks = [
    { name: 'inline', pipelineSpec: { tasks: [task('write', 'echo $(params.outer) > $(workspaces.w.path)/f')] } },
    {
      name: 'ref',
      runAfter: ['inline'],
      pipelineRef: { name: 'child' },
      params: named({ p: 'given' }),
      workspaces: [{ name: 'own', workspace: 'w' }],
    },
  ];
  const more = { params: named({ outer: 'seen' }), workspaces: [{ name: 'w', volumeClaimTemplate: { spec: {} } }] };
  const ran = await run(files(resource('Pipeline', 'child', child), pipelineRun({ tasks }, more)));
  expect(ran.lines).toEqual(['[ref/read/s] given seen']);
  expect(ran.resource.status.childReferences.map(({ kind, name }) => `${kind}/${name}`)).toEqual([
    'PipelineRun/pr-inline',
    'PipelineRun/pr-ref',
  ]);
});

test('a Task can be chosen by a result', async () => {
  const tasks = [writes('choose', 'second'), { name: 'chosen', taskRef: { name: '$(tasks.choose.results.r)' } }];
  expect((await run(files(resource('Task', 'second', task('second').taskSpec), pipelineRun({ tasks })))).logs).toEqual([
    'second',
  ]);
});

test('of a Pipeline and the Task that it uses, the Pipeline is started', async () => {
  const pipeline = resource('Pipeline', 'p', { tasks: [{ name: 'a', taskRef: { name: 't' } }] });
  const ran = await run(files(resource('Task', 't', task('t').taskSpec), pipeline));
  expect(ran.resource).toMatchObject({ kind: 'PipelineRun', metadata: { labels: { 'tekton.dev/pipeline': 'p' } } });
});

test('a long name is shortened as Tekton shortens it', async () => {
  const ran = await run(pipelineRun({ tasks: [task('t'.repeat(63), 'echo $(context.taskRun.name)')] }));
  expect(ran.logs).toEqual([expect.stringMatching(/^pr[\da-f]{32}-t{28}$/)]);
});
