import { describe, expect, test } from 'vitest';
import { lint, run } from '../support/in-process.ts';
import { acting, call, CAST, echo } from './simulation.ts';
import { dag, file, gives, passing, resource, shell, steps, takes, workflow } from './workflows.ts';

const withCast = (main, spec = {}) => workflow([main, ...CAST], spec);
const saying = (text, more = {}) =>
  withCast(
    shell('main', `echo start\necho ${text}`, {
      inputs: {
        parameters: [
          { name: 'git-ref', value: 'x' },
          { name: 'count', value: 1 },
        ],
      },
      ...more,
    }),
  );
const pod = (more) => withCast(acting('main', {}, more));
const step = (more) => withCast(steps('main', [{ name: 'a', template: 'pass', ...more }]));
const tasks = (...list) => withCast(dag('main', list));
const cron = (spec) => resource('CronWorkflow', { schedules: ['@daily'], workflowSpec: pod({}).spec, ...spec });
const member = (name, more = {}) => ({ name, image: 'x', ...more });
const metric = (more) => pod({ metrics: { prometheus: [{ name: 'n', help: 'h', counter: { value: '1' }, ...more }] } });

/** Each case has exactly one fault: the text under the carets, and some of what is said about it. */
function refuses(cases) {
  test.each(cases.map(([content, marked, said]) => [said, marked, content]))('%s', async (said, marked, content) => {
    const { errors } = await lint(content);
    expect(errors.map(({ text }) => text)).toEqual([expect.stringContaining(said)]);
    expect(errors[0].marked.trim().replace(/^"|"$/g, '')).toBe(marked);
  });
}

describe('tags', () => {
  refuses([
    [saying('{{inputs.parameters.cuont}}'), '{{inputs.parameters.cuont}}', 'did you mean "inputs.parameters.count"?'],
    [saying('{{inputs.parameter.count}}'), '{{inputs.parameter.count}}', 'did you mean "inputs.parameters.count"?'],
    [saying('{{workflow.parameters.x}}'), '{{workflow.parameters.x}}', '"workflow.parameters.x" is not defined'],
    [saying('{{workflow.outputs.parameters.x}}'), '{{workflow.outputs.parameters.x}}', 'no output has that globalName'],
    [saying('{{workflow.failures}}'), '{{workflow.failures}}', 'exit handler'],
    [saying('{{item.x}}'), '{{item.x}}', 'only in a step or task with withItems'],
    [saying('{{steps.a.outputs.result}}'), '{{steps.a.outputs.result}}', 'only in a steps template'],
    [
      saying('{{inputs.parameters.count | upper}}'),
      '{{inputs.parameters.count | upper}}',
      'an expression starts with "{{="',
    ],
    [saying('{{inputs.parameters.count} x'), '{{', 'never closed'],
    [saying('{{ =1}}'), '{{ =1}}', 'write {{=1}}'],
    [saying('{{=inputs.parameters.cuont}}'), 'inputs.parameters.cuont', 'did you mean inputs.parameters.count?'],
    [
      saying("{{=inputs.parameters['git-rev']}}"),
      "inputs.parameters['git-rev']",
      "did you mean inputs.parameters['git-ref']?",
    ],
    [saying('{{=inputs.parameters.git-ref}}'), 'inputs.parameters.git-ref', "inputs.parameters['git-ref']"],
    [saying("{{=inptus.parameters.count ?? 'x'}}"), 'inptus.parameters.count', 'did you mean inputs.parameters.count?'],
    [saying('{{=sprig.upper(nosuch)}}'), 'nosuch', '"nosuch" is not defined'],
    [saying('{{=sprig.trimm(1)}}'), 'trimm', 'trim'],
    [saying("{{='a}}b'}}"), "'", '}}'],
    [
      saying('{{inputs.artifacts.f}}', { inputs: { artifacts: [{ name: 'f', path: '/f', raw: { data: '' } }] } }),
      '{{inputs.artifacts.f}}',
      'is an artifact, not text',
    ],
    [pod({ retryStrategy: { expression: 'lastRetry.exitcode == "1"' } }), 'lastRetry.exitcode', 'lastRetry.exitCode'],
    [
      withCast({ name: 'main', http: { url: 'x', successCondition: 'respons.statusCode == 200' } }),
      'respons.statusCode',
      'response',
    ],
  ]);

  test('the place is exact inside a block scalar', async () => {
    const yaml = [
      'apiVersion: argoproj.io/v1alpha1',
      'kind: Workflow',
      'spec:',
      '  entrypoint: a',
      '  templates:',
      '  - name: a',
      '    script:',
      '      image: x',
      '      source: |',
      '        one',
      '        two {{=',
      '          1 + nope}}',
    ];
    expect((await lint(yaml.join('\n'))).errors).toMatchObject([{ place: 'test.yaml:12:15', marked: 'nope' }]);
  });

  test.each([
    ['{{item}}', 'stays as text'],
    ['{{retries}}', 'retryStrategy'],
    ['{{input.parameters.count}}', 'did you mean "inputs.parameters.count"?'],
    ["{{='v1' | sprig.trimPrefix('v')}}", 'first argument'],
  ])('%s is a warning', async (text, said) => {
    expect(await lint(saying(text))).toMatchObject({ errors: [], warnings: [{ text: expect.stringContaining(said) }] });
  });

  test.each([
    '{{ .Values.x }} {{ task.task_id }} {{user.name}}',
    "{{=inputs.parameters.none ?? 'x'}}",
    '{{=let n = 1; n}}',
  ])('%s passes', async (text) => {
    expect(await lint(saying(text))).toMatchObject({ errors: [], warnings: [] });
  });

  test('--keep-unresolved makes them warnings', async () => {
    expect(await lint(saying('{{inputs.parameters.x}}'), { keepUnresolved: true })).toMatchObject({
      errors: [],
      warnings: [{}],
    });
  });
});

