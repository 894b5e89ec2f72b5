import { describe, expect, test } from 'vitest';
import { secret } from '../support/manifests.ts';
import { declared, keys, named, pipelineRun, sh, task, taskRun, when } from '../tekton/build.ts';
import { complaintsOf, runSuite } from './suites.ts';

const taking = (name, value, more = {}, spec = {}) => ({
  name,
  params: named({ x: value }),
  taskSpec: { params: [{ name: 'x', ...spec }], steps: [sh('true', { name: 's' })] },
  ...more,
});

test('placeholders have the types, lengths and values that their readers need', async () => {
  const types = { list: { type: 'array' }, info: { type: 'object', properties: keys('url', 'ok') } };
  const tasks = [
    task('a', '$(results.list.path) $(results.info.path) $(results.size.path)', { types }),
    taking('third', '$(tasks.a.results.list[2])'),
    taking('key', '$(tasks.a.results.info.url)', { when: when('$(tasks.a.results.info.ok)', 'yes') }),
    taking('choice', '$(tasks.a.results.size)', {}, { enum: ['small', 'large'] }),
    taking('artifact', '$(tasks.a.outputs.image)'),
  ];
  const got = (x) => ({ params: { x } });
  const expected = {
    third: got('mock-2'),
    key: got('mock'),
    choice: got('small'),
    artifact: got({ contains: 'pkg:generic' }),
  };
  expect(await complaintsOf(pipelineRun({ tasks }), { expect: { tasks: expected } })).toEqual([]);
});

describe("a mocked step follows the pod's rules", () => {
  const run = taskRun(
    {
      results: [{ name: 'out', value: '$(steps.first.results.r)' }, { name: 'plain' }],
      sidecars: [sh('serve', { name: 'db' })],
      steps: [
        sh('true', { name: 'first', results: declared('r'), timeout: '1m' }),
        sh('true', { name: 'maybe', when: when('$(steps.first.results.r)', 'go') }),
        sh('true', { name: 'lenient', onError: 'continue' }),
        { name: 'last', image: 'busybox', args: ['$(steps.first.results.r)'] },
      ],
    },
    { timeout: '10m' },
  );
  const failing = (more) => ({ phase: 'Failed', ...more });
  test.each([
    [
      'order',
      {},
      {
        order: ['first', 'maybe', 'lenient', 'last'],
        results: { out: 'go', plain: 'mock' },
        tasks: { db: 'Succeeded' },
      },
    ],
    [
      'a guard',
      { first: { results: { r: 'stay' } } },
      { results: { out: 'stay' }, tasks: { maybe: 'Skipped', last: 'Succeeded' } },
    ],
    ['a result of the task, given to its step', { tr: { results: { out: 'stay' } } }, { tasks: { maybe: 'Skipped' } }],
    ['a result of the task, written by a step', { maybe: { results: { plain: 1.5 } } }, { results: { plain: '1.5' } }],
    ['onError', { lenient: { exitCode: 3 } }, { tasks: { lenient: { exitCode: 3 }, last: 'Succeeded' } }],
    ['a failure', { first: 'fail' }, failing({ results: { plain: null }, tasks: { last: 'Skipped' } })],
    ["a step's timeout", { first: 'hang' }, failing({ elapsed: '1m', message: 'ran past its timeout' })],
    ["the task's timeout", { last: { duration: '1h' } }, failing({ elapsed: '10m' })],
    ['a sidecar that is never ready', { db: 'hang' }, failing({ elapsed: '10m', tasks: { first: 'Skipped' } })],
    ['a late value that is missing', { first: { results: { r: null } } }, failing({ message: 'did not write it' })],
  ])('%s', async (_, mocks, expected) => {
    expect(await complaintsOf(run, { mocks, expect: expected })).toEqual([]);
  });
});

