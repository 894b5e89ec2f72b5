import { expect, test } from 'vitest';
import { check, load } from '../../src/index.ts';
import { core, list, resource, step, yaml } from '../resolvers/support.ts';
import { project } from '../support/windlass.ts';

const steps = [step('true')];
const task = (fields, version = 'v1') => ({
  ...resource('Task', 'a', { steps, ...fields }),
  apiVersion: `tekton.dev/${version}`,
});
const stepWith = (fields, version = 'v1') => task({ steps: [{ ...steps[0], ...fields }] }, version);
const producer = (fields = {}) => ({ name: 'a', taskSpec: { results: [{ name: 'r' }], steps }, ...fields });
const consumer = (fields) => ({ name: 'b', taskSpec: { steps }, ...fields });
const pipeline = (tasks, fields = {}) => resource('Pipeline', 'p', { tasks, ...fields });
const run = (fields, spec = {}) =>
  resource('PipelineRun', 'r', { pipelineSpec: { tasks: [producer()], ...spec }, ...fields });
const withCel = pipeline([consumer({ when: [{ cel: 'true' }] })]);
const inSubPath = {
  workspaces: [{ name: 'w', subPath: '$(tasks.a.results.r)' }],
  taskSpec: { steps, workspaces: [{ name: 'w' }] },
};
const object = { name: 'o', properties: { a: {}, b: {} }, default: { a: '1', b: '2' } };
const matrixOf = (count: number) =>
  producer({ matrix: { params: list({ n: Array.from({ length: count }, (_, n) => `${n}`) }) } });
const gathering = consumer({ params: list({ all: '$(tasks.a.results.r[*])' }) });

const container = { image: 'busybox', command: ['true'] };
const workflow = (main, spec = {}, leaf = {}) => ({
  apiVersion: 'argoproj.io/v1alpha1',
  kind: 'Workflow',
  metadata: { name: 'w' },
  spec: {
    entrypoint: 'main',
    templates: [
      { name: 'main', ...main },
      { name: 'leaf', container, ...leaf },
    ],
    ...spec,
  },
});
const echo = (text: string) => workflow({ container: { ...container, args: [text] } });
const dag = (...tasks) => ({
  dag: { tasks: tasks.map((each, index) => ({ name: `t${index}`, template: 'leaf', ...each })) },
});
const inputs = { parameters: [{ name: 'x', value: '1' }] };
const global = { outputs: { parameters: [{ name: 'o', globalName: 'g', value: 'x' }] } };
const configured = workflow(
  { container },
  { arguments: { parameters: [{ name: 'x', valueFrom: { configMapKeyRef: { name: 'c', key: 'k' } } }] } },
);
const memoized = (key: string) => workflow({ container, memoize: { key, cache: { configMap: { name: 'c' } } } });