describe('calls', () => {
  refuses([
    [step({ template: 'pss' }), 'pss', 'did you mean "pass"?'],
    [step({ template: undefined }), 'a', 'needs "template" or "templateRef"'],
    [step({ inline: acting(undefined, {}) }), 'inline', "can't be used with"],
    [step({ name: 'a.b' }), 'a.b', 'not a valid name'],
    [step({ template: 'echo' }), 'a', 'needs the parameter "text"'],
    [step({ template: 'echo', arguments: { parameters: [{ name: 'text' }] } }), 'text', 'needs "value"'],
    [step({ withItems: [1], withParam: '[]' }), 'withParam', 'keep one'],
    [step({ withParam: 'a, b' }), 'a, b', 'not a JSON list'],
    [step({ withSequence: { count: 1, end: 2 } }), 'end', 'keep one'],
    [step({ withSequence: { count: 1, format: '%s' } }), '%s', 'a format for one number'],
    [step({ when: '1 = 1' }), '=', '=='],
    [step({ hooks: { up: { template: 'pass' } } }), 'template', 'needs "expression"'],
    [step({ onExit: 'echo' }), 'echo', 'needs the parameter "text"'],
    [withCast(steps('main', [call('a', 'pass'), call('a', 'pass')])), 'a', 'step "a" appears twice'],
    [
      withCast(steps('main', [[call('a', 'pass'), echo('b', '{{steps.a.status}}')]])),
      '{{steps.a.status}}',
      'has not ended yet',
    ],
    [withCast(steps('main', [call('a', 'pass'), echo('b', '{{steps.a.ip}}')])), '{{steps.a.ip}}', 'only a daemon'],
    [
      withCast(steps('main', [echo('a', '{{item.b}}', { withItems: [{ a: 1 }] })])),
      '{{item.b}}',
      'the only one is "a"',
    ],
    [tasks(), 'tasks', 'at least one task'],
    [
      tasks(call('a', 'pass', { depends: 'a2 && tset' }), call('a2', 'pass'), call('test', 'pass')),
      'tset',
      'did you mean "test"?',
    ],
    [tasks(call('a', 'pass', { depends: 'b' }), call('b', 'pass', { depends: 'a' })), 'a', 'a → b → a'],
    [tasks(call('a', 'pass'), call('b', 'pass', { depends: 'a.Sucess' })), 'Sucess', 'not a task result'],
    [tasks(call('a', 'pass'), call('b', 'pass', { depends: 'a.AllFailed' })), 'a.AllFailed', 'items of a loop'],
    [
      tasks(call('a', 'pass'), call('b', 'pass', { depends: 'a' }), call('c', 'pass', { dependencies: ['a'] })),
      'dependencies',
      'both',
    ],
    [
      tasks(call('a', 'pass', { continueOn: { failed: true } }), call('b', 'pass', { depends: 'a' })),
      'continueOn',
      'a || a.Failed',
    ],
    [tasks(call('a', 'pass'), call('2b', 'pass', { depends: 'a' })), '2b', 'start with a digit'],
    [
      tasks(call('a', 'pass'), echo('b', '{{tasks.a.outputs.result}}')),
      '{{tasks.a.outputs.result}}',
      'does not wait for it',
    ],
    [
      tasks(call('a', 'pass'), echo('b', "{{=tasks.a.status ?? ''}}")),
      'tasks.a.status',
      'add "a" to its "dependencies"',
    ],
    [withCast(dag('main', [call('a', 'pass')], { dag: { target: 'z' } })), 'z', 'not a task'],
  ]);

  test.each([
    [step({ arguments: { parameters: [{ name: 'x', value: 1 }] } }), 'is not used'],
    [step({ when: '{{workflow.name}} = x' }), '=='],
    [step({ template: undefined, templateRef: { name: 'lib', template: 'x' } }), "wasn't supplied"],
    [pod({ synchronization: { mutex: { name: 'm' } } }), 'mutexes'],
  ])('a doubt is a warning: %#', async (content, said) => {
    expect(await lint(content)).toMatchObject({ errors: [], warnings: [{ text: expect.stringContaining(said) }] });
  });
});