test('a child pipeline and a custom task can be mocked', async () => {
  const child = {
    results: [{ name: 'r', value: '$(tasks.inner.results.r)' }],
    tasks: [task('inner', '$(results.r.path)')],
  };
  const run = pipelineRun({
    tasks: [
      { name: 'child', pipelineSpec: child, params: named({ p: 'given' }) },
      {
        name: 'gate',
        timeout: '30m',
        params: named({ who: 'ops' }),
        taskRef: { apiVersion: 'example.dev/v1', kind: 'Approval' },
      },
      taking('end', '$(tasks.gate.results.by)'),
    ],
  });
  const tests = [
    {
      name: 'inside',
      mocks: { 'child/inner': { results: { r: 'a' } }, gate: { results: { by: 'kim' } } },
      expect: { tasks: { child: { results: { r: 'a' }, params: { p: 'given' } }, end: { params: { x: 'kim' } } } },
    },
    {
      name: 'whole',
      mocks: { child: { results: { r: 'b' } } },
      expect: { tasks: { inner: 'Skipped', child: { results: { r: 'b' } } } },
    },
    {
      name: 'late',
      mocks: { gate: { params: { who: 'ops' }, hang: true } },
      expect: { phase: 'Failed', elapsed: '30m' },
    },
  ];
  expect(await runSuite(run, { tests })).toMatchObject({ errors: [], failures: [], ran: 3 });
});

test('a run that is stopped still runs its finally tasks', async () => {
  const run = pipelineRun({ tasks: [task('a')], finally: [task('tidy')] });
  const expected = { phase: 'Failed', elapsed: '90s', tasks: { a: { message: 'cancelled' }, tidy: 'Succeeded' } };
  expect(await complaintsOf(run, { mocks: { a: 'hang' }, stopAfter: '90s', expect: expected })).toEqual([]);
});

const PIPELINE = pipelineRun({
  params: [{ name: 'env', default: 'test' }],
  tasks: [
    task('build', '$(results.digest.path)', { retries: 1 }),
    task('lint'),
    { ...task('check'), matrix: { params: named({ os: ['linux', 'mac'] }) } },
    taking('deploy', '$(tasks.build.results.digest)', { when: when('$(params.env)', 'prod') }),
  ],
});

