import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { acting, call, CAST, echo, nap, quit, simulate, simulateFrom } from './simulation.ts';
import { dag, gives, globalsOf, nodeOf, parameters, passing, steps, takes, workflow } from './workflows.ts';

describe('steps', () => {
  test('a group runs together, and the next waits for all of it', async () => {
    const { pods } = await simulateFrom(steps('main', [[nap('a', 5), nap('b', 9)], nap('c', 1)]));
    expect(pods.map(({ label, at }) => [label, at])).toEqual([
      ['a', 0],
      ['b', 0],
      ['c', 9],
    ]);
  });

  test('steps after a failed group get no node, and an error reads as a failure', async () => {
    const { phase, phases } = await simulateFrom(steps('main', [[call('a', 'error'), nap('b', 1)], call('c', 'pass')]));
    expect(phase).toBe('failed');
    expect(phases).toEqual({ wf: 'Failed', '[0]': 'Failed', a: 'Error', b: 'Succeeded' });
  });

  test.each([
    ['fail', { failed: true }, 'succeeded'],
    ['fail', { error: true }, 'failed'],
    ['error', { error: true }, 'succeeded'],
    ['error', { failed: true }, 'failed'],
  ])('%s with continueOn %j ends as %s', async (template, continueOn, phase) => {
    expect(await simulateFrom(steps('main', [call('a', template, { continueOn }), call('b', 'pass')]))).toMatchObject({
      phase,
    });
  });

  test('a later step reads the status and exit code of an earlier one', async () => {
    const first = quit('a', 7, { continueOn: { failed: true } });
    const { said } = await simulateFrom(steps('main', [first, echo('b', '{{steps.a.status}} {{steps.a.exitCode}}')]));
    expect(said).toEqual(['Failed 7']);
  });

  test('a false `when` skips the step without evaluating its arguments', async () => {
    const text = '{{=fromJSON(steps.a.outputs.result).x}}';
    const { phase, status } = await simulateFrom(
      steps('main', [echo('a', 'no'), echo('b', text, { when: '{{steps.a.outputs.result}} == yes' })]),
    );
    expect(phase).toBe('succeeded');
    expect(nodeOf(status, 'b')).toMatchObject({ type: 'Skipped', message: "when 'no == yes' evaluated false" });
  });

  test('a `when` that turns out malformed is an error at its line', async () => {
    const { status } = await simulateFrom(
      steps('main', [echo('a', 'v1.2'), call('b', 'pass', { when: '{{steps.a.outputs.result}} == x' })]),
    );
    expect(nodeOf(status, 'b')).toMatchObject({
      phase: 'Error',
      message: expect.stringMatching(/^test.yaml:\d+:\d+: when 'v1.2 == x'/),
    });
  });
});