test.for([
  ['version', task({}, 'v1alpha1')],
  ['kind', { ...task({}, 'v1beta1'), kind: 'ClusterTask' }],
  ['field', task({ inputs: { params: [] } }, 'v1beta1')],
  ['field', stepWith({ computeResources: {} }, 'v1beta1')],
  ['field', stepWith({ tty: true })],
  ['', stepWith({ resources: {}, tty: true }, 'v1beta1')],
  ['', { ...run({ timeouts: { pipeline: '1h' }, serviceAccountName: 'a' }), apiVersion: 'tekton.dev/v1beta1' }],
  ['feature-gate', withCel],
  ['', withCel, core('ConfigMap', 'feature-flags', { data: { 'enable-cel-in-whenexpression': 'true' } })],
  ['feature-gate', task({ params: [{ name: 'p', enum: ['a'] }] })],
  ['feature-gate', stepWith({ stdoutConfig: { path: '/tmp/out' } })],
  ['feature-gate', stepWith({ script: 'echo > $(step.artifacts.path)' })],
  ['result-reference', pipeline([producer(), consumer(inSubPath)], { workspaces: [{ name: 'w' }] })],
  [
    '',
    pipeline([producer(), consumer({ ...inSubPath, params: list({ p: '$(tasks.a.results.r)' }) })], {
      workspaces: [{ name: 'w' }],
    }),
  ],
  ['matrix-order', pipeline([matrixOf(11), gathering])],
  ['', pipeline([matrixOf(10), gathering])],
  ['env-order', task({ stepTemplate: { env: list({ A: 'a' }) }, steps: [{ ...steps[0], env: list({ B: '$(A)' }) }] })],
  ['object-default', run({ params: list({ o: { a: '3' } }) }, { params: [object] })],
  ['task-timeout', run({ timeouts: { pipeline: '3h' } })],
  ['sprig-pipe', echo("{{= 'a' | sprig.upper() }}")],
  ['', echo("{{= 'a | sprig.upper' | upper() }} {{= false || sprig.empty('') }}")],
  ['map-order', echo('{{= keys({a: 1}) }}')],
  ['', echo('{{= sort(keys({a: 1})) }}')],
  ['parameter-default', workflow({ container }, { arguments: { parameters: [{ name: 'x', default: '1' }] } })],
  ['config-label', configured, core('ConfigMap', 'c', { data: { k: 'v' } })],
  ['memoize-key', memoized('a_{{workflow.name}}')],
  ['', memoized('a-{{workflow.name}}')],
  ['empty-items', workflow(dag({ withItems: [] }))],
  ['inline-input', workflow({ inputs, ...dag({ template: undefined, inline: { inputs, container } }) })],
  ['exit-expression', workflow({ container }, { hooks: { exit: { template: 'leaf', expression: 'true' } } })],
  ['loop-exit-hook', workflow(dag({ withItems: [1], onExit: 'leaf' }))],
  [
    'sidecar-readiness',
    workflow({ container, sidecars: [{ name: 's', ...container, readinessProbe: { tcpSocket: { port: 1 } } }] }),
  ],
  ['daemon-parallelism', workflow(dag({}), { parallelism: 1 }, { daemon: true })],
  ['continue-on', workflow(dag({ continueOn: { failed: true } }, { dependencies: ['t0'], when: 'a == b' }))],
  ['global-order', workflow(dag({}, {}), {}, global)],
  ['', workflow(dag({}, { dependencies: ['t0'] }), {}, global)],
  [
    'from-expression',
    workflow(
      {
        inputs: { artifacts: [{ name: 'a', raw: { data: 'x' } }] },
        ...dag({ arguments: { artifacts: [{ name: 'a', fromExpression: 'inputs.artifacts.a' }] } }),
      },
      {},
      { inputs: { artifacts: [{ name: 'a', path: '/a' }] } },
    ),
  ],
])('lint --portable, case %#: %s', async ([code, ...resources]) => {
  const files = await load({ name: 'test.yaml', text: yaml(...resources) });
  const plain = await check(files);
  expect(plain.filter(({ severity }) => severity === 'error')).toEqual([]);
  const added = (await check(files, { portable: true })).filter(
    (found) => !plain.some((other) => other.code === found.code),
  );
  expect(added.map((found) => [found.code, found.severity, found.file])).toEqual(
    code ? [[`portable-${code as string}`, 'warning', 'test.yaml']] : [],
  );
});

test("run --portable measures results against the room in Tekton's termination messages", async () => {
  const writing = (others: number) => {
    const write = step('head -c 3000 /dev/zero | tr "\\0" x > $(results.big.path)');
    const idle = Array.from({ length: others }, (_, index) => ({ ...steps[0], name: `idle-${index}` }));
    return task({ results: [{ name: 'big' }], steps: [write, ...idle] });
  };
  const flags = core('ConfigMap', 'feature-flags', { data: { 'results-from': 'sidecar-logs' } });
  const user = project({ 'one.json': writing(0), 'four.json': writing(3), 'flags.json': flags });
  expect((await user.run('one.json', '--portable')).stderr).not.toContain('warning');
  const { code, stderr } = await user.run('four.json', '--portable');
  expect([code, stderr]).toEqual([
    0,
    expect.stringMatching(/four\.json:\d+:\d+: warning: .* room for 2,048 bytes in a pod of 6/),
  ]);
  expect((await user.run('four.json', 'flags.json', '--portable')).stderr).not.toContain('warning');
});

test("run --portable measures Argo's results, inputs and status", async () => {
  const noise = { script: { image: 'busybox', command: ['sh'], source: 'head -c 1200000 /dev/urandom | base64' } };
  const given = { parameters: [{ name: 'x', value: '{{tasks.t0.outputs.result}}' }] };
  const main = dag({}, { dependencies: ['t0'], template: undefined, inline: { inputs, container }, arguments: given });
  const user = project({ 'big.json': workflow(main, {}, { container: undefined, ...noise }) });
  const { code, stderr } = await user.run('big.json', '--portable');
  expect([code, stderr.match(/warning: .*/g)]).toEqual([
    0,
    [
      expect.stringContaining('with its nodes compressed'),
      expect.stringContaining('only the last 262,144 bytes'),
      expect.stringContaining('Argo can hand a pod 1,048,576 bytes'),
    ],
  ]);
});
