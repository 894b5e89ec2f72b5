import { expect, test } from 'vitest';
import { lint } from '../support/in-process.ts';
import { declared, named, pipelineRun, resource, sh, task } from './build.ts';

const spec = { params: declared('repo'), results: declared('d'), workspaces: declared('src') };
const aScript = (script) => resource('Task', 't', { ...spec, steps: [sh(script)] });
const aPipeline = (fields, more = {}) =>
  resource('Pipeline', 'p', {
    params: declared('repo'),
    tasks: [task('a', ': $(results.r.path)'), task('b', undefined, fields)],
    ...more,
  });

test.each([
  ['$(param.repo)', '$(params.repo)'],
  ['$(Params.repo)', '$(params.repo)'],
  ['$(parameters.repo)', '$(params.repo)'],
  ['$(inputs.parameters.repo)', '$(inputs.params.repo)'],
  ['$( params.repo )', '$(params.repo)'],
  ['${params.repo}', '$(params.repo)'],
  ['$(result.d.path)', '$(results.d.path)'],
  ['$(workspace.src.path)', '$(workspaces.src.path)'],
  ['$(contxt.task.name)', '$(context.task.name)'],
])('%s is taken for a slip for %s', async (written, meant) => {
  const { errors, warnings } = await lint(aScript(`echo "$(cat ${written})"`));
  expect([errors, warnings]).toMatchObject([[], [{ marked: written, hint: `did you mean ${meant}?` }]]);
});

test("what wouldn't resolve if it were mended is a shell's own", async () => {
  const script =
    'echo $(param.sh) $(result.sh) ${params[0]} ${results[@]} $(workspace.x.path) $(task.a.results.r) $(params.repo)';
  expect(await lint(aScript(script))).toMatchObject({ errors: [], warnings: [] });
});

test.each([
  [aPipeline({ params: named({ p: '$(task.a.results.r)' }) }), 'did you mean $(tasks.a.results.r)?'],
  [aPipeline({ taskSpec: undefined, pipelineSpec: { tasks: [task('c')] }, retries: 1 }), '"retries" has no effect'],
  [
    pipelineRun(
      { tasks: [{ name: 'a', pipelineSpec: { tasks: [task('c')] } }] },
      { taskRunSpecs: [{ pipelineTaskName: 'a', serviceAccountName: 'robot' }] },
    ),
    '"serviceAccountName" has no effect',
  ],
  [aPipeline({ displayName: 'Build $(params.rep)' }), 'did you mean "repo"?'],
  [aPipeline({}, { results: [{ name: 'r', type: 'array', value: '$(tasks.a.results.r)' }] }), 'will be a string'],
  [
    aPipeline({
      params: named({ p: '$(params.repo)' }),
      taskSpec: { params: [{ name: 'p', enum: ['a'] }], steps: [sh('true')] },
    }),
    'has no enum',
  ],
  [
    aPipeline(
      { workspaces: declared('w'), taskSpec: { workspaces: declared('w'), steps: [sh('true')] } },
      { workspaces: [{ name: 'w', optional: true }] },
    ),
    `is optional, but task "b" can't do without it`,
  ],
])('a pipeline is warned %#', async (input, told) => {
  expect(await lint(input)).toMatchObject({ errors: [], warnings: [{ text: expect.stringContaining(told) }] });
});
