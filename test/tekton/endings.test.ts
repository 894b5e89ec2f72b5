// Tekton's reasons, messages and names, where a run does not simply succeed or fail.
import { expect, test } from 'vitest';
import { run } from '../support/in-process.ts';
import { project } from '../support/windlass.ts';
import { conditionOf, files, named, never, pipelineRun, resource, sh, skipsOf, task } from './build.ts';

const letters = task('make', `printf '["a"]' > $(results.r.path)`, { types: { r: { type: 'array' } } });
const asNumber = (reference) => [{ cel: `int('${reference}') > 1` }];

test.each([{ pipeline: '1h', tasks: '1h' }, { tasks: '1h' }, { pipeline: '1h', finally: '1h' }])(
  'a part that is left no time by %j has no limit of its own',
  async (timeouts) => {
    const spec = { tasks: [task('a', 'sleep 0.1; echo a')], finally: [task('z', 'sleep 0.1; echo z')] };
    const ran = await run(pipelineRun(spec, { timeouts }));
    expect([ran.logs, conditionOf(ran).reason]).toEqual([['a', 'z'], 'Succeeded']);
  },
);

test.each([
  [
    { params: named({ p: '$(tasks.make.results.r[1])' }), onError: 'continue' },
    'PipelineValidationFailed',
    'no item 1',
  ],
  [{ when: asNumber('$(tasks.make.results.r[0])') }, 'CELEvaluationFailed', "int('a')"],
])('a result that does not fit %j fails the run, and starts no TaskRun', async (fields, reason, told) => {
  const ran = await run(pipelineRun({ tasks: [letters, task('use', undefined, fields)], finally: [task('z')] }));
  expect(conditionOf(ran)).toMatchObject({ status: 'False', reason, message: expect.stringContaining(told) });
  expect(ran.resource.status.childReferences.map(({ name }) => name)).toEqual(['pr-make', 'pr-z']);
});

test("CEL that can't do without a skipped task's result skips its task", async () => {
  const tasks = [{ ...letters, when: never }, task('use', undefined, { when: asNumber('$(tasks.make.results.r[0])') })];
  const ran = await run(pipelineRun({ tasks }));
  expect([conditionOf(ran).reason, skipsOf(ran).use]).toEqual(['Completed', 'Results were missing']);
});

test('an ignored timeout keeps its reason', async () => {
  const tasks = [task('slow', 'exec sleep 60', { timeout: '100ms', onError: 'continue' })];
  const ran = await run(pipelineRun({ tasks, finally: [task('z', 'echo $(tasks.slow.reason)')] }));
  expect([ran.logs, conditionOf(ran).reason]).toEqual([['TaskRunTimeout'], 'Succeeded']);
});

test("a combination's shortened name ends with its index", async () => {
  const tasks = [task('t'.repeat(62), 'true', { matrix: { params: named({ p: ['a', 'b'] }) } })];
  const [first, second] = (await run(pipelineRun({ tasks }))).resource.status.childReferences.map(({ name }) => name);
  expect(first).toMatch(/^pr[\da-f]{32}-t{26}-0$/);
  expect(second).toBe(first.replace(/0$/, '1'));
});

test('progress lines name the task of a Condition, and mark an ignored combination', async () => {
  const tasks = [
    task('a', 'true', { conditions: [{ conditionRef: 'no' }] }),
    task('b', 'false', { onError: 'continue', matrix: { params: named({ p: ['x', 'y'] }) } }),
  ];
  const file = files(
    resource('Condition', 'no', { check: sh('false') }, 'v1alpha1'),
    pipelineRun({ tasks }, {}, 'v1beta1'),
  );
  const { stdout, stderr } = await project({ file }).run('file');
  expect(stdout + stderr).toMatch(/a, condition no-0 skipped/);
  expect(stdout + stderr).toMatch(/b-1 \(y\) failed.*\(ignored\)/);
});
