import fc from 'fast-check';
import { expect, test } from 'vitest';
import { lint } from '../../../test/support/in-process.ts';
import { convertObject } from './index.ts';

const object = (version: string, kind: string, spec: object, more = {}) => ({
  apiVersion: `tekton.dev/${version}`,
  kind,
  metadata: { name: 'x' },
  spec,
  ...more,
});
const as = (version: string, from: object) => JSON.parse(JSON.stringify(convertObject(from, `tekton.dev/${version}`)));

const OLD_TASK = object('v1alpha1', 'Task', {
  inputs: { params: [{ name: 'who' }], resources: [{ name: 'src', type: 'git' }] },
  steps: [{ image: 'i', args: ['${inputs.params.who}', '$(inputs.params.who)'], resources: { limits: { cpu: '1' } } }],
});
const OLD_RUN = object('v1beta1', 'PipelineRun', {
  pipelineRef: { name: 'p', bundle: 'localhost/b:1' },
  serviceAccountName: 'sa',
  timeout: '5m',
  taskRunSpecs: [{ pipelineTaskName: 'a', taskServiceAccountName: 'other' }],
});

test('a v1alpha1 Task means the same as v1, and keeps what v1 has no form for', async () => {
  const task = as('v1', OLD_TASK);
  expect(task.spec).toEqual({
    params: [{ name: 'who' }],
    resources: { inputs: [{ name: 'src', type: 'git' }] },
    stepTemplate: { workingDir: '/workspace', env: [{ name: 'HOME', value: '/tekton/home' }] },
    steps: [{ image: 'i', args: ['$(params.who)', '$(params.who)'], computeResources: { limits: { cpu: '1' } } }],
  });
  expect((await lint(task)).errors).toEqual([]);
});

test('a v1beta1 PipelineRun has its fields where v1 has them', () => {
  expect(as('v1', OLD_RUN).spec).toEqual({
    pipelineRef: {
      resolver: 'bundles',
      params: [
        { name: 'bundle', value: 'localhost/b:1' },
        { name: 'name', value: 'p' },
        { name: 'kind', value: 'pipeline' },
      ],
    },
    taskRunTemplate: { serviceAccountName: 'sa' },
    timeouts: { pipeline: '5m' },
    taskRunSpecs: [{ pipelineTaskName: 'a', serviceAccountName: 'other' }],
  });
});

test.each([OLD_TASK, OLD_RUN])('a $kind reads back as it was written', (old) => {
  expect(as(old.apiVersion.split('/')[1], as('v1', old))).toEqual(old);
});

test('an old client reads a v1 run, and its results, in its own words', () => {
  const results = [{ name: 'r', value: 'v' }];
  const run = object('v1', 'PipelineRun', { taskRunTemplate: { serviceAccountName: 'sa' } }, { status: { results } });
  expect(as('v1beta1', run)).toEqual(
    object('v1beta1', 'PipelineRun', { serviceAccountName: 'sa' }, { status: { pipelineResults: results } }),
  );
});

test('cancelling leaves the rest as it was written, and any other edit is never undone', () => {
  const stored = as('v1', OLD_RUN);
  expect(as('v1beta1', { ...stored, spec: { ...stored.spec, status: 'Cancelled' } }).spec).toEqual({
    ...OLD_RUN.spec,
    status: 'Cancelled',
  });
  const edited = as('v1beta1', { ...stored, spec: { ...stored.spec, timeouts: { pipeline: '9m' } } });
  expect([edited.spec.timeout, edited.spec.timeouts]).toEqual([undefined, { pipeline: '9m' }]);
});

test('any spec at all survives the way to any version and back', () => {
  const fields = fc.constantFrom(
    ...'inputs outputs params resources computeResources steps stepTemplate env taskSpec taskRef bundle name tasks pipelineSpec'.split(
      ' ',
    ),
    ...'serviceAccountName serviceAccount podTemplate taskRunTemplate timeout timeouts taskRunSpecs constructor __proto__'.split(
      ' ',
    ),
  );
  const { spec } = fc.letrec((tie) => ({
    spec: fc.array(fc.tuple(fields, tie('value')), { maxLength: 4 }).map(Object.fromEntries),
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom('a', '$(inputs.params.x)', 1, null),
      tie('spec'),
      fc.array(tie('spec'), { maxLength: 2 }),
    ),
  }));
  const versions = fc.constantFrom('v1', 'v1beta1', 'v1alpha1');
  const kinds = fc.constantFrom('Task', 'TaskRun', 'Pipeline', 'PipelineRun');
  fc.assert(
    fc.property(spec, kinds, versions, versions, (written, kind, from, to) => {
      const original = JSON.parse(JSON.stringify(object(from, kind, written)));
      expect(as(from, as(to, original))).toEqual(original);
    }),
    { numRuns: 1000 },
  );
});
