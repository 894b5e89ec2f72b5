// The real agent, shims and link, as plain processes on this machine. Only the cluster is missing, and with it mounts.
import { execFileSync, spawn } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { Duplex } from 'node:stream';
import fc from 'fast-check';
import { beforeEach, expect, onTestFinished, test } from 'vitest';
import { PATIENTLY, podOf, probe, shell, testFolder } from '../../test/support/pods.ts';
import type { ContainerPlan, PodPlan } from '../pod/index.ts';
import { containersOf } from '../runtimes/kubernetes/layout.ts';
import { Link } from '../runtimes/kubernetes/link/link.ts';
import type { AgentEvent, Assignment } from '../runtimes/kubernetes/protocol.ts';
import { installScript } from '../runtimes/kubernetes/scripts.ts';
import { findTool } from '../system/index.ts';
import { serve } from './index.ts';

const busybox = findTool('busybox') ?? '';
beforeEach(({ skip }) => skip(busybox === '' || process.platform !== 'linux', 'it needs Linux and busybox'));

const step = (name: string, script: string, more: Partial<ContainerPlan> = {}) =>
  shell(name, script, { workingDir: undefined, mounts: [], ...more });
const verbatim = (text: string) => [{ kind: 'verbatim', text } as const];

function startPod(
  plan: PodPlan,
  { config = [] as Assignment['config'], hold = (): Promise<void> | undefined => undefined } = {},
) {
  const root = testFolder();
  const folders = { bin: `${root}/bin`, agent: `${root}/agent`, steps: `${root}/steps`, volumes: `${root}/volumes` };
  const places = containersOf(plan).map((_, index) => `${folders.steps}/${index}`);
  const home = `${root}/home`;
  for (const folder of [folders.bin, folders.agent, home, ...places]) mkdirSync(folder, { recursive: true });
  execFileSync(busybox, ['sh', '-c', installScript(busybox, folders)]);

  const containers = places.map((place) => {
    const child = spawn(busybox, ['sh', `${place}/orders`], {
      cwd: home,
      env: { PATH: process.env.PATH, HOME: home },
      detached: true,
    });
    const seen = { child, log: '', code: new Promise((resolve) => child.on('close', resolve)) };
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (seen.log += chunk));
    onTestFinished(() => {
      if (child.exitCode === null && child.signalCode === null) process.kill(-child.pid!, 'SIGKILL');
    });
    return seen;
  });
  const exited = serve(
    { ...folders, placeOf: (index) => ({ busybox, folder: places[index]! }) },
    false,
    new AbortController().signal,
  );

  const over = new AbortController();
  const relays: Duplex[] = [];
  const logs: Record<string, string> = {};
  let settle: (report: Extract<AgentEvent, { type: 'result' }>) => void;
  const result = new Promise<Parameters<typeof settle>[0]>((resolve) => (settle = resolve)).then(
    (report) => report.result,
  );
  const link = new Link({
    async exec(command) {
      const { stdin, stdout } = spawn(busybox, command);
      relays.push(Duplex.from({ readable: stdout, writable: stdin }).on('error', () => undefined));
      return relays.at(-1)!;
    },
    folders,
    assignment: async () => ({ plan, config, images: [], volumes: [], sendsLogs: true }),
    onEvent(event, body) {
      if (event.type === 'result') settle(event);
      if (event.type !== 'log') return undefined;
      logs[event.container] = (logs[event.container] ?? '') + body.toString();
      return hold();
    },
    awaitChance: async () => undefined,
    signal: over.signal,
  });
  void link.keepUp();
  const cut = () => relays.at(-1)?.destroy();
  onTestFinished(() => {
    over.abort();
    cut();
  });
  return { home, containers, link, logs, result, exited, cut, relays };
}

