import { expect, test } from 'vitest';
import { lint, run } from '../support/in-process.ts';
import { declared, files, keys, named, pipelineRun, resource, sh, task, taskRun, when } from './build.ts';

const ok = [sh('true')];
const aTask = (spec) => resource('Task', 't', { steps: ok, ...spec });
const aStep = (fields, spec = {}) => aTask({ ...spec, steps: [sh('true', fields)] });
const aPipeline = (spec) => resource('Pipeline', 'p', { tasks: [task('a')], ...spec });
const withTasks = (...tasks) => aPipeline({ tasks });
const anAction = (spec) => resource('StepAction', 'act', { image: 'busybox', ...spec }, 'v1beta1');
const calling = (spec, fields = {}, pipeline = {}) =>
  files(aTask(spec), aPipeline({ ...pipeline, tasks: [{ name: 'a', taskRef: { name: 't' }, ...fields }] }));
const list = { params: [{ name: 'l', type: 'array' }] };
const object = { params: [{ name: 'o', properties: keys('key') }] };
const writer = (more = {}) => task('w', ': $(results.number.path)', more);
const reading = (value, more = {}) => task('r', undefined, { params: named({ p: value }), ...more });
const many = (count) => Array.from({ length: count }, (_, index) => String(index));

test.each([
  // References
  [aStep({ script: '$(params.colour)' }, { params: declared('color') }), 'did you mean "color"?'],
  [aStep({ script: '$(params.a.b)' }, { params: declared('a.b') }), 'needs brackets'],
  [aStep({ script: '$(params.a )' }, { params: declared('a') }), 'no blanks'],
  [aStep({ script: '$(params.l[*])' }, list), 'is an array, but text is needed'],
  [aStep({ args: ['-$(params.l)'] }, list), 'is an array, but text is needed'],
  [aStep({ args: ['$(params.o)'] }, object), 'is an object, but text is needed'],
  [aStep({ script: '$(params.o.kee)' }, object), 'did you mean "key"?'],
  [aStep({ script: '$(params.o[0])' }, object), 'is an object, not an array'],
  [aStep({ script: '$(results.r.path)' }), 'result "r" is not declared'],
  [aStep({ script: '$(results.r)' }, { results: declared('r') }), 'did you mean $(results.r.path)?'],
  [aStep({ script: '$(workspaces.w.path)' }), 'workspace "w" is not declared'],
  [aStep({ script: '$(context.taskrun.name)' }), 'did you mean $(context.taskRun.name)?'],
  [aStep({ script: '$(context.pipelineRun.name)' }), 'pass it in as a param'],
  [aStep({ name: 'a', script: '$(steps.a.exitCode.path)' }), 'write "step-a"'],
  [aStep({ script: '$(step.results.r.path)' }), 'step result "r" is not declared'],
  [aStep({ env: [{ name: 'A', valueFrom: { secretKeyRef: { name: '$(params.x)', key: 'k' } } }] }), 'param "x"'],
  [aTask({ sidecars: [sh('$(params.x)')] }), 'param "x"'],
  [aTask({ volumes: [{ name: 'v', secret: { secretName: '$(params.x)' } }] }), 'param "x"'],
  [
    aTask({
      steps: [sh('true', { args: ['$(steps.b.results.r)'] }), sh('true', { name: 'b', results: declared('r') })],
    }),
    'has not run yet',
  ],
  [
    aTask({ steps: [sh('true', { name: 'a', results: declared('r') }), sh('$(steps.a.results.r)')] }),
    "can't hold a step's result",
  ],
  [
    aTask({
      steps: [sh('true', { name: 'a', results: declared('r') }), sh('true', { image: '$(steps.a.results.r)' })],
    }),
    "can't take what an earlier step",
  ],
  [taskRun({ steps: [sh('$(params.l[2])')] }, { params: named({ l: ['a'] }) }), 'no item 2 in an array of 1'],
  [
    taskRun({
      params: [
        { name: 'a', default: '$(params.b)' },
        { name: 'b', default: '$(params.a)' },
      ],
      steps: ok,
    }),
    'a -> b -> a',
  ],
  [
    taskRun({
      params: [
        ...many(40).map((n) => ({ name: `p${n}`, default: `$(params.p${+n + 1})`.repeat(2) })),
        { name: 'p40', default: 'x' },
      ],
      steps: ok,
    }),
    'grows past the limit',
  ],
  // Tasks
  [aTask({ steps: [] }), 'at least one step'],
  [aTask({ steps: [{ script: 'true' }] }), 'needs "image"'],
  [aTask({ steps: [sh('true', { name: 'a' }), sh('true', { name: 'a' })] }), 'step "a" appears twice'],
  [aStep({ name: 'Build_It' }), 'not a valid name'],
  [aStep({ command: ['sh'] }), 'both "script" and "command"'],
  [aStep({ onError: 'ignore' }), '"onError" can\'t be "ignore"'],
  [aStep({ timeout: '5' }), 'must be a duration'],
  [aStep({ timeout: '-5s' }), "can't be negative"],
  [aStep({ params: named({ a: 'b' }) }), 'only a step with "ref"'],
  [aTask({ steps: [{ ref: { name: 'act' }, image: 'x' }] }), '"image" can\'t be used with "ref"'],
  [aStep({ volumeMounts: [{ name: 'v', mountPath: '/tekton/x' }] }), 'under /tekton'],
  [aStep({ workspaces: declared('w') }), 'workspace "w" is not declared'],
  [aStep({ when: [{ input: 'a', operator: 'in' }] }), 'at least one item in "values"'],
  [aStep({ when: [{ cel: '1 +' }] }), 'invalid CEL'],
  [aStep({ when: [{ cel: 'true', input: 'a' }] }), '"cel" can\'t be used with'],
  [aTask({ workspaces: [{ name: 'a' }, { name: 'b', mountPath: '/workspace/a/' }] }), 'where something else is'],
  [aTask({ params: [{ name: 'p', type: 'array', default: 'a' }] }), 'its default is a string'],
  [aTask({ params: [{ name: 'p', type: 'object' }] }), 'needs "properties"'],
  [aTask({ params: [{ name: 'p', type: 'number' }] }), 'can\'t be "number"'],
  [aTask({ params: [{ name: 'p', enum: ['a'], default: 'b' }] }), 'can\'t be "b"'],
  [aTask({ params: declared('p', 'p') }), 'param "p" appears twice'],
  [aTask({ results: declared('../up') }), 'not a valid name'],
  [aTask({ results: [{ name: 'r', value: 'text' }] }), "one of a step's results"],
  [anAction({ params: declared('p'), script: '$(params.p)' }), "script can't hold a param"],
  [anAction({ volumeMounts: [{ name: 'v', mountPath: '/v' }] }), 'from a param'],
  [
    files(anAction({ params: declared('p') }), aTask({ steps: [{ ref: { name: 'act' } }] })),
    'needs a value for param "p"',
  ],
  [files(anAction({}), aTask({ steps: [{ ref: { name: 'act' }, params: named({ p: 'x' }) }] })), 'has no param "p"'],
  // Pipelines
  [withTasks(task('a'), task('a')), 'task "a" appears twice'],
  [withTasks({ name: 'a' }), 'needs one of "taskRef"'],
  [withTasks(task('a', undefined, { taskRef: { name: 't' } })), '"taskSpec" can\'t be used with "taskRef"'],
  [withTasks(task('a', undefined, { runAfter: ['ghost'] })), 'task "ghost" is not declared'],
  [withTasks(writer({ runAfter: ['r'] }), reading('$(tasks.w.results.number)')), 'r -> w -> r'],
  [withTasks(writer(), reading('$(tasks.w.results.numbr)')), 'did you mean "number"?'],
  [withTasks(writer(), reading('$(tasks.w.status)')), "only in a pipeline's finally tasks"],
  [
    withTasks(writer({ matrix: { params: named({ n: ['1'] }) } }), reading('$(tasks.w.results.number[0])')),
    'only all together',
  ],
  [withTasks(task('a', undefined, { matrix: { params: named({ x: many(17), y: many(16) }) } })), '272 combinations'],
  [withTasks(reading('a', { matrix: { params: named({ p: ['a'] }) } })), 'both "matrix" and "params"'],
  [withTasks(task('a', undefined, { matrix: { params: named({ p: 'a' }) } })), 'must be an array'],
  [withTasks(task('a', undefined, { retries: 1, onError: 'continue' })), '"retries" can\'t be used with'],
  [withTasks(task('a', undefined, { workspaces: declared('w') })), 'the pipeline has no workspace "w"'],
  [withTasks(task('a', undefined, { when: when('$(workspaces.w.path)', 'x') })), 'available only in a task'],
  [withTasks({ name: 'a', pipelineRef: { name: 'p' } }), 'a pipeline that it is part of'],
  [withTasks({ name: 'a', taskRef: { apiVersion: 'example.test/v1' } }), 'a custom task needs "kind"'],
  [aPipeline({ finally: [task('f', undefined, { runAfter: ['a'] })] }), 'a finally task can\'t have "runAfter"'],
  [aPipeline({ finally: [writer(), reading('$(tasks.w.results.number)')] }), '"w" is a finally task'],
  [aPipeline({ tasks: [], finally: [task('f')] }), 'at least one item in "tasks"'],
  [aPipeline({ results: named({ r: 'text' }) }), "from a task's result"],
  [calling({ params: declared('p') }), 'task "a" needs a value for param "p"'],
  [calling(list, { params: named({ l: 'a' }) }), 'takes an array, but is given a string'],
  [calling({ workspaces: declared('w') }), 'needs a binding for workspace "w"'],
  [calling({}, { workspaces: declared('w') }, { workspaces: declared('w') }), 'the Task has no workspace "w"'],
  [
    calling(
      { workspaces: declared('w') },
      { workspaces: [{ name: 'w', workspace: 'w' }] },
      { workspaces: [{ name: 'w', optional: true }] },
    ),
    "can't do without it",
  ],
  [
    calling(
      { params: [{ name: 'p', enum: ['a'] }] },
      { params: named({ p: '$(params.q)' }) },
      { params: [{ name: 'q', enum: ['a', 'b'] }] },
    ),
    '"b" is not in the enum',
  ],
  [
    calling({ params: declared('p'), steps: [sh('$(params.p)')] }, { params: named({ p: '$(workspaces.w.path)' }) }),
    'workspace "w" is not declared',
  ],
  // Runs
  [resource('TaskRun', 'r', {}), 'needs one of "taskRef", "taskSpec"'],
  [resource('Taks', 'r', {}), 'did you mean "Task"?'],
  [resource('Task', 't', { steps: ok }, 'v2'), 'no version "v2"'],
  [taskRun({ steps: ok }, { workspaces: declared('w') }), 'needs one of "volumeClaimTemplate"'],
  [taskRun({ steps: ok }, { stepSpecs: declared('ghost') }), 'no step "ghost"'],
  [taskRun({ steps: ok }, { params: named({ a: '', A: '' }) }), 'without case'],
  [pipelineRun({ tasks: [task('a')] }, { timeouts: { tasks: '2h' } }), 'one hour by default'],
  [pipelineRun({ tasks: [task('a')] }, { timeouts: { pipeline: '3m', tasks: '2m', finally: '2m' } }), 'add up to more'],
  [
    pipelineRun({ tasks: [task('a')] }, { timeout: '1m', timeouts: { pipeline: '1m' } }, 'v1beta1'),
    'which replaced it',
  ],
  [pipelineRun({ tasks: [task('a')] }, { taskRunSpecs: [{ pipelineTaskName: 'ghost' }] }), 'no task "ghost"'],
])('fault %#', async (input, told) => {
  const { errors } = await lint(input);
  expect(errors.map(({ text }) => text)).toContainEqual(expect.stringContaining(told));
  expect(new Set(errors.map(({ place }) => place)).size).toBe(1);
});

