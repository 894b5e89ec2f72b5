import { describe, expect, test } from 'vitest';
import { acting, call, CAST, echo, nap, simulate, simulateFrom } from './simulation.ts';
import { dag, gives, globalsOf, nodeOf, passing, steps, takes, workflow } from './workflows.ts';

const startsOf = ({ pods }) => pods.map(({ label, at }) => `${label}@${at}`);

describe('retries', () => {
  test.each([
    [{ limit: 2 }, { exit: 1 }, 3, 'No more retries left'],
    [{ limit: 0 }, { exit: 1 }, 1, 'No more retries left'],
    [{ limit: 2 }, { error: 'gone' }, 1, 'gone'],
    [{ limit: 2, retryPolicy: 'OnError' }, { error: 'gone' }, 3, 'No more retries left'],
    [{ limit: 2, retryPolicy: 'OnError' }, { exit: 1 }, 1, 'main: Error (exit code 1)'],
    [{ limit: 1, retryPolicy: 'OnTransientError' }, { error: 'connection reset by peer' }, 2, 'No more retries left'],
    [{ limit: 1, retryPolicy: 'OnTransientError' }, { error: 'gone' }, 1, 'gone'],
    [{ limit: 1, expression: 'true' }, { error: 'gone' }, 2, 'No more retries left'],
    [
      { expression: 'asInt(lastRetry.exitCode) < 3' },
      { exit: '{{=asInt(retries) + 1}}' },
      3,
      'retryStrategy.expression evaluated to false',
    ],
    [{ backoff: { duration: 40, maxDuration: '1m' } }, { exit: 1 }, 2, 'Backoff would exceed max duration limit'],
    [{ backoff: { duration: 1, maxDuration: 30 } }, { exit: 1, sleep: 20 }, 2, 'Max duration limit exceeded'],
    [{ expression: 'asInt(lastRetry.message) > 0' }, { exit: 1 }, 1, expect.stringMatching(/^test.yaml:\d+:\d+: /)],
  ])('%j with a pod that does %j makes %i attempts', async (retryStrategy, acts, attempts, message) => {
    const result = await simulateFrom(acting('main', acts, { retryStrategy }));
    expect(nodeOf(result.status, 'wf')).toMatchObject({ type: 'Retry', children: { length: attempts }, message });
  });

  test('backoff grows by its factor up to its cap', async () => {
    const retryStrategy = { limit: 4, backoff: { duration: '10m', factor: 3, cap: '1h' } };
    const { pods } = await simulateFrom(acting('main', { exit: 1 }, { retryStrategy }));
    expect(pods.map(({ at }) => at / 60)).toEqual([0, 10, 40, 100, 160]);
  });

  test('with no limit it goes on until the step succeeds, each attempt seeing the last', async () => {
    const acts = {
      say: '{{retries}}:{{lastRetry.status}}:{{lastRetry.duration}}',
      sleep: 2,
      exit: "{{=retries == '11' ? 0 : 1}}",
    };
    const { phase, said } = await simulateFrom(acting('main', acts, { retryStrategy: {} }));
    expect([phase, said[0], said.at(-1)]).toEqual(['succeeded', '0::0', '11:Failed:2']);
  });

  test("the workflow's strategy also wraps steps templates", async () => {
    const { pods } = await simulateFrom(steps('main', [call('a', 'fail')]), [], { retryStrategy: { limit: 1 } });
    expect(pods).toHaveLength(4);
  });
});

describe('time limits', () => {
  test.each([
    { timeout: '90s' },
    { activeDeadlineSeconds: 90 },
    { timeout: '1h', activeDeadlineSeconds: '{{=30 * 3}}' },
  ])('%j fails the pod', async (limit) => {
    expect(await simulateFrom(acting('main', { sleep: 999 }, limit))).toMatchObject({
      phase: 'failed',
      seconds: 90,
      message: expect.stringContaining('deadline'),
    });
  });

  test("the workflow's deadline ends its steps and retries, but not its exit handler", async () => {
    const slow = acting('slow', { sleep: 999 }, { retryStrategy: {} });
    const tidy = acting('tidy', { sleep: 50, say: '{{workflow.status}} {{workflow.duration}}' });
    const result = await simulateFrom(steps('main', [call('a', 'slow'), call('b', 'pass')]), [slow, tidy], {
      activeDeadlineSeconds: 10,
      onExit: 'tidy',
    });
    expect(result).toMatchObject({
      phase: 'failed',
      said: ['Failed 10.000000'],
      seconds: 60,
      message: 'Step exceeded its deadline',
    });
    expect(startsOf(result)).toEqual(['a(0)@0', 'wf.onExit@10']);
  });
});