describe('templates', () => {
  refuses([
    [withCast({ name: 'main' }), 'name', 'has no body'],
    [pod({ suspend: {} }), 'suspend', 'keep one'],
    [withCast({ name: 'main', container: { command: ['x'] } }), 'command', 'needs "image"'],
    [pod({ parallelism: 2 }), 'parallelism', 'takes no'],
    [withCast(steps('main', [], { timeout: '1s' })), 'timeout', 'takes no'],
    [pod({ timeout: '30' }), '30', 'give it a unit'],
    [pod({ activeDeadlineSeconds: -1 }), '-1', 'zero or more'],
    [pod({ retryStrategy: { retryPolicy: 'Allways' } }), 'Allways', 'did you mean "Always"?'],
    [pod({ sidecars: [member('wait')] }), 'wait', 'keeps the name'],
    [pod({ podSpecPatch: '{"containers": [{"name": "main", "imag": "x"}]}' }), '\\"imag\\', 'did you mean "image"?'],
    [pod({ inputs: { artifacts: [{ name: 'f', optional: true }] } }), 'f', 'needs "path"'],
    [pod({ outputs: { artifacts: [{ name: 'f', path: '/tmp/../etc' }] } }), '/tmp/../etc', 'climb out'],
    [pod({ outputs: { parameters: [{ name: 'x' }] } }), 'x', 'needs "valueFrom" or "value"'],
    [pod({ outputs: { parameters: [{ name: 'x', valueFrom: { jsonPath: 'a' } }] } }), 'jsonPath', 'needs "path"'],
    [pod({ outputs: { parameters: [gives('x'), gives('x')] } }), 'x', 'parameter "x" appears twice'],
    [pod({ outputs: { parameters: [gives('x', { globalName: 'a b' })] } }), 'a b', 'not a valid name'],
    [pod({ inputs: { parameters: [{ name: 'x', default: '{{inputs.parameters.x}}' }] } }), 'x', 'x → x'],
    [
      withCast({ name: 'main', containerSet: { containers: [member('a', { dependencies: ['b'] })] } }),
      'b',
      'no container "b"',
    ],
    [
      withCast({ name: 'main', containerSet: { containers: [member('a')] }, outputs: { parameters: [gives('x')] } }),
      'containers',
      'named "main"',
    ],
    [withCast({ name: 'main', resource: { action: 'make', manifest: 'a: 1' } }), 'make', 'not an action'],
    [withCast({ name: 'main', resource: { action: 'create' } }), 'action', 'needs "manifest"'],
    [metric({ name: 'a-b' }), 'a-b', "can't name a metric"],
    [metric({ when: '{{outputs.parameters.x}} == 1' }), '{{outputs.parameters.x}}', 'not defined'],
  ]);

  test('a field with no local meaning is named once', async () => {
    const nodeSelector = { disk: 'ssd' };
    const { errors, notices } = await lint(withCast(acting('main', {}, { nodeSelector }), { nodeSelector }));
    expect([errors, notices]).toMatchObject([[], [{ message: '"nodeSelector" has no effect without a cluster' }]]);
  });
});

