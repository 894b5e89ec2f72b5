// Input past a limit is refused by name, through the built command and in a small heap. docs/limits.md lists them.
import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { project } from './support/windlass.ts';

const MIB = 2 ** 20;
const environment = { NODE_OPTIONS: '--max-old-space-size=256' };

const times = (count: number, make: (index: number) => string, separator = '') =>
  Array.from({ length: count }, (_, index) => make(index)).join(separator);

const workflow = (...templates: string[]) => `apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata: {name: w}
spec:
  entrypoint: main
  templates:
  - {name: leaf, container: {image: a, command: [x]}}
${templates.map((template) => `  - {${template}}\n`).join('')}`;

const calling = (name: string, callee: string, rest: string) =>
  `name: ${name}, steps: [[{name: a, template: ${callee}, ${rest}}]]`;

const tekton = (kind: string, name: string, spec: string) =>
  `---\napiVersion: tekton.dev/v1\nkind: ${kind}\nmetadata: {name: ${name}}\nspec: {${spec}}\n`;

const STEPS = 'steps: [{image: a, script: x}]';

/** Each pipeline runs the next, once for each of `names`. */
const nestedPipelines = (depth: number, names: string[]) =>
  tekton('PipelineRun', 'run', 'pipelineRef: {name: p0}') +
  times(depth, (level) => {
    const tasks = names.map((name) => `{name: ${name}, pipelineRef: {name: p${level + 1}}}`);
    return tekton('Pipeline', `p${level}`, `tasks: [${tasks.join()}]`);
  }) +
  tekton('Pipeline', `p${depth}`, `tasks: [{name: a, taskSpec: {${STEPS}}}]`);

const doublingParams = (first: string, next: (reference: string) => string) => {
  const params = times(40, (index) => `{name: p${index + 1}, default: ${next(`params.p${index}`)}}`, ',');
  return tekton('Task', 't', `params: [{name: p0, default: ${first}}, ${params}], ${STEPS}`);
};

const laughs = (levels: number, use: (alias: string) => string) =>
  `a0: &a0 {x: x}\n${times(levels, (level) => `a${level + 1}: &a${level + 1} ${use(`*a${level}`)}\n`)}`;

/** Within the limit for one document. */
const ALIASED = `kind: ConfigMap\n${laughs(16, (alias) => `[${alias}, ${alias}]`)}`;

const attempt = (files, ...args: string[]) =>
  project(files).start(['run', ...args, '--runtime', 'mock'], { environment }).ended;