describe('exit handlers', () => {
  test.each([
    ['pass', 'pass', 'succeeded'],
    ['pass', 'fail', 'failed'],
    ['error', 'pass', 'error'],
    ['error', 'fail', 'error'],
  ])('an entrypoint that does %s and a handler that does %s end as %s', async (entrypoint, onExit, phase) => {
    expect(await simulate(workflow(CAST, { entrypoint, onExit }))).toMatchObject({ phase });
  });

  test("the handler gets the workflow's arguments and the failed nodes", async () => {
    const report = acting('report', { say: '{{inputs.parameters.to}} {{workflow.failures}}' }, takes('to'));
    const { said } = await simulateFrom(dag('main', [call('a', 'fail'), call('b', 'pass')]), [report], {
      onExit: 'report',
      ...passing({ to: 'ops' }),
    });
    const failures = JSON.parse(JSON.parse(said[0].replace('ops ', '')));
    expect(failures).toMatchObject([
      { displayName: 'wf' },
      { displayName: 'a', templateName: 'fail', podName: expect.stringMatching(/^wf-fail-\d+$/) },
    ]);
  });

  test("a step's exit hook sees its outputs and holds back what follows; a skipped step has none", async () => {
    const exit = { template: 'nap', ...passing({ seconds: '{{steps.a.outputs.result}}' }) };
    const first = [echo('a', '7', { hooks: { exit } }), call('b', 'pass', { when: 'false', onExit: 'pass' })];
    expect(startsOf(await simulateFrom(steps('main', [first, call('c', 'pass')])))).toEqual([
      'a@0',
      'a.onExit@0',
      'c@7',
    ]);
  });

  test("an exit hook runs for each item, and its failure doesn't fail the task", async () => {
    const result = await simulateFrom(dag('main', [call('a', 'pass', { withItems: ['x', 'y'], onExit: 'fail' })]));
    expect(result).toMatchObject({
      phase: 'succeeded',
      phases: { 'a(0:x).onExit': 'Failed', 'a(1:y).onExit': 'Failed' },
    });
  });
});

describe('hooks', () => {
  const on = (subject, ...phases) =>
    Object.fromEntries(
      phases.map((phase) => [
        phase,
        {
          expression: `${subject}.status == "${phase}"`,
          template: 'echo',
          ...passing({ text: `{{${subject}.status}}` }),
        },
      ]),
    );

  test("a task's hooks fire once each, at its start or its end", async () => {
    const result = await simulateFrom(
      dag('main', [nap('a', 5, { hooks: on('tasks.a', 'Running', 'Succeeded', 'Failed') })]),
    );
    expect(startsOf(result).sort()).toEqual(['a.hooks.Running@0', 'a.hooks.Succeeded@5', 'a@0']);
    expect(result.said).toEqual(['Running', 'Succeeded']);
  });

  test("so do the workflow's", async () => {
    const { said } = await simulateFrom(steps('main', [call('a', 'fail')]), [], {
      hooks: on('workflow', 'Pending', 'Running', 'Succeeded', 'Failed'),
    });
    expect(said).toEqual(['Running', 'Failed']);
  });

  test('a hook fires while its node runs, once the time or a global output makes it true', async () => {
    const set = acting(
      'set',
      { write: '{{inputs.parameters.text}}' },
      { ...takes('text'), outputs: { parameters: [gives('x', { globalName: 'g' })] } },
    );
    const main = steps('main', [
      nap('a', 2.5),
      call('b', 'set', passing({ text: 'on' })),
      call('c', 'set', passing({ text: 'off' })),
      nap('d', 6),
    ]);
    const when = (expression) => ({ expression, template: 'pass' });
    const hooks = {
      set: when('workflow.outputs.parameters.g == "on"'),
      slow: when('asFloat(workflow.duration) >= 5'),
      never: when('asFloat(workflow.duration) >= 60'),
    };
    const result = await simulateFrom(main, [set], { hooks });
    expect(startsOf(result).filter((start) => start.includes('hooks'))).toEqual([
      'wf.hooks.set@2.5',
      'wf.hooks.slow@5',
    ]);
    expect([result.phase, result.seconds]).toEqual(['succeeded', 8.5]);
  });

  test('an expression may read outputs, and one that fails at the end is an error', async () => {
    const hooked = (text) =>
      simulateFrom(
        steps('main', [
          echo('a', text, { hooks: { big: { expression: 'asInt(steps.a.outputs.result) > 3', template: 'pass' } } }),
        ]),
      );
    expect((await hooked('4')).phases['a.hooks.big']).toBe('Succeeded');
    expect(await hooked('four')).toMatchObject({ phase: 'failed', phases: { 'a.hooks.big': 'Error' } });
  });
});