describe('resources', () => {
  refuses([
    [withCast(acting('main', {}), { entrypoint: undefined }), 'templates', 'needs "entrypoint"'],
    [pod(takes('x')), 'main', '-p x=VALUE'],
    [
      withCast(acting('main', {}), { arguments: { parameters: [{ name: 'x', value: 'c', enum: ['a', 'b'] }] } }),
      'c',
      'choose from "a", "b"',
    ],
    [{ ...pod({}), metadata: { name: 'x'.repeat(64) } }, 'x'.repeat(64), 'at most 63'],
    [{ ...pod({}), kind: 'WorkFlow' }, 'WorkFlow', 'did you mean "Workflow"?'],
    [withCast(acting('main', {}), { workflowTemplateRef: { name: 'lib' } }), 'templates', 'workflowTemplateRef'],
    [cron({ schedules: ['61 * * * *'] }), '61 * * * *', "the minute can't be"],
    [cron({ schedules: ['* * * *'] }), '* * * *', 'five fields'],
    [cron({ schedules: [] }), 'schedules', 'at least one'],
    [cron({ timezone: 'Mars/Olympus' }), 'Mars/Olympus', 'not a time zone'],
    [cron({ stopStrategy: { expression: 'cronworkflow.faild > 1' } }), 'cronworkflow.faild', 'cronworkflow.failed'],
  ]);

  test.each(['*/5 0-6,22 ? jan-MAR sun', '@every 1h30m', 'CRON_TZ=Asia/Tokyo 5/15 * * * *'])(
    'the schedule %s is valid',
    async (schedule) => {
      expect((await lint(cron({ schedules: [schedule] }))).errors).toEqual([]);
    },
  );

  test('a library may read globals, which its caller must then have', async () => {
    const library = resource(
      'WorkflowTemplate',
      { templates: [acting('t', { say: '{{workflow.parameters.env}}' })] },
      { name: 'lib' },
    );
    const caller = (spec) =>
      file(library, workflow([steps('main', [{ name: 'a', templateRef: { name: 'lib', template: 't' } }])], spec));
    const counts = await Promise.all(
      [library, caller(passing({ env: 'x' })), caller({})].map(async (each) => (await lint(each)).errors.length),
    );
    expect(counts).toEqual([0, 0, 1]);
  });

  test("other products' kinds in the same group are left alone", async () => {
    expect((await lint(resource('Application', { source: {} }))).errors).toEqual([]);
  });
});