test.each([
  [withTasks({ name: 'a', taskRef: { name: 'elsewhere' } }), 'Task "elsewhere" wasn\'t supplied'],
  [taskRun({ params: declared('p'), steps: ok }), 'pass -p p=VALUE'],
  [aTask({ params: [{ name: 'p', default: '$(params.q)' }] }), 'param "q" is not declared'],
  [calling({ params: [{ name: 'colour', default: '' }] }, { params: named({ color: 'x' }) }), 'did you mean "colour"?'],
  [withTasks(reading('$(HOME)')), "none of Tekton's variables"],
  [aStep({ resources: { limits: { cpu: 1 } } }), 'read as "computeResources"'],
  [
    withTasks(
      task('a', undefined, {
        matrix: { params: named({ x: ['1'], y: ['1'] }), include: [{ params: named({ x: '1', y: '2' }) }] },
      }),
    ),
    'only in part',
  ],
])('warning %#', async (input, told) => {
  const { errors, warnings } = await lint(input);
  expect([errors, warnings.map(({ text }) => text)]).toEqual([[], [expect.stringContaining(told)]]);
});

test.each([
  [pipelineRun({ tasks: [{ name: 'a', taskRef: { apiVersion: 'example.test/v1', kind: 'Wait' } }] }), 'a custom task'],
  [taskRun({ steps: [sh('#!win powershell\ndir')] }), 'Windows'],
  [taskRun({ steps: ok }, { debug: { breakpoints: { onFailure: 'enabled' } } }), '"debug"'],
  [taskRun({ volumes: [{ name: 'v', nfs: { server: 'x' } }], steps: ok }), '"nfs"'],
  [
    taskRun(
      { resources: { inputs: [{ name: 'r', type: 'storage' }] }, steps: ok },
      { resources: { inputs: [{ name: 'r', resourceSpec: { type: 'storage' } }] } },
      'v1beta1',
    ),
    '"storage"',
  ],
])('valid, but refused in a run %#', async (input, told) => {
  expect((await lint(input)).errors).toEqual([]);
  expect((await run(input)).errors).toMatchObject([{ code: 'unsupported', message: expect.stringContaining(told) }]);
});

