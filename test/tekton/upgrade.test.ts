import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readResources, Report, Source, toJson } from '../../src/manifests/index.ts';
import { upgradeSource } from '../../src/tekton/upgrade/index.ts';
import { lint, run } from '../support/in-process.ts';
import { project } from '../support/windlass.ts';
import { declared, files, named, pipelineRun, resultsOf, sh, task, taskRun } from './build.ts';

function upgraded(text: string) {
  const report = new Report();
  const result = upgradeSource(new Source('f', text), report);
  return {
    text: result,
    errors: report.diagnostics.filter(({ severity }) => severity === 'error').map(({ message }) => message),
  };
}

const head = (version, kind) => `apiVersion: tekton.dev/${version}\nkind: ${kind}\nmetadata: {name: x}\n`;

const OLD = `# Greets.
apiVersion: tekton.dev/v1alpha1
kind: ClusterTask
metadata:
  name: greet
spec:
  inputs:
    # Who is greeted.
    params:
    - name: who # no default
  results: [{name: said}]
  steps:
  - image: busybox
    script: echo "hello $(inputs.params.who)" > "$HOME/text"; touch started-here
  - image: busybox
    resources: {limits: {cpu: 1}}
    script: |
      ls; cat "$HOME/text" | tee $(results.said.path)
---
apiVersion: v1
kind: ConfigMap
metadata: {name:   untouched}
---
apiVersion: tekton.dev/v1beta1
kind: PipelineRun
metadata: {name: run}
spec:
  # Generous.
  timeout: 5m
  serviceAccountName: default
  podTemplate:
    env: [{name: A, value: b}]
  pipelineSpec:
    results: [{name: said, value: $(tasks.a.results.said)}]
    tasks:
      - name: a
        taskRef: {name: greet, kind: ClusterTask}
        params: [{name: who, value: world}]
`;