test('any text reaches a command as it is, in arguments and in variables of any name', async () => {
  const text = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.string({ unit: fc.constantFrom(...`'"\\$\`\n *~#!-`.split('')) }),
  );
  const texts = fc.sample(text, 100).map((each) => each.replaceAll('\0', ''));
  const names = ['PLAIN', 'a.b-c', 'IFS', 'RANDOM', '_wl_path'];
  const env = texts.map((value, index) => ({ name: names[index] ?? `V${index}`, value: verbatim(value) }));
  const print = 'console.log(JSON.stringify([process.argv.slice(1), process.env]))';
  const command = [process.execPath, '-e', print, '--'];
  const { result } = startPod(
    podOf([step('main', '', { command, args: texts.map(verbatim), env, captureStdout: true })]),
  );
  const [args, variables] = JSON.parse((await result).containers[0]!.stdout!);
  expect(args).toEqual(texts);
  expect(env.map(({ name }) => variables[name])).toEqual(texts);
});

test.for([
  ["the image's own program, and not busybox's", ['cat', '--version'], 0, /GNU coreutils|uutils/],
  ['a command under the name that it was given', ['sh', '-c', 'echo $0'], 0, /^sh\n$/],
  ['a command that can be interrupted', ['sh', '-c', 'kill -INT $$; echo deaf'], 130, /^$/],
  [
    'a command with none of the pipes',
    ['sh', '-c', 'for fd in 3 4 5 6 7 8 9; do [ ! -e /proc/$$/fd/$fd ] || echo $fd; done'],
    0,
    /^$/,
  ],
  ['nothing for a command that is missing', ['no-such-command'], 127, /^no-such-command: command not found\n$/],
  ['nothing for a file that is no program', ['/etc/passwd'], 126, /Permission denied/],
] as const)('a shim runs %s', async ([, command, exitCode, log]) => {
  const { result, logs, containers } = startPod(podOf([step('main', '', { command: command.map(verbatim) })]));
  expect((await result).containers).toMatchObject([{ exitCode }]);
  expect(logs.main ?? '').toMatch(log);
  expect(await containers[0]!.code).toBe(exitCode);
});

test("each container's own log has its output with Secrets hidden, and its exit code agrees with the result", async () => {
  const secret = { kind: 'Secret', name: 's' } as const;
  const login = { secret: 's', kind: 'git-ssh', url: 'host.test' } as const;
  const plan = podOf([
    step('tolerated', 'echo $KEY; cat ~/.ssh/id_s >&2; exit 3', {
      continueOnError: true,
      env: [{ name: 'KEY', from: secret, key: 'ssh-privatekey' }],
      credentials: { logins: [login], at: { volume: 'work', path: 'creds' } },
    }),
    step('guarded', 'echo no', { after: ['tolerated'], guards: [{ input: 'a', operator: 'in', values: [] }] }),
    step('retried', 'echo try; exit 4', { after: ['guarded'], retry: { retries: 1, delayMs: 0 } }),
    step('skipped', 'echo no', { after: ['retried'] }),
  ]);
  const { result, containers, link, exited, home } = startPod(plan, {
    config: [{ ...secret, entries: [['ssh-privatekey', btoa('hush-hush')]] }],
  });
  expect(await result).toMatchObject({ outcome: 'failed', message: '"retried" exited with code 4' });
  expect(await Promise.all(containers.map(({ code }) => code))).toEqual([0, 0, 4, 1]);
  expect(containers.map(({ log }) => log)).toEqual(['***\n***\n', '', 'try\ntry\n', '']);
  expect(readdirSync(home)).toEqual([]);
  link.tell({ type: 'release' });
  expect(await exited).toBe(0);
});

test('a log arrives whole and once, however often the connection is cut', async () => {
  let chunks = 0;
  const hold = (): undefined => {
    if (++chunks % 7 === 0) pod.cut();
  };
  const pod = startPod(podOf([step('main', 'seq 1000000')]), { hold });
  await pod.result;
  expect(pod.relays.length).toBeGreaterThan(3);
  expect(pod.logs.main === Array.from({ length: 1_000_000 }, (_, index) => `${index + 1}\n`).join('')).toBe(true);
});

