import { describe, expect, test } from 'vitest';
import { dag, file, gives, passing, shell, steps, takes, workflow } from '../argo/workflows.ts';
import { complaintsOf } from './suites.ts';

const call = (name, template, more = {}) => ({ name, template, ...more });
const source = shell('source', 'true', {
  outputs: { parameters: [gives('v')], artifacts: [{ name: 'f', path: '/f' }] },
});
const sink = shell('sink', 'echo {{inputs.parameters.x}}', takes('x'));
const idle = shell('idle', 'true');
const RESULT = 'steps.a.outputs.result';

describe('a placeholder suits what reads it', () => {
  test.each([
    ['a withParam', { withParam: `{{${RESULT}}}`, ...passing({ x: '{{item}}' }) }, ['mock']],
    ['fields of items', { withParam: `{{${RESULT}}}`, ...passing({ x: '{{item.id}}-{{item.os}}' }) }, ['mock-mock']],
    ['a count', { withSequence: { count: `{{${RESULT}}}` }, ...passing({ x: '{{item}}' }) }, ['0']],
    ['a word in a when', { when: `{{${RESULT}}} == heads` }, 'heads'],
    ['a quoted word', { when: `'{{${RESULT}}}' == 'two words'` }, 'two words'],
    ['a number in a when', { when: `{{${RESULT}}} > 7` }, '8'],
    ['a when by itself', { when: `{{${RESULT}}}` }, 'true'],
    ['an expression', { when: `{{= asInt(${RESULT}) >= 3 }}` }, '3'],
    ['jsonpath', passing({ x: `{{= jsonpath(${RESULT}, '$.a[1].b') }}` }), 'mock'],
    ['fromJSON', passing({ x: `{{= fromJSON(${RESULT}).size * 2 }}` }), '2'],
    [
      'a list inside JSON',
      { withParam: `{{= toJson(fromJSON(${RESULT}).all) }}`, ...passing({ x: '{{item.k}}' }) },
      ['mock'],
    ],
  ])('%s', async (_, use, x) => {
    const main = steps('main', [
      call('a', 'source'),
      call('b', 'sink', { ...passing({ x: `{{${RESULT}}}` }), ...use }),
    ]);
    expect(await complaintsOf(workflow([main, source, sink]), { expect: { tasks: { b: { params: { x } } } } })).toEqual(
      [],
    );
  });

  test('through the outputs and inputs of other templates, and a global', async () => {
    const handsOn = {
      outputs: { parameters: [{ name: 'v', valueFrom: { parameter: '{{steps.a.outputs.parameters.v}}' } }] },
    };
    const global = shell('global', 'true', { outputs: { parameters: [gives('g', { globalName: 'g' })] } });
    const templates = [
      steps('main', [
        [call('make', 'inner'), call('set', 'global')],
        call('use', 'loop', passing({ x: '{{steps.make.outputs.parameters.v}}' })),
        call('last', 'idle', { when: '{{workflow.outputs.parameters.g}} == go' }),
      ]),
      steps('inner', [call('a', 'source')], handsOn),
      steps(
        'loop',
        [call('each', 'sink', { withParam: '{{inputs.parameters.x}}', ...passing({ x: '{{item.n}}' }) })],
        takes('x'),
      ),
    ];
    const tasks = { each: { runs: 1 }, last: 'Succeeded' };
    expect(await complaintsOf(workflow([...templates, source, sink, global, idle]), { expect: { tasks } })).toEqual([]);
  });

  test.each(['{{R}} == tails', '{{R}} != done', '{{R}} < 10', '{{R}} < {{workflow.parameters.most}}'])(
    'and ends a recursion on %s',
    async (when) => {
      const main = steps('main', [call('a', 'source'), call('again', 'main', { when: when.replace('R', RESULT) })]);
      expect(
        await complaintsOf(workflow([main, source], passing({ most: '5' })), { expect: { tasks: { a: { runs: 1 } } } }),
      ).toEqual([]);
    },
  );
});

test('each round of a recursion can have its own answer', async () => {
  const main = steps('main', [
    call('a', 'source'),
    [
      call('won', 'idle', { when: `{{${RESULT}}} == heads` }),
      call('again', 'main', { when: `{{${RESULT}}} == tails` }),
    ],
  ]);
  const mocks = { a: [{ round: [1, 2], stdout: 'tails' }, { stdout: 'heads' }] };
  const tasks = {
    a: { runs: 3, outputs: { result: ['tails', 'tails', 'heads'] } },
    won: { phase: 'Succeeded', runs: 1 },
  };
  expect(await complaintsOf(workflow([main, source, idle]), { mocks, expect: { tasks } })).toEqual([]);
});