describe('dag', () => {
  const after = (depends, first) => dag('main', [{ name: 'a', ...first }, call('b', 'pass', { depends })]);
  const quitting = (codes) => ({ template: 'quit', withItems: codes, ...passing({ code: '{{item}}' }) });

  test.each([
    ['a', { template: 'pass' }, 'Succeeded', 'succeeded'],
    ['a', { template: 'pass', when: 'false' }, 'Succeeded', 'succeeded'],
    ['a.Succeeded', { template: 'pass', when: 'false' }, 'Omitted', 'succeeded'],
    ['a', { template: 'fail' }, 'Omitted', 'failed'],
    ['a', { template: 'error' }, 'Omitted', 'error'],
    ['a.Failed', { template: 'fail' }, 'Succeeded', 'succeeded'],
    ['a.Failed', { template: 'error' }, 'Omitted', 'error'],
    ['!a.Failed && a.Errored', { template: 'error' }, 'Succeeded', 'succeeded'],
    ['a.AnySucceeded', quitting([1, 0]), 'Succeeded', 'succeeded'],
    ['a.AllFailed', quitting([1, 0]), 'Omitted', 'failed'],
    ['a.AllFailed', quitting([1, 2]), 'Succeeded', 'succeeded'],
    ['a.Skipped', quitting([]), 'Succeeded', 'succeeded'],
  ])('depends "%s" after %j is %s, and the run %s', async (depends, first, second, phase) => {
    expect(await simulateFrom(after(depends, first))).toMatchObject({ phase, phases: { b: second } });
  });

  test('every named task must end first, even under ||', async () => {
    const { pods } = await simulateFrom(
      dag('main', [nap('a', 1), nap('b', 8), call('c', 'pass', { depends: 'a || b' })]),
    );
    expect(pods.at(-1)).toMatchObject({ label: 'c', at: 8 });
  });

  test('a failure passes down through omitted tasks, and other branches go on', async () => {
    const tasks = [call('a', 'fail'), call('b', 'pass', { depends: 'a' }), call('c', 'pass', { depends: 'b' })];
    const { phase, phases } = await simulateFrom(
      dag('main', [...tasks, nap('x', 5), call('y', 'pass', { depends: 'x' })]),
    );
    expect([phase, phases.b, phases.c, phases.y]).toEqual(['failed', 'Omitted', 'Omitted', 'Succeeded']);
  });

  test('a skipped task does not bring back a failure that continueOn allowed', async () => {
    const tasks = [
      call('a', 'fail', { continueOn: { failed: true } }),
      call('b', 'pass', { dependencies: ['a'], when: 'false' }),
    ];
    expect(await simulateFrom(dag('main', tasks))).toMatchObject({ phase: 'succeeded' });
  });

  test('only the targets and what they wait for run', async () => {
    const tasks = [call('a', 'pass'), call('b', 'pass', { depends: 'a' }), call('c', 'fail', { depends: 'a' })];
    const main = dag('main', tasks, { dag: { target: '{{workflow.parameters.to}}' } });
    expect((await simulateFrom(main, [], passing({ to: 'b' }))).phases).toEqual({
      wf: 'Succeeded',
      a: 'Succeeded',
      b: 'Succeeded',
    });
  });

  test('a task cannot see one that it does not wait for, even if that has ended', async () => {
    const peek = echo('c', "{{=tasks[inputs.parameters.other]?.status ?? 'unseen'}}", { depends: 'b' });
    const main = dag('main', [call('a', 'pass'), nap('b', 5), peek], {
      inputs: { parameters: [{ name: 'other', value: 'a' }] },
    });
    expect((await simulateFrom(main)).said).toEqual(['unseen']);
  });

  test('shuffling tasks and templates changes no result', async () => {
    const task = fc.record({
      after: fc.uniqueArray(fc.nat(6), { maxLength: 3 }),
      result: fc.constantFrom('', '.Succeeded', '.Failed', '.Omitted'),
      exit: fc.constantFrom(0, 0, 0, 1),
      seconds: fc.nat(3),
      items: fc.option(fc.nat(2)),
      skip: fc.constantFrom(false, false, true),
    });
    const text = '{{inputs.parameters.text}}';
    const work = acting(
      'work',
      { say: text, exit: '{{inputs.parameters.exit}}', sleep: '{{inputs.parameters.seconds}}' },
      takes('text', 'exit', 'seconds'),
    );
    const cases = fc.array(task, { minLength: 2, maxLength: 7 }).chain((specs) => {
      const tasks = specs.map(({ after, result, exit, seconds, items, skip }, index) => {
        const awaited = after.filter((other) => other < index).map((other) => `t${other}`);
        const text = `{{=toJson(['t${index}', ${awaited.map((other) => `tasks.${other}.outputs.result ?? tasks.${other}.status`).join()}])}}`;
        return call(`t${index}`, 'work', {
          ...passing({ text, exit, seconds }),
          depends: awaited.map((other) => other + result).join(' || '),
          withSequence: items === null ? undefined : { count: items },
          when: String(!skip),
        });
      });
      return fc.tuple(
        fc.constant(tasks),
        fc.shuffledSubarray(tasks, { minLength: tasks.length }),
        fc.constantFrom(0, 1),
        fc.boolean(),
      );
    });
    const property = fc.asyncProperty(cases, async ([tasks, shuffled, parallelism, failFast]) => {
      const main = (listed) => dag('main', listed, { parallelism, failFast });
      const first = await simulate(workflow([main(tasks), work]));
      const second = await simulate(workflow([work, main(shuffled)], { entrypoint: 'main' }));
      expect([second.phase, second.said, second.status.status.nodes]).toEqual([
        first.phase,
        first.said,
        first.status.status.nodes,
      ]);
    });
    await fc.assert(property, { numRuns: 40 });
  });
});

