import { existsSync, readdirSync, statSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { at, PATIENTLY, podOf, probe, shell, testDriver } from '../../../test/support/pods.ts';
import { MachineError } from '../../system/index.ts';
import { type ContainerPlan } from '../index.ts';

const waitFor = (file: string) => `until [ -e ${file} ]; do sleep 0.01; done`;

describe('order', () => {
  test('init containers run one at a time, then main containers by `after`, however they are listed', async () => {
    const { run } = await testDriver();
    const note = (name: string, more = {}) => shell(name, `echo ${name} >> order; cat order`, more);
    const pod = await run(
      podOf([note('last', { after: ['first'] }), note('first')], { initContainers: [note('a'), note('b')] }),
    );
    expect(pod.outcome).toBe('succeeded');
    expect(pod.logs.last).toBe('a\nb\nfirst\nlast\n');
    expect(pod.containers.map(({ name, role }) => `${role} ${name}`)).toEqual([
      'init a',
      'init b',
      'main last',
      'main first',
    ]);
  });

  test('a failure skips what waits for it, and lets the others run', async () => {
    const { run } = await testDriver();
    const pod = await run(
      podOf([
        shell('bad', `${waitFor('beside')}; touch failed; exit 3`),
        shell('next', 'true', { after: ['bad', 'beside'] }),
        shell('later', 'true', { after: ['next'] }),
        shell('beside', `touch beside; ${waitFor('failed')}`),
      ]),
    );
    expect(pod).toMatchObject({ outcome: 'failed', message: '"bad" exited with code 3' });
    expect(pod.states).toEqual({ bad: 'exited', next: 'skipped', later: 'skipped', beside: 'exited' });
    expect(pod.containers.filter(({ blamed }) => blamed)).toMatchObject([{ name: 'bad', exitCode: 3 }]);
  });

  test('a failed init container keeps everything else from starting', async () => {
    const { run } = await testDriver();
    const pod = await run(
      podOf([shell('main', 'true')], { initContainers: [shell('init', 'false')], sidecars: [shell('side', 'true')] }),
    );
    expect(pod.states).toEqual({ init: 'exited', side: 'skipped', main: 'skipped' });
    expect(pod.outcome).toBe('failed');
  });

  test('containers that wait for each other are an error', async () => {
    const { run } = await testDriver();
    const pod = await run(podOf([shell('a', 'true', { after: ['b'] }), shell('b', 'true', { after: ['a'] })]));
    expect(pod).toMatchObject({ outcome: 'error', errorCause: 'config' });
  });

  test('the next container waits until the end is recorded', async () => {
    const { start } = await testDriver();
    const pod = start(podOf([shell('a', 'true'), shell('b', 'true', { after: ['a'] })]), {
      async onContainerEnd({ name }) {
        await new Promise((resolve) => setTimeout(resolve, 30));
        pod.events.push(`recorded ${name}`);
      },
    });
    await pod.result;
    expect(pod.events).toEqual(['start a', 'recorded a', 'start b', 'recorded b']);
  });

  test('later containers run after a tolerated failure or a false guard, and can read the exit codes', async () => {
    const { run } = await testDriver();
    const exitCodeFiles = (name: string) => [{ volume: 'work', path: `codes/${name}` }];
    const unresolvable = [{ kind: 'output', container: 'a', output: 'none', origin: 'x' }] as const;
    const pod = await run(
      podOf([
        shell('a', 'exit 7', { continueOnError: true, exitCodeFiles: exitCodeFiles('a') }),
        shell('b', 'exit 1', {
          after: ['a'],
          args: [unresolvable],
          guards: [{ input: 'x', operator: 'in', values: ['y'] }],
          exitCodeFiles: exitCodeFiles('b'),
        }),
        shell('c', 'cat codes/a codes/b', { after: ['b'], guards: [{ cel: "'x' != 'y'" }] }),
      ]),
    );
    expect(pod).toMatchObject({ outcome: 'succeeded', states: { b: 'guarded' }, logs: { c: '70' } });
  });

  test.each([
    [2, 'succeeded', '3\n'],
    [1, 'failed', '2\n'],
  ])('with %i retries, a container that passes on its third try has %s', async (retries, outcome, stdout) => {
    const { run } = await testDriver();
    const script = 'echo >> tries; n=$(($(wc -l < tries))); echo $n; [ $n = 3 ]';
    const pod = await run(podOf([shell('a', script, { retry: { retries, delayMs: 1 }, captureStdout: true })]));
    expect(pod).toMatchObject({ outcome, containers: [{ stdout }] });
  });
});

describe('stopping', () => {
  test("a container's own timeout fails the pod, even with continueOnError", async () => {
    const { run } = await testDriver();
    const pod = await run(
      podOf([
        shell('slow', 'sleep 600', { timeoutMs: 20, continueOnError: true }),
        shell('next', 'true', { after: ['slow'] }),
      ]),
    );
    expect(pod).toMatchObject({ outcome: 'failed', states: { slow: 'timedOut', next: 'skipped' } });
  });

  test("the pod's timeout stops it, and names a sidecar that never got ready", async () => {
    const { run } = await testDriver();
    const sidecars = [shell('db', 'sleep 600', { readinessProbe: probe({ kind: 'exec', command: ['false'] }) })];
    const pod = await run(podOf([shell('a', 'true')], { sidecars, timeoutMs: 1000 }));
    expect(pod).toMatchObject({ outcome: 'timedOut', states: { a: 'skipped' } });
    expect(pod.message).toContain('"db" was still not ready');
  });

  test("a timeout too long for Node's timers doesn't fire at once", async () => {
    const { run } = await testDriver();
    const pod = await run(podOf([shell('a', 'sleep 0.05', { timeoutMs: 2 ** 31 })], { timeoutMs: 2 ** 40 }));
    expect(pod.outcome).toBe('succeeded');
  });

  test('a stop sends SIGTERM, and still collects outputs', async () => {
    const { start } = await testDriver();
    const script = 'trap "echo tidied > out; exit 0" TERM; echo up; sleep 600 & wait';
    const pod = start(podOf([shell('a', script, { outputs: [{ name: 'out', path: '/work/out' }] })]));
    await expect.poll(() => pod.logs.a, PATIENTLY).toBe('up\n');
    pod.stop.abort();
    expect(await pod.result).toMatchObject({
      outcome: 'stopped',
      containers: [{ state: 'stopped', outputs: [{ value: 'tidied\n' }] }],
    });
    expect(pod.events).toEqual(['start a']);
  });

  test.each(['grace', 'hurry'])('SIGKILL follows after the %s', async (how) => {
    const { start } = await testDriver();
    const gracePeriodMs = how === 'grace' ? 10 : 600_000;
    const pod = start(podOf([shell('a', 'trap "" TERM; echo up; sleep 600')], { gracePeriodMs }));
    await expect.poll(() => pod.logs.a, PATIENTLY).toBe('up\n');
    pod.stop.abort();
    if (how === 'hurry') pod.hurry.abort();
    expect(await pod.result).toMatchObject({ outcome: 'stopped', containers: [{ exitCode: 137 }] });
  });

  test('a pod that is stopped already starts nothing', async () => {
    const { run } = await testDriver();
    expect(await run(podOf([shell('a', 'true')]), { signal: AbortSignal.abort() })).toMatchObject({
      outcome: 'stopped',
      events: [],
    });
  });

  test('a broken machine rejects, once the other containers are stopped', async () => {
    const { run } = await testDriver();
    const onContainerEnd = () => Promise.reject(new MachineError('the disk is full'));
    await expect(run(podOf([shell('a', 'true'), shell('b', 'sleep 600')]), { onContainerEnd })).rejects.toThrow(
      'disk is full',
    );
  });
});

describe('sidecars and daemons', () => {
  const hasFile = (name: string) => probe({ kind: 'exec', command: ['test', '-e', name] }, { periodMs: 600_000 });

  test("main containers wait for both probes, but not for a whole period; stopping a sidecar isn't a failure", async () => {
    const { run } = await testDriver();
    const script = 'sleep 0.05; touch started; sleep 0.05; touch ready; sleep 600';
    const sidecars = [shell('side', script, { startupProbe: hasFile('started'), readinessProbe: hasFile('ready') })];
    const pod = await run(podOf([shell('a', 'ls')], { sidecars }));
    expect(pod).toMatchObject({ outcome: 'succeeded', logs: { a: 'ready\nstarted\n' }, states: { side: 'stopped' } });
  });

  test('a sidecar that has exited holds nothing up, and keeps its exit code', async () => {
    const { run } = await testDriver();
    const pod = await run(
      podOf([shell('a', 'true')], { sidecars: [shell('side', 'exit 4', { readinessProbe: hasFile('never') })] }),
    );
    expect(pod).toMatchObject({
      outcome: 'succeeded',
      containers: [{ state: 'exited', exitCode: 4 }, { exitCode: 0 }],
    });
  });

  test('a startup probe that keeps failing is an error that says why', async () => {
    const { run } = await testDriver();
    const startupProbe = probe(
      { kind: 'exec', command: ['sh', '-c', 'exit 5'] },
      { periodMs: 10, failureThreshold: 2 },
    );
    const pod = await run(podOf([shell('a', 'true')], { sidecars: [shell('side', 'sleep 600', { startupProbe })] }));
    expect(pod).toMatchObject({ outcome: 'error', errorCause: 'sidecar', states: { a: 'skipped' } });
    expect(pod.message).toMatch(/"side" did not pass its startup probe.*code 5/);
  });

  test('a probe that hangs is tried again, and successes must come in a row', async () => {
    const { run } = await testDriver();
    const script = 'echo >> tries; case $(($(wc -l < tries))) in 1) sleep 600 ;; 3) exit 1 ;; esac';
    const readinessProbe = probe(
      { kind: 'exec', command: ['sh', '-c', script] },
      { timeoutMs: 1000, periodMs: 10, successThreshold: 2 },
    );
    const pod = await run(
      podOf([shell('a', 'wc -l < tries')], { sidecars: [shell('side', 'sleep 600', { readinessProbe })] }),
    );
    expect(Number(pod.logs.a)).toBeGreaterThanOrEqual(5);
  });

  test('a daemon is announced once it is ready, and runs until it is stopped', async () => {
    const { start } = await testDriver();
    const pod = start(
      podOf([shell('d', 'touch ready; sleep 600', { readinessProbe: hasFile('ready') })], { daemon: true }),
    );
    await expect.poll(() => pod.events, PATIENTLY).toEqual(['start d', 'ready 127.0.0.1']);
    pod.stop.abort();
    expect((await pod.result).outcome).toBe('stopped');
  });

  test('a daemon that loses a container before it is ready is stopped', async () => {
    const { run } = await testDriver();
    const lost = shell('lost', 'false', { readinessProbe: hasFile('never') });
    const pod = await run(podOf([shell('d', 'sleep 600'), lost], { daemon: true }));
    expect(pod).toMatchObject({ outcome: 'failed', message: '"lost" exited with code 1' });
  });

  test.each([
    ['true', 'succeeded'],
    ['false', 'failed'],
  ])('a daemon that runs `%s` is never announced', async (script, outcome) => {
    const { run } = await testDriver();
    const pod = await run(podOf([shell('d', script, { readinessProbe: hasFile('never') })], { daemon: true }));
    expect(pod).toMatchObject({ outcome, events: ['start d', 'end d'] });
  });
});

describe('outputs', () => {
  const outputs = [{ name: 'out', path: '/work/out' }];

  test('are read exactly, from failed containers too, and missing ones are left out', async () => {
    const { run } = await testDriver();
    const wanted = [...outputs, { name: 'empty', path: 'empty' }, { name: 'none', path: '/work/none' }];
    const pod = await run(podOf([shell('a', 'printf " é\\n\\n" > out; : > empty; false', { outputs: wanted })]));
    expect(pod.containers[0].outputs).toEqual([
      { name: 'out', value: ' é\n\n' },
      { name: 'empty', value: '' },
    ]);
  });

  test('10 MB passes from a file into a later script, and out through standard output', async () => {
    const { run } = await testDriver();
    const content = [{ kind: 'output', container: 'a', output: 'out', origin: 'x' }] as const;
    const pod = await run(
      podOf(
        [
          shell('a', 'head -c 10000000 /dev/zero | tr "\\0" x > out', { outputs }),
          shell('b', 'cat copy', { after: ['a'], captureStdout: true }),
        ],
        { files: [{ volume: 'work', path: 'copy', content, container: 'b' }] },
      ),
    );
    expect(pod.containers[1].stdout?.length).toBe(10_000_000);
  });

  test.each<[string, Partial<ContainerPlan>, RegExp]>([
    ['mkfifo out', { outputs }, /output "out" of "a" .* is a FIFO/],
    ['mkdir out', { outputs }, /is a folder/],
    ['dd if=/dev/zero of=out bs=1 count=1 seek=67108864', { outputs }, /limit of 64 MiB/],
    [
      'head -c 67108865 /dev/zero',
      { captureStdout: true },
      /standard output of "a" is larger than the limit of 64 MiB/,
    ],
    ['true', { stdoutPath: '/elsewhere/out' }, /not inside a writable volume/],
  ])('`%s` is refused', async (script, more, message) => {
    const { run } = await testDriver();
    const openLog = () => ({ write: () => undefined, end: () => undefined });
    const pod = await run(podOf([shell('a', script, more)]), { openLog });
    expect(pod).toMatchObject({ outcome: 'error', errorCause: 'output', message: expect.stringMatching(message) });
  });

  test("the pod's own are read once, at its end, however it ended", async () => {
    const { run } = await testDriver();
    const wanted = ['out', 'none'].map((name) => ({ name, volume: 'work', path: name }));
    const steps = [shell('a', 'echo 1 > out'), shell('b', 'echo 2 >> out; mkdir none; false', { after: ['a'] })];
    expect(await run(podOf(steps, { outputs: wanted }))).toMatchObject({
      outcome: 'failed',
      outputs: [{ name: 'out', value: '1\n2\n' }],
    });
    expect(await run(podOf([shell('a', 'mkfifo out')], { outputs: wanted }))).toMatchObject({
      outcome: 'error',
      errorCause: 'output',
    });
  });

  test('streams are copied to files as well as logged', async () => {
    const { run } = await testDriver();
    const pod = await run(
      podOf([
        shell('a', 'echo one; echo two >&2', { stdoutPath: at('/work/out'), stderrPath: '/work/deep/err', outputs }),
        shell('b', 'cat deep/err', { after: ['a'] }),
      ]),
    );
    expect(pod.containers[0].outputs).toEqual([{ name: 'out', value: 'one\n' }]);
    expect(pod.logs).toEqual({ a: expect.stringContaining('one\n'), b: 'two\n' });
  });
});

describe('taking over from a killed engine', () => {
  const plan = podOf(
    [
      shell('a', 'echo ran >> notes; printf 42 > out', { outputs: [{ name: 'out', path: '/work/out' }] }),
      shell('b', 'cat notes; echo "$0"', {
        after: ['a'],
        args: [[{ kind: 'output', container: 'a', output: 'out', origin: 'x' }]],
      }),
    ],
    { files: [{ volume: 'work', path: 'notes', content: 'placed\n' }] },
  );

  test('keeps the volumes, and the outputs of finished containers, which do not run again', async () => {
    const { run } = await testDriver();
    const first = await run(plan, { id: 'same' });
    const second = await run(plan, { id: 'same', finished: [first.containers[0]] });
    expect(second).toMatchObject({
      outcome: 'succeeded',
      events: ['start b', 'end b'],
      logs: { b: 'placed\nran\n42\n' },
    });
  });

  test('starts clean when nothing had finished', async () => {
    const { run } = await testDriver();
    await run(podOf([shell('a', 'touch old')]), { id: 'same' });
    expect((await run(podOf([shell('a', 'ls; echo end')]), { id: 'same' })).logs.a).toBe('end\n');
  });

  test('runs everything again if the volumes are gone, also after a second kill', async () => {
    const { run, driver } = await testDriver();
    const finished = [(await run(plan, { id: 'same' })).containers[0]];
    await driver.remove('same');
    await run(plan, { id: 'same', finished, signal: AbortSignal.abort() });
    expect((await run(plan, { id: 'same', finished })).events).toContain('start a');
  });

  test('a finished container that failed still fails the pod', async () => {
    const { run } = await testDriver();
    const failing = podOf([shell('a', 'false'), shell('b', 'true', { after: ['a'] })]);
    const finished = [(await run(failing, { id: 'same' })).containers[0]];
    expect(await run(failing, { id: 'same', finished })).toMatchObject({ outcome: 'failed', events: [] });
  });
});

test.each([1, 100])("a pod's folder is private, and goes with %i read-only folders in it", async (count) => {
  const { run, driver, setup } = await testDriver();
  await run(podOf([shell('a', `for n in $(seq ${count}); do mkdir $n; touch $n/f; done; chmod 500 *; chmod 0 1`)]), {
    id: 'p',
  });
  expect(statSync(setup.podsFolder).mode & 0o777).toBe(0o700);
  expect(existsSync(`${setup.podsFolder}/p`)).toBe(true);
  await driver.remove('p');
  await driver.remove('p');
  expect(readdirSync(setup.podsFolder)).toEqual([]);
});