describe('work that is no pod', () => {
  const templates = [
    steps('main', [
      call('ask', 'http'),
      call('apply', 'resource'),
      call('wait', 'timed'),
      call('db', 'daemon'),
      call('inner', 'group'),
      call(
        'end',
        'sink',
        passing({ x: '{{steps.apply.outputs.parameters.name}}/{{steps.inner.outputs.parameters.v}}/{{steps.db.ip}}' }),
      ),
    ]),
    {
      name: 'http',
      http: {
        url: 'http://127.0.0.1:1',
        timeoutSeconds: 20,
        successCondition: 'response.statusCode == 201 && response.body contains "ok"',
      },
    },
    {
      name: 'resource',
      resource: { action: 'create', manifest: 'apiVersion: v1\nkind: ConfigMap' },
      outputs: { parameters: [{ name: 'name', valueFrom: { jsonPath: '{.metadata.name}' } }] },
    },
    { name: 'timed', suspend: { duration: '2h' } },
    shell('daemon', 'serve', { daemon: true }),
    steps('group', [call('a', 'source')], {
      outputs: { parameters: [{ name: 'v', valueFrom: { parameter: '{{steps.a.outputs.parameters.v}}' } }] },
    }),
    source,
    sink,
  ];
  const failing = (tasks, more = {}) => ({ phase: 'Failed', tasks, ...more });
  test.each([
    [
      'succeeds unasked',
      {},
      { elapsed: '2h', order: ['db', 'end'], tasks: { end: { params: { x: 'mock/mock/192.0.2.1' } } } },
    ],
    ['a response is judged', { ask: { status: 201, body: 'ok' } }, { tasks: { ask: { outputs: { result: 'ok' } } } }],
    ['and may be found wanting', { ask: { status: 500 } }, failing({ ask: { message: 'evaluated false' } })],
    ['a request times out', { ask: 'hang' }, failing({ ask: { message: 'timed out' } }, { elapsed: '20s' })],
    ['an approval comes early', { wait: { duration: '5m' } }, { elapsed: '5m' }],
    ['or is refused', { wait: 'fail' }, failing({ wait: 'Failed', db: 'Skipped' })],
    ['a daemon dies', { db: 'fail' }, failing({ db: 'Failed', end: 'Skipped' })],
    [
      'a pod cannot start',
      { a: { error: 'no such image' } },
      failing({ a: { phase: 'Error', message: 'no such image' } }),
    ],
    [
      'a group is replaced whole',
      { inner: { outputs: { v: 7 } }, apply: { outputs: { name: 'c' } } },
      { tasks: { a: 'Skipped', end: { params: { x: { contains: 'c/7/' } } } } },
    ],
    ['an output is not written', { a: { outputs: { v: null } } }, failing({ a: { message: 'did not write' } })],
  ])('%s', async (_, mocks, expected) => {
    expect(await complaintsOf(workflow(templates), { mocks, expect: expected })).toEqual([]);
  });
});

test.each([
  [{ parallelism: 1 }, []],
  [{}, [expect.stringContaining('should start after')]],
])('with %j, an order of items is judged by what enforces it', async (limit, complaints) => {
  const main = { name: 'main', steps: [[{ name: 'each', template: 'work', withItems: [1, 2] }]], ...limit };
  const content = workflow([main, { name: 'work', container: { image: 'busybox' } }]);
  expect(await complaintsOf(content, { expect: { order: ['each[0]', 'each[1]'] } })).toEqual(complaints);
});

test('hooks, exit handlers and templates chosen during the run have names', async () => {
  const main = dag('main', [
    call('a', 'source', { hooks: { exit: { template: 'idle' } }, withItems: [1, 2] }),
    call('pick', 'source'),
    call('chosen', '{{tasks.pick.outputs.result}}', { depends: 'pick' }),
  ]);
  const mocks = {
    pick: { stdout: 'other' },
    deep: { stdout: 'found' },
    'a.onExit[1]': { duration: '1m' },
    onExit: { duration: '2m' },
  };
  const expected = { elapsed: '3m', tasks: { 'a.onExit': { runs: 2 }, 'chosen/deep': { logs: 'found' } } };
  const all = workflow([main, source, idle, steps('other', [call('deep', 'idle')])], { onExit: 'idle' });
  expect(await complaintsOf(all, { mocks, expect: expected })).toEqual([]);
});

test('a name means a task before it means a template', async () => {
  const main = steps('main', [call('first', 'idle'), call('idle', 'source')]);
  const tasks = { first: 'Succeeded', idle: 'Failed' };
  expect(
    await complaintsOf(workflow([main, source, idle]), { mocks: { idle: 'fail' }, expect: { phase: 'Failed', tasks } }),
  ).toEqual([]);
  expect(
    await complaintsOf(workflow([main, source, idle]), {
      mocks: { source: 'fail' },
      expect: { phase: 'Failed', tasks },
    }),
  ).toEqual([]);
});

test('a mutex, a cache and now() all go by the virtual clock', async () => {
  const slow = shell('slow', 'true', {
    synchronization: { mutexes: [{ name: 'm' }] },
    memoize: { key: 'k', cache: { configMap: { name: 'c' } } },
  });
  const main = steps('main', [
    [call('a', 'slow'), call('b', 'slow')],
    call('c', 'sink', passing({ x: "{{= now().UTC().Format('2006-01-02 15:04') }}" })),
  ]);
  const spec = {
    now: '2030-05-06T23:30:00Z',
    mocks: { slow: { duration: '1h' } },
    expect: { tasks: { c: { params: { x: '2030-05-07 00:30' } } } },
  };
  expect(await complaintsOf(workflow([main, slow, sink]), spec)).toEqual([]);
});

test('what only a cluster can mount is no obstacle', async () => {
  const mounting = shell('main', 'true', {
    volumes: [{ name: 'v', csi: { driver: 'd' } }],
    script: { volumeMounts: [{ name: 'v', mountPath: '/v' }] },
  });
  expect(await complaintsOf(file(workflow([mounting])), { expect: { tasks: { main: 'Succeeded' } } })).toEqual([]);
});

test.each([
  ['a hang', idle, 'hang', /never ends: "a" hangs/],
  ['an approval', { name: 'idle', suspend: {} }, 'hang', /never ends: "a" is suspended/],
  ['endless retries', { ...idle, retryStrategy: {} }, 'fail', /"a" is still being retried after 1000 attempts/],
])('%s that nothing ends fails the test', async (_, template, mock, message) => {
  const complaints = await complaintsOf(workflow([steps('main', [call('a', 'idle')]), template]), {
    mocks: { a: mock },
  });
  expect(complaints).toEqual([expect.stringMatching(message)]);
});