describe('limits on what runs at once', () => {
  const six = nap('each', 1, { withSequence: { count: 6 } });

  test("a template's parallelism counts its direct children, per call", async () => {
    const inner = steps('inner', [six], { parallelism: 2 });
    expect(await simulateFrom(steps('main', [[call('x', 'inner'), call('y', 'inner')]]), [inner])).toMatchObject({
      mostAtOnce: 4,
      seconds: 3,
    });
  });

  test("the workflow's parallelism counts pods", async () => {
    const main = steps('main', [[call('x', 'inner'), call('y', 'inner')]]);
    expect(await simulateFrom(main, [steps('inner', [six])], { parallelism: 3 })).toMatchObject({
      mostAtOnce: 3,
      seconds: 4,
    });
  });

  test('failFast starts nothing new, and lets what runs end', async () => {
    const tasks = [call('a', 'fail'), nap('b', 5), call('c', 'pass', { depends: 'b' })];
    const { phases, message } = await simulateFrom(dag('main', tasks, { failFast: true }));
    expect(phases).toEqual({ wf: 'Failed', a: 'Failed', b: 'Succeeded' });
    expect(message).toContain('failFast');
  });

  test('failFast ends a loop that takes one item at a time', async () => {
    const each = quit('each', '{{item}}', { withItems: [0, 3, 0] });
    const { pods } = await simulateFrom(steps('main', [each], { failFast: true, parallelism: 1 }));
    expect(pods.map(({ label }) => label)).toEqual(['each(0:0)', 'each(1:3)']);
  });
});

describe('recursion', () => {
  const next = passing({ n: '{{=asInt(inputs.parameters.n) - 1}}' });
  const down = (names) =>
    steps(
      'down',
      [names.map((name) => call(name, 'down', { ...next, when: '{{inputs.parameters.n}} > 0' }))],
      takes('n'),
    );

  test('goes far deeper than Argo allows', async () => {
    expect(await simulateFrom(down(['again']), [], passing({ n: 999 }))).toMatchObject({ phase: 'succeeded' });
  });

  test.each([[['again']], [['left', 'right']]])('that never ends is refused by name: %j', async (names) => {
    const { phase, status } = await simulateFrom(down(names), [], passing({ n: 5000 }));
    expect(phase).toBe('failed');
    const errors = Object.values(status.status.nodes).filter((node) => node.type === 'Skipped');
    expect(errors[0].message).toMatch(/^test.yaml:\d+:\d+: Maximum recursion depth exceeded/);
  });

  test('that doubles a parameter meets the limit on text', async () => {
    const main = steps(
      'main',
      [
        call(
          'again',
          'main',
          passing({ text: '{{=sprig.repeat(9, "x")}}' + '{{inputs.parameters.text}}'.repeat(200) }),
        ),
      ],
      takes('text'),
    );
    const { status } = await simulateFrom(main, [], passing({ text: 'x' }));
    expect(Object.values(status.status.nodes).find((node) => node.type === 'Skipped').message).toContain(
      'longer than the limit of 64 MiB',
    );
  });
});

