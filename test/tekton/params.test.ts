import { expect, test } from 'vitest';
import { run } from '../support/in-process.ts';
import {
  conditionOf,
  declared,
  files,
  keys,
  named,
  pipelineRun,
  resource,
  resultsOf,
  sh,
  task,
  taskRun,
} from './build.ts';

const PRINT_ARGS = 'printf "<%s>" "$@"; echo';

test('every spelling of a param gives its value, and no dollar sign in a script changes', async () => {
  const script = `echo '$(params.a) $(params["a"]) $(inputs.params.a) $(params["x.y"]) $$ $(date) $(results.sh -v)'`;
  const { logs } = await run(taskRun({ steps: [sh(script)] }, { params: named({ a: '$&$$', 'x.y': 7 }) }));
  expect(logs).toEqual(['$&$$ $&$$ $&$$ 7 $$ $(date) $(results.sh -v)']);
});

test('an array expands as a whole item, and can be indexed anywhere', async () => {
  const args = ['first', '$(params.list[*])', '$(params.none)', 'at-$(params.list[1])'];
  const { logs } = await run(
    taskRun({ steps: [sh(PRINT_ARGS, { args })] }, { params: named({ list: ['a b', ''], none: [] }) }),
  );
  expect(logs).toEqual(['<first><a b><><at->']);
});

test("an object merges by key: the run's over the Task's default over the StepAction's", async () => {
  const object = (fallback) => [{ name: 'o', properties: keys(...Object.keys(fallback)), default: fallback }];
  const action = { ...sh(PRINT_ARGS), args: ['$(params.o.a)', '$(params.o.b)', '$(params.o.c)'] };
  const steps = [{ ref: { name: 'show' }, params: named({ o: '$(params.o[*])' }) }];
  const { logs } = await run(
    files(
      resource(
        'StepAction',
        'show',
        { ...action, params: object({ a: 'action', b: 'action', c: 'action' }) },
        'v1beta1',
      ),
      taskRun({ params: object({ a: 'task', b: 'task' }), steps }, { params: named({ o: { a: 'run' } }) }),
    ),
  );
  expect(logs).toEqual(['<run><task><action>']);
});

test("an inline task sees outer params: its own value beats the run's, which beats its default", async () => {
  const taskSpec = {
    params: ['a', 'b', 'c'].map((name) => ({ name, default: 'default' })),
    steps: [sh('echo $(params.a) $(params.b) $(params.c) $(params.d)')],
  };
  const tasks = [{ name: 't', params: named({ a: 'task' }), taskSpec }];
  const { logs } = await run(pipelineRun({ tasks }, { params: named({ a: 'run', b: 'run', d: 'extra' }) }));
  expect(logs).toEqual(['task run default extra']);
});

test('a default may name another param, and a name may be built from one', async () => {
  const params = [
    { name: 'a', default: '$(params.b)!' },
    { name: 'b', default: 'c' },
    { name: 'c', default: 'found' },
  ];
  const { logs } = await run(taskRun({ params, steps: [sh('echo $(params.a) $(params.$(params.b))')] }));
  expect(logs).toEqual(['c! found']);
});

test("a task's variables in a param's value resolve in the task that receives it", async () => {
  const say = {
    params: declared('text'),
    workspaces: declared('src'),
    steps: [sh('echo $(params.text); test -d $(workspaces.src.path)')],
  };
  const params = named({
    text: '$(context.taskRun.name) $(context.task.name) $(workspaces.src.bound) $(context.pipelineRun.name)',
  });
  const tasks = [{ name: 't', taskRef: { name: 'say' }, params, workspaces: [{ name: 'src', workspace: 'w' }] }];
  const { logs } = await run(
    files(resource('Task', 'say', say), pipelineRun({ tasks }, { workspaces: [{ name: 'w', emptyDir: {} }] })),
  );
  expect(logs).toEqual(['pr-t say true pr']);
});