test('an engine that reads no more holds the step up', async () => {
  let goOn = () => {};
  const held = new Promise<void>((resolve) => (goOn = resolve));
  const { result, containers, home, logs } = startPod(
    podOf([step('main', 'yes 1234567 | head -c 12000000; touch done')]),
    { hold: () => held },
  );
  await expect.poll(() => containers[0]!.log.length, PATIENTLY).toBeGreaterThan(4_000_000);
  await new Promise((resolve) => setTimeout(resolve, 500));
  expect(existsSync(`${home}/done`)).toBe(false);
  goOn();
  await result;
  expect(logs.main).toHaveLength(12_000_000);
});

test("a step's end takes its background processes with it, and waits for none that has escaped", async () => {
  const script =
    'sleep 600 & echo $! >child; setsid sh -c "touch up; until [ -e done ] || [ ! -e up ]; do sleep 0.1; done" & until [ -e up ]; do sleep 0.01; done';
  const { result, home } = startPod(podOf([step('main', script)]));
  expect(await result).toMatchObject({ outcome: 'succeeded' });
  writeFileSync(`${home}/done`, '');
  const stat = `/proc/${readFileSync(`${home}/child`, 'utf8').trim()}/stat`;
  await expect.poll(() => !existsSync(stat) || / Z /.test(readFileSync(stat, 'utf8')), PATIENTLY).toBe(true);
});

test('sidecars are probed in their own environment, timeouts kill, and outputs are copied out through links', async () => {
  const folder = testFolder();
  const readinessProbe = probe({ kind: 'exec', command: ['sh', '-c', 'test -f "$MARK"'] });
  const sidecar = step('side', 'sleep 0.5; echo real >"$MARK"; exec sleep 600', {
    env: [{ name: 'MARK', value: 'mark' }],
    workingDir: folder,
    readinessProbe,
  });
  const outputs = [
    { name: 'linked', path: 'link' },
    { name: 'absent', path: 'nothing' },
  ];
  const first = step('first', 'test -f mark; ln -s mark link', { workingDir: folder, outputs });
  const { result } = startPod(
    podOf([first, step('slow', 'sleep 600', { after: ['first'], timeoutMs: 50 })], { sidecars: [sidecar] }),
  );
  expect((await result).containers).toMatchObject([
    { state: 'stopped', exitCode: 143 },
    { state: 'exited', outputs: [{ name: 'linked', value: 'real\n' }] },
    { state: 'timedOut', exitCode: 137 },
  ]);
});

test('a stop gives a step its grace period, until it is hurried', async () => {
  const { result, logs, link } = startPod(
    podOf([step('main', 'trap "echo asked" TERM; echo up; while :; do sleep 0.05 || true; done 2>/dev/null')]),
  );
  await expect.poll(() => logs.main, PATIENTLY).toBe('up\n');
  link.tell({ type: 'stop' });
  await expect.poll(() => logs.main, PATIENTLY).toBe('up\nasked\n');
  link.tell({ type: 'hurry' });
  expect(await result).toMatchObject({ outcome: 'stopped', containers: [{ exitCode: 137 }] });
});

test('a container that is killed whole, as for want of memory, fails its step', async () => {
  const { result, logs, containers } = startPod(
    podOf([step('main', 'echo $$; exec sleep 600', { outputs: [{ name: 'o', path: '/etc/passwd' }] })]),
  );
  await expect.poll(() => logs.main, PATIENTLY).toMatch(/\d/);
  process.kill(-containers[0]!.child.pid!, 'SIGKILL');
  process.kill(Number(logs.main), 'SIGKILL');
  expect(await result).toMatchObject({ outcome: 'failed', containers: [{ exitCode: 137, blamed: true, outputs: [] }] });
});