test('a fault is placed inside a script, and descriptions are not scanned', async () => {
  const { errors } = await lint(`apiVersion: tekton.dev/v1
kind: Task
metadata: {name: t}
spec:
  description: Uses $(params.anything).
  steps:
    - image: busybox
      script: |
        echo $(date) $(params)
        echo $(cat $(results.nope.path))`);
  expect(errors).toMatchObject([{ place: 'test.yaml:10:20', marked: '$(results.nope.path)' }]);
});

test('a chain of 10,000 tasks is checked, and a cycle through it is told briefly', async () => {
  const tasks = many(10_000).map((n) =>
    task(`t${n}`, `echo $(tasks.t${(+n + 1) % 10_000}.results.r) > $(results.r.path)`),
  );
  const { errors } = await lint(aPipeline({ tasks }));
  expect(errors).toMatchObject([{ code: 'cycle', message: expect.stringMatching(/^.{50,200}$/) }]);
});

test('a variable with a value and a source is told of once', async () => {
  const { errors } = await lint(
    aStep({ env: [{ name: 'A', value: 'a', valueFrom: { fieldRef: { fieldPath: 'metadata.name' } } }] }),
  );
  expect(errors.map(({ text }) => text)).toEqual([expect.stringContaining(`"value" can't be used with "valueFrom"`)]);
});