describe('signals', () => {
  const main = steps('main', [nap('a', 99, { onExit: 'pass' }), call('b', 'pass')]);

  test('stop ends the steps and runs the handlers', async () => {
    const result = await simulateFrom(main, [], { onExit: 'pass' }, [{ kind: 'stop', at: 3000 }]);
    expect(startsOf(result)).toEqual(['a@0', 'a.onExit@3', 'wf.onExit@3']);
    expect(result.message).toBe("Stopped with strategy 'Stop'");
  });

  const tidy = steps('tidy', [nap('x', 1), call('y', 'pass')]);
  const flaky = acting('flaky', { exit: 1 }, { retryStrategy: { limit: 5, backoff: { duration: 60 } } });
  test.each([
    ['later steps', [steps('main', [nap('a', 9, { onExit: 'pass' }), call('b', 'pass')])], ['a@0', 'a.onExit@9'], 9],
    ['later tasks', [dag('main', [nap('a', 9), call('b', 'pass', { depends: 'a' })])], ['a@0'], 9],
    ['pods that wait for a place', [dag('main', [nap('a', 9), nap('b', 9)])], ['a@0'], 9],
    ['the rest of a loop', [dag('main', [nap('a', 9, { withSequence: { count: 5 } })])], ['a(0:0)@0'], 9],
    ['further attempts', [steps('main', [call('a', 'flaky')]), flaky], ['a(0)@0'], 3],
    ['a suspend template', [{ name: 'main', suspend: {} }], [], 3],
  ])('a graceful stop gives up %s, and runs the handlers in full', async (_, [first, ...others], starts, end) => {
    const result = await simulateFrom(first, [...others, tidy], { onExit: 'tidy', parallelism: 1 }, [
      { kind: 'drain', at: 3000 },
    ]);
    expect(startsOf(result)).toEqual([...starts, `x@${end}`, `y@${end + 1}`]);
    expect(result).toMatchObject({ phase: 'failed', message: 'the run was stopped gracefully' });
  });

  test('a graceful stop that gives up nothing leaves a success', async () => {
    expect((await simulateFrom(steps('main', [nap('a', 9)]), [], {}, [{ kind: 'drain', at: 3000 }])).phase).toBe(
      'succeeded',
    );
  });

  test('terminate runs none', async () => {
    expect(startsOf(await simulateFrom(main, [], { onExit: 'pass' }, [{ kind: 'terminate', at: 3000 }]))).toEqual([
      'a@0',
    ]);
  });

  test('continueOn does not turn a stopped run into a success', async () => {
    const lenient = [nap('a', 99, { continueOn: { failed: true } })];
    for (const body of [steps, dag])
      expect((await simulateFrom(body('main', lenient), [], {}, [{ kind: 'stop', at: 1000 }])).phase).toBe('failed');
  });

  test('a workflow that starts suspended waits for resume', async () => {
    expect(
      startsOf(await simulateFrom(acting('main', {}), [], { suspend: true }, [{ kind: 'resume', at: 8000 }])),
    ).toEqual(['wf@8']);
  });

  const approval = (suspend, valueFrom = {}) => ({
    name: 'main',
    suspend,
    outputs: { parameters: [{ name: 'ok', globalName: 'ok', valueFrom: { supplied: {}, ...valueFrom } }] },
  });

  test('a suspend template takes supplied values, or its defaults when its time is up', async () => {
    const answered = await simulateFrom(approval({}), [], {}, [
      { kind: 'resume', at: 8000, values: [{ name: 'ok', value: 'yes' }] },
    ]);
    expect([answered.seconds, globalsOf(answered.status)]).toEqual([8, { ok: 'yes' }]);
    const ignored = await simulateFrom(approval({ duration: '20' }, { default: 'no' }));
    expect([ignored.seconds, globalsOf(ignored.status)]).toEqual([20, { ok: 'no' }]);
    expect(await simulateFrom(approval({ duration: '1m' }))).toMatchObject({
      phase: 'error',
      message: expect.stringContaining('nobody supplied "ok"'),
    });
  });
});

