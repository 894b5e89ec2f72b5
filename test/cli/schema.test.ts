import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv } from 'ajv';
import { load, loadAll } from 'js-yaml';
import { expect, test } from 'vitest';
import { project, repository } from '../support/windlass.ts';

const tekton = (spec, version = 'v1') => `{apiVersion: tekton.dev/${version}, kind: Pipeline, spec: ${spec}}`;
const argo = (template) => `{apiVersion: argoproj.io/v1alpha1, kind: Workflow, spec: {templates: [${template}]}}`;

test('the schema passes the examples and other kinds, and finds slips however deep they lie', async () => {
  const validate = new Ajv({ strictTypes: false }).compile(JSON.parse((await project().windlass('schema')).stdout));
  const faultIn = (document) => (validate(document) ? undefined : validate.errors[0].instancePath);
  const folder = join(repository, 'examples');
  const examples = readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.yaml'))
    .flatMap((name) => loadAll(readFileSync(join(folder, name), 'utf8')));
  expect(examples.length).toBeGreaterThan(3);
  expect(examples.map(faultIn).filter(Boolean)).toEqual([]);

  const cases = [
    ['{apiVersion: v1, kind: Secret, data: {}}', undefined],
    [tekton('{tasks: [{name: a, taskSpec: {steps: [{imgae: i}]}}]}'), '/spec/tasks/0/taskSpec/steps/0'],
    [tekton('{tasks: [{name: a, when: [{operator: on}]}]}'), '/spec/tasks/0/when/0/operator'],
    [tekton('{tasks: [{name: a, retries: many}]}', 'v1beta1'), '/spec/tasks/0/retries'],
    [tekton('{tasks: [{name: a, taskSpec: {inputs: {params: []}}}]}', 'v1alpha1'), undefined],
    [
      argo('{name: a, steps: [[{name: b, inline: {suspend: {wait: 1}}}]]}'),
      '/spec/templates/0/steps/0/0/inline/suspend',
    ],
    [argo('{name: a, container: {image: i, env: [{value: v}]}}'), '/spec/templates/0/container/env/0'],
  ];
  expect(cases.map(([text]) => [text, faultIn(load(text))])).toEqual(cases);
});
