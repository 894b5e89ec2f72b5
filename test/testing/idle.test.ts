import { expect, test } from 'vitest';
import { pipelineRun } from '../support/manifests.ts';
import { runSuite } from './suites.ts';

const PIPELINE = pipelineRun({ a: { steps: { s: 'true' } } });
const errorsOf = async (text) => (await runSuite(PIPELINE, text)).errors;

test.each([
  '{phase: }',
  '{tasks: {}}',
  '{order: []}',
  '{order: [[]]}',
  '{elapsed: {atLeast: 0s, atMost: }}',
  '{message: {contains: Tasks, lacks: }}',
  '{tasks: {a: {phase: }}}',
  '{tasks: {a: {params: {}}}}',
  '{tasks: {a: {phase: Succeeded, exitCode: null}}}',
])('%s asserts nothing, which is an error', async (expected) => {
  expect(await errorsOf(`tests: [{name: t, expect: ${expected}}]`)).toEqual([
    expect.stringMatching(/is empty, so it asserts nothing/),
  ]);
});

test.each([
  'tests: [{name: t, expect: {phase: Failed}}]\ntests: [{name: u}]',
  'tests: [{name: t, expect: {tasks: {a: Failed, a: Succeeded}}}]',
  'tests: [{name: t, mocks: {a: fail}, mocks: {a: succeed}}]',
])('a key that is set twice drops nothing: %s', async (text) => {
  expect(await errorsOf(text)).toEqual([expect.stringMatching(/is set twice/)]);
});

test('a value may be null or empty', async () => {
  const outputs = '{r: null, list: [], map: {}}';
  expect(await errorsOf(`tests: [{name: t, expect: {outputs: ${outputs}, logs: {equals: ""}}}]`)).toEqual([]);
});