test("Kubernetes' variables expand in what the user wrote, and nothing expands in a result", async () => {
  const step = sh(PRINT_ARGS, {
    env: named({ V: 'env' }),
    args: ['$(V)', '$$(V)', '$(params.mine)', '$(params.data)'],
  });
  const tasks = [
    task('make', `printf '%s' '$''(V) $$ $''(params.mine)' > $(results.r.path)`),
    { name: 'use', params: named({ mine: '$(V)', data: '$(tasks.make.results.r)' }), taskSpec: { steps: [step] } },
  ];
  expect((await run(pipelineRun({ tasks }))).logs).toEqual(['<env><$(V)><env><$(V) $$ $(params.mine)>']);
});

test('a Task is started by itself with -p, and the resource shows the values', async () => {
  const params = [
    { name: 's' },
    { name: 'l', type: 'array' },
    { name: 'o', properties: keys('a', 'b'), default: { b: '2' } },
  ];
  const definition = resource('Task', 'show', {
    params,
    steps: [sh(PRINT_ARGS, { args: ['$(params.s)', '$(params.l)', '$(params.o.a)$(params.o.b)'] })],
  });
  const ran = await run(definition, { params: { s: '[x]', l: '["a", "b"]', o: '{"a": "1"}' } });
  expect(ran.logs).toEqual(['<[x]><a><b><12>']);
  expect(ran.resource.spec).toEqual({
    taskRef: { name: 'show' },
    params: named({ s: '[x]', l: ['a', 'b'], o: { a: '1', b: '2' } }),
  });
  const refused = await run(definition, { params: { l: 'a', o: '{}' } });
  expect(refused.errors.map(({ message }) => message).sort()).toEqual([
    'Task "show" needs a value for param "s"',
    'param "l" takes an array',
    'param "o" lacks "a"',
  ]);
});

test('a result outside an enum fails the run', async () => {
  const taskSpec = { params: [{ name: 'p', enum: ['a'] }], steps: [sh('echo ran')] };
  const tasks = [
    task('make', 'printf b > $(results.r.path)'),
    { name: 'use', params: named({ p: '$(tasks.make.results.r)' }), taskSpec },
  ];
  const ran = await run(pipelineRun({ tasks }));
  expect([ran.logs, conditionOf(ran).reason]).toEqual([[], 'InvalidParamValue']);
});

test('names that JavaScript treats specially are ordinary', async () => {
  const types = { constructor: { properties: keys('a') } };
  const tasks = [
    task('constructor', `printf '{"a":"1","__proto__":"$(params.__proto__)"}' > $(results.constructor.path)`, {
      types,
    }),
  ];
  const results = named({ toString: '$(tasks.constructor.results.constructor[*])' });
  const ran = await run(pipelineRun({ tasks, results }, { params: [{ name: '__proto__', value: 'p' }] }));
  expect(JSON.stringify(resultsOf(ran))).toBe('{"toString":{"a":"1","__proto__":"p"}}');
});

test('--keep-unresolved leaves the text, with a warning', async () => {
  const ran = await run(taskRun({ steps: [sh("echo '$(params.nope)'")] }), { keepUnresolved: true });
  expect([ran.logs, ran.warnings.map(({ marked }) => marked)]).toEqual([['$(params.nope)'], ['$(params.nope)']]);
});

test('empty text passes an enum, as a default and as a value', async () => {
  const params = [
    { name: 'a', enum: ['x'], default: '' },
    { name: 'b', enum: ['x'] },
  ];
  const ran = await run(
    taskRun({ params, steps: [sh('echo "<$(params.a)$(params.b)>"')] }, { params: named({ b: '' }) }),
  );
  expect(ran.logs).toEqual(['<>']);
});

test("-p warns of a key that the object doesn't declare", async () => {
  const params = [{ name: 'o', properties: keys('key'), default: { key: 'a' } }];
  const ran = await run(taskRun({ params, steps: [sh('true')] }), { params: { o: '{"kee": "b"}' } });
  expect(ran.warnings).toMatchObject([{ hint: 'did you mean "key"?' }]);
});