test('an upgraded file keeps its comments, is clean v1, and runs to the same result', async () => {
  const { text, errors } = upgraded(OLD);
  expect([errors, text.match(/#.*/g), upgraded(text).text]).toEqual([[], OLD.match(/#.*/g), text]);
  expect(text).not.toMatch(/v1alpha1|v1beta1|ClusterTask|inputs/);
  expect(text).toContain('{name:   untouched}');
  expect(await lint(text)).toMatchObject({ errors: [], warnings: [] });
  const [before, after] = [await run(OLD), await run(text)];
  expect([after.logs, resultsOf(after)]).toEqual([before.logs, resultsOf(before)]);
  expect(after.logs).toEqual(['started-here', 'hello world']);
});

test.each([
  [
    'PipelineRun',
    'spec: {pipelineRef: {name: p}, timeout: 1m}',
    'spec: {pipelineRef: {name: p}, timeouts: {pipeline: 1m}}',
  ],
  [
    'PipelineRun',
    'spec:\n  timeout: 9m\n  pipelineRef: {name: p}\n  timeouts: {tasks: 1m}',
    'spec:\n  pipelineRef: {name: p}\n  timeouts: {tasks: 1m, pipeline: 9m}',
  ],
  [
    'PipelineRun',
    'spec:\n  pipelineRef: {name: p}\n  serviceAccountNames:\n  - taskName: a\n    serviceAccountName: b',
    'spec:\n  pipelineRef: {name: p}\n  taskRunSpecs:\n  - pipelineTaskName: a\n    serviceAccountName: b',
  ],
  [
    'PipelineRun',
    'spec:\n  pipelineRef:\n    name: p\n    bundle: example.test/b',
    'spec:\n  pipelineRef:\n    resolver: bundles\n    params:\n      - name: bundle\n        value: example.test/b\n      - name: name\n        value: p\n      - name: kind\n        value: pipeline',
  ],
  [
    'Task',
    'spec:\n  resources: {} # none\n  steps:\n  - workingdir: /a\n    image: x',
    'spec:\n  # none\n  steps:\n  - workingDir: /a\n    image: x',
  ],
  [
    'Task',
    'spec:\n  steps:\n  - &s {image: x, resources: {}}\n  - *s\n  inputs: # old\n    params: []',
    'spec:\n  steps:\n  - &s {image: x, computeResources: {}}\n  - *s\n  params: []\n  # old',
  ],
])('rewriting %#', (kind, before, after) => {
  expect(upgraded(`${head('v1beta1', kind)}${before}\n`)).toEqual({
    text: `${head('v1', kind)}${after}\n`,
    errors: [],
  });
});

test('JSON stays JSON, also in a List', () => {
  const old = files(
    taskRun(
      { inputs: { params: declared('p') }, steps: [sh('true')] },
      { inputs: { params: named({ p: 'v' }) } },
      'v1alpha1',
    ),
    pipelineRun({ tasks: [task('a')] }, { timeout: '1m' }, 'v1beta1'),
  );
  const stepTemplate = { workingDir: '/workspace', env: named({ HOME: '/tekton/home' }) };
  expect(JSON.parse(upgraded(`${JSON.stringify(old, null, 2)}\n`).text)).toEqual(
    files(
      taskRun({ params: declared('p'), steps: [sh('true')], stepTemplate }, { params: named({ p: 'v' }) }),
      pipelineRun({ tasks: [task('a')] }, { timeouts: { pipeline: '1m' } }),
    ),
  );
});

test.each([
  ['PipelineResource', 'spec: {type: git}', 'the kind PipelineResource has no v1 form'],
  ['Task', 'spec: {inputs: {resources: [{name: r, type: git}]}, steps: [{image: x}]}', '"resources" has no v1 form'],
  ['Task', 'spec: {steps: [{image: x, tty: true}]}', '"tty" has no v1 form'],
  [
    'Pipeline',
    'spec: {tasks: [{name: a, taskRef: {name: t}, conditions: [{conditionRef: c}]}]}',
    '"conditions" has no v1 form',
  ],
  [
    'PipelineRun',
    'spec: {pipelineRef: {name: p}, serviceAccountNames: &l [{taskName: a}], taskRunSpecs: *l}',
    "can't be rewritten safely",
  ],
])('a %s with %s is left as it is', (kind, spec, told) => {
  const text = `${head('v1alpha1', kind)}${spec}\n`;
  expect(upgraded(text)).toEqual({ text, errors: [expect.stringContaining(told)] });
});

test('the command prints a diff, and with --write keeps the line ends', async () => {
  const windows = OLD.replaceAll('\n', '\r\n');
  const { windlass, folder } = project({ 'old.yaml': windows });
  const saved = () => readFileSync(`${folder}/old.yaml`, 'utf8');
  const shown = await windlass('upgrade', 'old.yaml');
  expect(shown.stdout).toContain('\n-apiVersion: tekton.dev/v1beta1\n+apiVersion: tekton.dev/v1\n');
  expect([shown.code, saved()]).toEqual([0, windows]);
  expect(await windlass('upgrade', '--write', '.')).toMatchObject({ code: 0, stdout: '' });
  expect(saved()).toBe(upgraded(OLD).text.replaceAll('\n', '\r\n'));
});

test('variables in braces get parentheses', () => {
  const spec =
    'spec:\n  inputs:\n    params: [{name: p}]\n  steps:\n  - image: a\n    script: echo ${inputs.params.p} ${p}\n';
  expect(upgraded(head('v1alpha1', 'Task') + spec).text).toContain('script: echo $(params.p) ${p}\n');
});

const OLD_LISTS = ['\n    - taskName: a\n      serviceAccountName: sa', ' [{taskName: a, serviceAccountName: sa}]'];
const NEW_LISTS = ['\n  - pipelineTaskName: b', ' [{pipelineTaskName: b}]'];

test.each(OLD_LISTS.flatMap((old) => NEW_LISTS.map((present) => [old, present])))(
  'serviceAccountNames %j joins taskRunSpecs %j',
  (old, present) => {
    const spec = `spec:\n  pipelineRef: {name: p}\n  # Who runs.\n  serviceAccountNames:${old}\n  taskRunSpecs:${present}\n`;
    const { text, errors } = upgraded(head('v1beta1', 'PipelineRun') + spec);
    const [{ node }] = readResources({ source: new Source('f', text), discovered: false }, new Report());
    expect([errors, text.includes('# Who runs.'), toJson(node).spec.taskRunSpecs]).toEqual([
      [],
      true,
      [{ pipelineTaskName: 'a', serviceAccountName: 'sa' }, { pipelineTaskName: 'b' }],
    ]);
  },
);
