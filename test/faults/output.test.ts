// Every command, with nowhere to put what it prints.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { beforeEach, expect, onTestFinished, test } from 'vitest';
import { createProgram } from '../../src/cli/program.ts';
import { script, workflow } from '../support/manifests.ts';
import { freePort } from '../support/servers.ts';
import { bin, project, runtime, until } from '../support/windlass.ts';
import { NO_PROC, processesWith } from './leftovers.ts';

beforeEach(({ skip }) => skip(NO_PROC !== undefined, NO_PROC));

const LINES = 30_000;
const IMAGE = `127.0.0.1:1/windlass@sha256:${'0'.repeat(64)}`;
const HERE = `--runtime ${runtime} --host-tools`;
const steps = [{ image: 'alpine', script: 'true' }];
const FILES = {
  'loud.json': workflow([script('main', `seq ${LINES}`)], { name: 'loud' }),
  'held.json': workflow([{ name: 'main', suspend: {} }], { name: 'held' }),
  'old.yaml': { apiVersion: 'tekton.dev/v1beta1', kind: 'Task', metadata: { name: 'old' }, spec: { steps } },
  'old.test.yaml': 'tests: [{ name: it runs }]\n',
  kubeconfig: {
    'current-context': 'c',
    contexts: [{ name: 'c', context: { cluster: 'c' } }],
    clusters: [{ name: 'c', cluster: { server: 'http://127.0.0.1:1' } }],
  },
};

/** In order, since later ones act on the runs of earlier ones. */
const PRINTING = [
  '--help',
  '--version',
  `run loud.json ${HERE}`,
  'retry loud --from loud -o json',
  'resume loud -o json',
  'lint old.yaml -o json',
  'test',
  'graph loud.json',
  'render loud.json',
  'upgrade old.yaml',
  'eval 1',
  'eval --batch',
  'list',
  'get loud',
  'explain loud',
  'logs loud -f',
  'doctor',
  `release --image ${IMAGE}`,
  'schema',
  'completion bash',
  'complete -- l',
];
const WAYS = [
  { way: 'its reader has left', redirection: '2>&1', lost: 0 },
  { way: 'it is closed', redirection: '>&-', lost: 0 },
  { way: 'its disk is full', redirection: '>/dev/full', lost: 3 },
];

function without(redirection: string, { skip }) {
  skip(redirection.includes('full') && !existsSync('/dev/full'), 'there is no /dev/full');
  const here = project(FILES);
  const env = { ...here.env, DOCKER_HOST: `unix://${here.folder}/none` };
  const start = (command: string) => {
    const words = ['-c', `exec "$@" ${redirection}`, 'sh', process.execPath, bin, ...command.split(' ')];
    const child = spawn('sh', words, { cwd: here.folder, env });
    onTestFinished(() => void child.kill('SIGKILL'));
    child.stdout.destroy();
    child.stdin.on('error', () => undefined).end('{"expr": "1"}\n'.repeat(3));
    const ended = Promise.all([once(child, 'close'), text(child.stderr)]).then(([[code], stderr]) => {
      expect(stderr, command).not.toMatch(/bug in windlass|^ +at |EPIPE/m);
      return { code, stderr };
    });
    return { child, ended };
  };
  const exits = async (command: string, code: number) => {
    const ended = await start(command).ended;
    expect(ended.code, `${command}: ${ended.stderr}`).toBe(code);
    if (code === 3) expect(ended.stderr, command).toContain('no space left');
  };
  return { here, start, exits };
}

test('no command is left out', () => {
  const others = ['shell', 'cp', 'suspend', 'stop', 'terminate', 'delete', 'prune', 'serve', 'controller'];
  const tried = new Set([...PRINTING.map((command) => command.split(' ')[0]), ...others]);
  expect(createProgram().commands.filter((command) => !tried.has(command.name()))).toEqual([]);
});

test.for(WAYS)('a command does its work, and loses nothing, when $way', async ({ redirection, lost }, context) => {
  const { here, start, exits } = without(redirection, context);
  for (const command of PRINTING) await exits(command, lost);
  expect((await here.windlass('logs', 'loud')).logs).toHaveLength(LINES);
  await exits('shell loud loud -- true', 0);
  await exits('cp loud copies', 2);

  const held = start(`run held.json ${HERE}`);
  await until(async () => (await here.windlass('list')).stdout.includes('Suspended'));
  held.child.kill('SIGKILL');
  await held.ended;
  for (const verb of ['suspend', 'stop', 'terminate']) await exits(`${verb} held`, 0);
  await exits('delete held', lost);
  await exits('prune --older-than 0', lost);
  expect((await here.windlass('list')).stdout).toBe('');
  expect(processesWith(here.home)).toEqual([]);
});

test.for(WAYS)('a service goes on when $way', async ({ redirection, lost }, context) => {
  const { start } = without(redirection, context);
  for (const command of [`serve ${HERE}`, `controller --image ${IMAGE} --kubeconfig kubeconfig`]) {
    const port = await freePort();
    const { child, ended } = start(`${command} --host 127.0.0.1 --port ${port}`);
    const isHealthy = () =>
      fetch(`http://127.0.0.1:${port}/healthz`).then(
        ({ ok }) => ok,
        () => false,
      );
    await until(async () => child.exitCode !== null || (await isHealthy()));
    expect(await isHealthy(), command).toBe(true);
    child.kill('SIGTERM');
    expect((await ended).code, command).toBe(lost);
  }
});

test('eval --batch ends when its reader does, though its input goes on', async () => {
  const child = spawn(process.execPath, [bin, 'eval', '--batch']);
  onTestFinished(() => void child.kill('SIGKILL'));
  child.stdout.destroy();
  child.stdin.write('{"expr": "1"}\n');
  expect(await Promise.all([once(child, 'exit'), text(child.stderr)])).toEqual([[0, null], '']);
});