describe('before the run', () => {
  test.each([
    ['lines', () => '\r'.repeat(20_000_000), 'more lines than the limit of 5,000,000'],
    ['documents', () => '{"a":1}'.repeat(2_000_000), 'more documents than the limit of 1,000,000'],
    ['dense values', () => `[${'{},'.repeat(20_000_000)}]`, 'more values than the limit of 5,000,000'],
    ['nested lists', () => '['.repeat(1_000_000), 'values nest more than 100 deep'],
    ['nested JSON', () => `${'{"a":'.repeat(100_000)}1${'}'.repeat(100_000)}`, 'values nest more than 100 deep'],
    ['aliases', () => laughs(40, (alias) => `[${alias}, ${alias}]`), 'aliases expand to more than the limit'],
    ['merge keys', () => laughs(40, (alias) => `{a: {<<: ${alias}}, b: {<<: ${alias}}}`), 'aliases expand to more'],
    ['aliases in many documents', () => times(100, () => ALIASED, '---\n'), 'more values than the limit'],
    [
      'a sequence',
      () => workflow(calling('main', 'leaf', 'withSequence: {count: 1000000000}')),
      'a loop may have at most 1000000 items',
    ],
    [
      'a list in a parameter',
      () => workflow(calling('main', 'leaf', `withParam: '[${'{},'.repeat(5_000_000)}1]'`)),
      'a loop may have at most 1000000 items',
    ],
    [
      'loops in loops',
      () =>
        workflow(
          calling('main', 'inner', 'withSequence: {count: 10000}'),
          calling('inner', 'leaf', 'withSequence: {count: 10000}'),
        ),
      'more steps, tasks and items than the limit of 1,200,000',
    ],
    [
      'a nested condition',
      () => workflow(calling('main', 'leaf', `when: "${'('.repeat(10_000)}true${')'.repeat(10_000)}"`)),
      'nested more than 250 levels deep',
    ],
    [
      'a matrix',
      () => {
        const params = times(40, (index) => `{name: p${index}, value: [a, b]}`, ',');
        return tekton('Pipeline', 'p', `tasks: [{name: a, matrix: {params: [${params}]}, taskSpec: {${STEPS}}}]`);
      },
      'combinations, and the limit is 256',
    ],
    ['deep pipelines', () => nestedPipelines(60, ['a']), 'nests more than 50 deep'],
    ['pipelines that branch', () => nestedPipelines(40, ['a', 'b']), 'more child pipelines than the limit of 20,000'],
    ['a text that doubles', () => doublingParams('x', (name) => `"$(${name})$(${name})"`), 'grows past the limit'],
    [
      'an array that doubles',
      () => doublingParams('[x]', (name) => `["$(${name}[*])", "$(${name}[*])"]`),
      'grows past the limit of 1,000,000 items',
    ],
  ])('%s', async (_, text, message) => {
    const { code, stderr } = await attempt({ 'a.yaml': text() }, 'a.yaml');
    expect(stderr.slice(0, 2000)).toMatch(new RegExp(`^a\\.yaml(:\\d+:\\d+)?: error: .*${message}`, 'm'));
    expect(code).toBe(2);
  });

  test('a file that is too large, also on standard input', async () => {
    const here = project({ 'a.yaml': '' });
    truncateSync(join(here.folder, 'a.yaml'), 4096 * MIB);
    const { code, stdout } = await here.start(['lint', 'a.yaml', '-'], { input: '#'.repeat(65 * MIB), environment })
      .ended;
    expect(stdout.match(/^.*(?=: error: the file is larger than the limit of 64 MiB)/gm)).toEqual([
      '<stdin>',
      'a.yaml',
    ]);
    expect(code).toBe(2);
  });

  test('the files of a folder share the limit on values', async () => {
    const files = Object.fromEntries(Array.from({ length: 100 }, (_, index) => [`${index}.yaml`, ALIASED]));
    expect(await attempt(files, '.')).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/^\d+\.yaml:\d+:\d+: error: the input has more values than the limit/),
    });
  });
});

describe('during the run', () => {
  const takes = (name: string, value: string) => `inputs: {parameters: [{name: ${name}, value: "${value}"}]}`;
  const passes = (value: string) => `arguments: {parameters: [{name: p, value: "${value}"}]}`;
  test.each([
    ['a recursion', workflow(calling('main', 'main', 'when: "true"')), 'templates may nest 1,000 deep'],
    [
      'a recursion through a wide loop',
      workflow(calling('main', 'main', 'withSequence: {count: 1000000}')),
      'more steps, tasks, items and attempts than the limit of 1,200,000',
    ],
    [
      'a recursion that branches and grows',
      workflow(
        `${takes('p', 'x'.repeat(100_000))}, ${calling('main', 'main', `withItems: [1, 2], ${passes('{{inputs.parameters.p}}'.repeat(2))}`)}`,
      ),
      'the parameters of a recursion may grow by 64 MiB',
    ],
    [
      'JSON that is nested in a parameter',
      workflow(
        `${takes('p', '['.repeat(100_000) + ']'.repeat(100_000))}, ${calling('main', 'leaf', 'withParam: "{{=toJson(fromJSON(inputs.parameters.p))}}"')}`,
      ),
      'nested more than 500 levels',
    ],
  ])('%s', async (_, text, message) => {
    const { code, stderr } = await project({ 'a.yaml': text }).start(['run', 'a.yaml', '--runtime', 'mock'], {
      environment: { NODE_OPTIONS: '--max-old-space-size=768' },
    }).ended;
    expect(stderr.slice(-5000)).toMatch(new RegExp(`a\\.yaml:\\d+:\\d+: .*${message}`));
    expect(code).toBe(1);
  });
});

describe('what is within the limits is read', () => {
  const task = tekton('Task', 't', STEPS);
  const json = (data: string) =>
    JSON.stringify({ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'c' }, data: { data } });
  test.each([
    ['millions of comment lines', () => `${'#\n'.repeat(2_000_000)}${task}${'#\n'.repeat(2_000_000)}`],
    ['a string with millions of commas', () => json(','.repeat(6_000_000))],
    ['a fan of a million', () => workflow(calling('main', 'leaf', 'withSequence: {count: 1000000}'))],
  ])('%s', async (_, text) => {
    const linted = await project({ 'a.yaml': text() }).start(['lint', 'a.yaml'], { environment }).ended;
    expect(linted).toMatchObject({ code: 0, stdout: '' });
  });
});