describe('what lint passes and a run refuses before it starts', () => {
  test.each([
    [withCast({ name: 'main', resource: { action: 'get' } }), 'needs the Kubernetes API'],
    [withCast({ name: 'main', plugin: { hello: {} } }), 'executor plugins'],
    [
      step({ template: undefined, templateRef: { name: 'lib', template: 'x' } }),
      `WorkflowTemplate "lib" wasn't supplied`,
    ],
    [withCast(acting('main', {}), { arguments: { parameters: [{ name: 'x' }] } }), '-p x=VALUE'],
    [
      pod({ synchronization: { semaphores: [{ configMapKeyRef: { name: 'sizes', key: 'k' } }] } }),
      `ConfigMap "sizes" wasn't supplied`,
    ],
    [
      withCast({ name: 'main', container: { image: 'x', volumeMounts: [{ name: 'data', mountPath: '/d' }] } }),
      'no volume "data"',
    ],
  ])('%#', async (content, said) => {
    expect((await lint(content)).errors).toEqual([]);
    expect(await run(content)).toMatchObject({ phase: 'invalid', errors: [{ text: expect.stringContaining(said) }] });
  });
});

test.each([
  [
    'a number as an argument',
    withCast({ name: 'main', container: { image: 'x', args: ['exit', 1] } }),
    'quote it: "1"',
  ],
  ['a name that no cluster takes', { ...pod({}), metadata: { name: '../x' } }, 'would refuse the name'],
  [
    'an output that a container after main may write',
    withCast({
      name: 'main',
      volumes: [{ name: 'v', emptyDir: {} }],
      containerSet: {
        volumeMounts: [{ name: 'v', mountPath: '/v' }],
        containers: [member('main'), member('late', { dependencies: ['main'] })],
      },
      outputs: { parameters: ['/v/shared', '/victory'].map((path, at) => ({ name: `p${at}`, valueFrom: { path } })) },
    }),
    'before "late" runs',
  ],
  ['a hook that onExit hides', step({ onExit: 'pass', hooks: { exit: { template: 'fail' } } }), 'never runs'],
  [
    'a mount of no volume',
    withCast(shell('main', 'true', { script: { volumeMounts: [{ name: 'v', mountPath: '/v' }] } })),
    'no volume "v"',
  ],
  [
    'a mutex that the workflow holds',
    withCast(acting('main', {}, { synchronization: { mutexes: [{ name: 'm' }] } }), {
      synchronization: { mutexes: [{ name: 'm' }] },
    }),
    'waits for ever',
  ],
])('%s is a warning', async (_, content, said) => {
  expect(await lint(content)).toMatchObject({ errors: [], warnings: [{ text: expect.stringContaining(said) }] });
});

test.each([
  [step({ withSequence: { count: 1_000_001 } }), 'at most 1000000 items'],
  [step({ withSequence: { start: 5, end: -2_000_000 } }), 'at most 1000000 items'],
  [
    withCast(steps('main', [call('a', 'pass', { withItems: [1] }), echo('b', '{{steps.a.outputs.artifacts.f}}')])),
    "a loop doesn't gather artifacts",
  ],
])('a fault in a loop is found before the run: %#', async (content, said) => {
  expect((await lint(content)).errors).toMatchObject([{ text: expect.stringContaining(said) }]);
});

test.each([
  ['Flow', 1],
  ['Application', 0],
  ['Rollout', 0],
  ['EventSource', 0],
])('the kind %s gets %i notices', async (kind, count) => {
  expect(await lint({ ...pod({}), kind })).toMatchObject({ errors: [], warnings: [], notices: { length: count } });
});

test('a parameter that the workflow neither declares nor reads is refused', async () => {
  const { errors } = await run(withCast(acting('main', {}), passing({ size: 1 })), { params: { sise: '2' } });
  expect(errors).toMatchObject([{ text: expect.stringContaining('did you mean "size"?') }]);
});

test('a parameter that is read by a computed name is taken', async () => {
  const main = shell('main', "echo {{=workflow.parameters[lower('X')]}}");
  expect((await run(workflow([main]), { params: { x: 'given' } })).logs).toEqual(['given']);
});