test.each([
  ['a mock of nothing', { mocks: { biuld: 'fail' } }, /no task or step is named "biuld"; did you mean "build"/],
  ['a pattern that matches nothing', { mocks: { 'x-*': 'fail' } }, /no task or step matches "x-\*"/],
  ['a step of another task', { mocks: { 'build/push': 'fail' } }, /no task or step in "build" is named "push"/],
  [
    'an undeclared result',
    { mocks: { build: { results: { digets: 1 } } } },
    /no output "digets"; did you mean "digest"/,
  ],
  ['a misspelt field', { mocks: { build: { exitcod: 1 } } }, /did you mean "exitCode"/],
  ['a misspelt word', { mocks: { build: 'fial' } }, /did you mean "fail"/],
  ["a request's field", { mocks: { build: { status: 500 } } }, /is for an http template/],
  ['an answer after one that always applies', { mocks: { build: ['fail', 'succeed'] } }, /never reached/],
  ['an attempt that never comes', { mocks: { build: { attempt: 2, exitCode: 1 } } }, /never with this attempt/],
  ['params that never come', { mocks: { check: { params: { os: 'bsd' } } } }, /never with these params/],
  ['an item that never comes', { mocks: { 'check[2]': 'fail' } }, /has no such item/],
  ['an item of no loop', { mocks: { 'lint[0]': 'fail' } }, /no loop or matrix/],
  ['an unknown param', { params: { evn: 'prod' } }, /no param "evn" to set; did you mean "env"/],
  ['an assertion on nothing', { expect: { tasks: { deplyo: 'Skipped' } } }, /did you mean "deploy"/],
  ['an assertion on no item', { expect: { tasks: { 'check[5]': 'Skipped' } } }, /no such item/],
  ['an empty assertion', { expect: { tasks: { lint: {} } } }, /nothing is expected/],
  ['an unexpected failure', { mocks: { lint: 'fail' } }, /the run should be Succeeded, but failed/],
  ['a wrong phase', { expect: { tasks: { deploy: 'Succeeded' } } }, /should be Succeeded, but was skipped/],
  ['one of a pattern', { expect: { tasks: { '*': 'Succeeded' } } }, /"deploy" should be Succeeded/],
  ['a wrong result', { expect: { tasks: { build: { results: { digest: 'x' } } } } }, /"digest" of "build" is not as/],
  [
    'a result that there is not',
    { expect: { tasks: { build: { results: { dgest: null } } } } },
    /has no output "dgest"/,
  ],
  ['params of what never ran', { expect: { tasks: { deploy: { params: { x: 'mock' } } } } }, /never ran/],
  ['a wrong list', { expect: { tasks: { check: { params: { os: ['mac', 'linux'] } } } } }, /of each "check"/],
  ['a wrong count', { expect: { tasks: { check: { runs: 3 } } } }, /should have run 3 times, but ran 2 times/],
  ['wrong attempts', { expect: { tasks: { build: { attempts: 2 } } } }, /number of attempts of "build"/],
  [
    'a wrong log',
    { mocks: { lint: { stdout: 'warning' } }, expect: { logs: { lacks: 'warn' } } },
    /should lack "warn"/,
  ],
  ['a wrong time', { expect: { elapsed: { atLeast: '1s' } } }, /should take at least 1s, but took 0s/],
  ['an order that nothing enforces', { expect: { order: ['build', 'lint'] } }, /"lint" should start after "build"/],
  [
    'an order that holds by luck',
    { params: { env: 'prod' }, expect: { order: ['lint', 'deploy'] } },
    /nothing makes it wait/,
  ],
  ['an empty list of texts', { expect: { logs: { contains: [] } } }, /anything would do/],
  ['an empty pattern', { expect: { message: { matches: '' } } }, /anything would do/],
  ['no bounds on the time', { expect: { elapsed: {} } }, /says nothing/],
  ['an order of what never ran', { expect: { order: ['build', 'deploy'] } }, /never ran/],
])('%s is never a pass', async (_, spec, complaint) => {
  expect(await complaintsOf(PIPELINE, spec)).toEqual([expect.stringMatching(complaint)]);
});

test('a mock of a task that the test skips is fine, and the most particular mock wins', async () => {
  const mocks = { '*': { duration: '1m' }, deploy: 'fail', check: { duration: '2m' }, 'check[1]': { duration: '3m' } };
  const tasks = { lint: { elapsed: '1m' }, 'check[0]': { elapsed: '2m' }, 'check[1]': { elapsed: '3m' } };
  expect(await complaintsOf(PIPELINE, { mocks, expect: { tasks } })).toEqual([]);
});

test.each(['', 'tests: []', 'tests:', 'params: {}'])('a file of %j has no tests', async (text) => {
  expect((await runSuite(PIPELINE, text)).errors).toEqual([expect.stringMatching(/holds no tests|needs "tests"/)]);
});

test('a failure shows no Secret, and a test can tell that one was printed', async () => {
  const items = [secret('login', { token: 'a-long-token' }), PIPELINE];
  const mocks = { lint: { stdout: 'using a-long-token' } };
  const tests = [{ name: 't', mocks, expect: { logs: { lacks: 'long-tok' } } }];
  const { results } = await runSuite({ apiVersion: 'v1', kind: 'List', items }, { tests });
  expect(results).toMatchObject([{ failures: [{ actual: 'using ***' }], run: { logs: 'using ***' } }]);
});

test('coverage adds up over tests', async () => {
  expect((await runSuite(PIPELINE, { tests: [{ name: 'a' }] })).gaps).toEqual([
    '"deploy" never ran',
    'the "when" of "deploy" was never true',
  ]);
  expect((await runSuite(PIPELINE, { tests: [{ name: 'a' }, { name: 'b', params: { env: 'prod' } }] })).gaps).toEqual(
    [],
  );
});