describe('daemons', () => {
  const server = (acts = {}, more = {}) => acting('server', acts, { daemon: true, ...more });

  test('a daemon releases later steps when ready, and succeeds when its template ends', async () => {
    const inner = steps(
      'inner',
      [call('db', 'server'), echo('use', '{{steps.db.ip}} {{steps.db.status}}'), nap('wait', 4)],
      { parallelism: 1 },
    );
    const { said, status } = await simulateFrom(
      steps('main', [call('test', 'inner'), nap('after', 9)]),
      [inner, server()],
      {
        parallelism: 1,
      },
    );
    expect(said).toEqual(['10.0.0.1 Running']);
    expect(nodeOf(status, 'db')).toMatchObject({
      phase: 'Succeeded',
      podIP: '10.0.0.1',
      finishedAt: '1970-01-01T00:00:04Z',
    });
  });

  test('the daemons of a loop outlive it', async () => {
    const tasks = [call('db', 'server', { withItems: [1, 2] }), nap('use', 4, { depends: 'db' })];
    const { phase, status } = await simulateFrom(dag('main', tasks), [server()]);
    expect([phase, nodeOf(status, 'db(1:2)').finishedAt]).toEqual(['succeeded', '1970-01-01T00:00:04Z']);
  });

  test('one that exits before it is ready fails its step', async () => {
    const { phases } = await simulateFrom(
      dag('main', [call('db', 'server'), call('use', 'pass', { depends: 'db.Daemoned' })]),
      [server({ unready: 1, sleep: 1 })],
    );
    expect(phases).toEqual({ wf: 'Failed', db: 'Failed', use: 'Omitted' });
  });

  test('tasks that become ready after its death see that it failed', async () => {
    const tasks = [
      call('db', 'server'),
      nap('early', 5, { depends: 'db' }),
      call('late', 'pass', { depends: 'db && early' }),
      echo('mourn', '{{tasks.db.status}}', { depends: 'db.Failed && early' }),
    ];
    const { phases, said } = await simulateFrom(dag('main', tasks), [server({ sleep: 2 })]);
    expect(phases).toEqual({ wf: 'Failed', db: 'Failed', early: 'Succeeded', late: 'Omitted', mourn: 'Succeeded' });
    expect(said).toEqual(['Failed']);
  });

  test('its death fails a dag that has it as a target, but not a steps template', async () => {
    const calls = [call('db', 'server'), nap('use', 5)];
    expect((await simulateFrom(dag('main', calls), [server({ sleep: 2 })])).phase).toBe('failed');
    const inSteps = await simulateFrom(steps('main', [...calls, echo('tell', '{{steps.db.status}}')]), [
      server({ sleep: 2 }),
    ]);
    expect(inSteps).toMatchObject({ phase: 'succeeded', said: ['Failed'] });
  });

  test('one that dies is retried, and later steps get its new address', async () => {
    const flaky = server({ sleep: "{{=retries == '0' ? 2 : 99}}", exit: 1 }, { retryStrategy: { limit: 1 } });
    const main = steps('main', [
      call('db', 'server'),
      echo('a', '{{steps.db.ip}}'),
      nap('wait', 5),
      echo('b', '{{steps.db.ip}}'),
    ]);
    expect(await simulateFrom(main, [flaky])).toMatchObject({ phase: 'succeeded', said: ['10.0.0.1', '10.0.0.4'] });
  });
});

test.each([
  [steps, 'step'],
  [dag, 'task'],
])('people are told the name of what failed, and the status gives its id', async (body, noun) => {
  const { message, status } = await simulateFrom(body('main', [call('build', 'fail')]));
  const upstream = `child '${nodeOf(status, 'build').id}' failed`;
  expect([message, nodeOf(status, 'wf').message]).toEqual([`${noun} "build" failed`, upstream]);
});

test("hooks take a place under the template's parallelism", async () => {
  const hooks = { exit: { template: 'nap', ...passing({ seconds: 1 }) } };
  const result = await simulateFrom(steps('main', [nap('a', 1, { withItems: [1, 2], hooks })], { parallelism: 1 }));
  expect([result.mostAtOnce, result.seconds]).toEqual([1, 4]);
});