describe('outputs', () => {
  const maker = (valueFrom = {}) =>
    acting(
      'make',
      { write: 'made\n' },
      { outputs: { parameters: [{ name: 'x', valueFrom: { path: '/x', ...valueFrom } }] } },
    );
  const skipped = call('a', 'make', { when: 'false' });
  const reference = '{{steps.a.outputs.parameters.x}}';

  test('an output loses one final newline', async () => {
    expect(
      (await simulateFrom(steps('main', [call('a', 'make'), echo('b', `<${reference}>`)]), [maker()])).said,
    ).toEqual(['<made>']);
  });

  test("a skipped step's output is absent, and a default or ?? stands in for it", async () => {
    const lenient = acting(
      'lenient',
      { say: '{{inputs.parameters.text}}' },
      { inputs: { parameters: [{ name: 'text', default: 'consumer' }] } },
    );
    const readers = [
      call('b', 'lenient', passing({ text: reference })),
      echo('c', "{{=steps.a.outputs.parameters.x ?? 'guard'}}"),
    ];
    const main = steps('main', [skipped, readers]);
    expect((await simulateFrom(main, [maker(), lenient])).said).toEqual(['consumer', 'guard']);
    expect((await simulateFrom(main, [maker({ default: 'producer' }), lenient])).said).toEqual([
      'producer',
      'producer',
    ]);
  });

  test.each([reference, '{{=upper(steps.a.outputs.parameters.x)}}'])(
    'with neither, %s is an error that says why',
    async (text) => {
      const { status } = await simulateFrom(steps('main', [skipped, echo('b', text)]), [maker()]);
      expect(nodeOf(status, 'b')).toMatchObject({
        phase: 'Error',
        message: expect.stringContaining('has no value: "a" is Skipped'),
      });
    },
  );

  test('a file that was never written is an error, unless it has a default', async () => {
    const lazy = (output) => simulateFrom(acting('main', {}, { outputs: { parameters: [output] } }));
    expect(await lazy(gives('x'))).toMatchObject({
      phase: 'error',
      message: expect.stringContaining('did not write /tmp/x'),
    });
    const { status } = await lazy({ name: 'x', globalName: 'g', valueFrom: { path: '/x', default: 'fallback' } });
    expect(globalsOf(status)).toEqual({ g: 'fallback' });
  });

  test('a template hands on outputs by parameter, by expression or by default', async () => {
    const parameters = [
      { name: 'plain', valueFrom: { parameter: '{{steps.b.outputs.result}}' } },
      { name: 'braceless', valueFrom: { parameter: 'steps.b.outputs.result' } },
      { name: 'computed', valueFrom: { expression: 'asInt(steps.b.outputs.result) * {{workflow.parameters.k}}' } },
      { name: 'fallback', valueFrom: { parameter: reference, default: 'none' } },
    ].map((output) => ({ ...output, globalName: output.name }));
    const { status } = await simulateFrom(
      steps('main', [[skipped, echo('b', '21')]], { outputs: { parameters } }),
      [maker()],
      passing({ k: 2 }),
    );
    expect(globalsOf(status)).toEqual({ plain: '21', braceless: '21', computed: '42', fallback: 'none' });
  });

  test('a global output is absent until it is set, and the last one wins', async () => {
    const set = acting(
      'set',
      { write: '{{inputs.parameters.text}}' },
      { ...takes('text'), outputs: { parameters: [gives('x', { globalName: 'g' })] } },
    );
    const read = (name) => echo(name, "{{=workflow.outputs.parameters.g ?? 'unset'}}");
    const main = steps('main', [
      read('a'),
      call('b', 'set', passing({ text: 1 })),
      read('c'),
      call('d', 'set', passing({ text: 2 })),
      read('e'),
    ]);
    expect((await simulateFrom(main, [set])).said).toEqual(['unset', '1', '2']);
  });

  test('standard output is kept only if something refers to it', async () => {
    const { status } = await simulateFrom(
      steps('main', [[echo('a', 'kept'), echo('b', 'dropped')], echo('c', '{{steps.a.outputs.result}}')]),
    );
    expect([nodeOf(status, 'a').outputs, nodeOf(status, 'b').outputs]).toEqual([
      { result: 'kept', exitCode: '0' },
      { exitCode: '0' },
    ]);
  });
});

test.each([
  [[{ name: 'A', $patch: 'delete' }], ['B']],
  [[{ $patch: 'replace' }, { name: 'C', value: 'c' }], ['C']],
  [null, []],
])('a podSpecPatch with env %j leaves %j', async (env, left) => {
  const container = { image: 'x', env: parameters({ A: 'a', B: 'b' }) };
  const sidecars = [{ name: 'gone', image: 'x' }];
  const podSpecPatch = JSON.stringify({
    containers: [
      { name: 'main', env },
      { name: 'gone', $patch: 'delete' },
    ],
  });
  const [{ plan }] = (await simulate(workflow([{ name: 'main', container, sidecars, podSpecPatch }]))).pods;
  const names = plan.containers[0].env.map(({ name }) => name).filter((name) => !name.startsWith('ARGO_'));
  expect([names, plan.sidecars]).toEqual([left, []]);
});

test("a when that a step's output breaks points to expressions", async () => {
  const main = steps('main', [echo('a', "it's"), call('b', 'pass', { when: "'{{steps.a.outputs.result}}' == x" })]);
  const { history } = await simulate(workflow([main, ...CAST]));
  const details = [...history.nodes.values()].map(({ outcome }) => outcome?.detail ?? '');
  expect(details.join()).toContain('write the whole condition as "{{= … }}"');
});
