import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname } from 'node:path';
import { build } from 'esbuild';
import { afterAll, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { heldFor, NO_ENGINE, TEST_IMAGE } from '../../test/docker/engine.ts';
import { LAYER_TYPE, machinePrograms, tarOf, writeShellImage } from '../../test/support/oci-image.ts';
import { at, configOf, PATIENTLY, podOf, probe, shell, testDriver, testFolder } from '../../test/support/pods.ts';
import { freePort } from '../../test/support/servers.ts';
import { httpRequest } from '../http/index.ts';
import { type DriverSetup } from '../pod/index.ts';
import { errorMessage, MachineError, removeTree } from '../system/index.ts';
import { chooseRuntime, LOCAL_RUNTIMES, removeRemains } from './index.ts';

const scratchFolder = mkdtempSync(`${tmpdir()}/windlass-test-`);
const problems = new Map<string, string | undefined>();
for (const name of LOCAL_RUNTIMES) {
  problems.set(
    name,
    await chooseRuntime([name], { scratchFolder }).then(
      () => undefined,
      (error) => errorMessage(error).split('\n')[1].trim(),
    ),
  );
}
rmSync(scratchFolder, { recursive: true });
// An engine that was named must work, or the tests would pass by being skipped.
problems.set('docker', NO_ENGINE);

/** A command that no other process has, and how many run it. */
function sleeper() {
  const command = `sleep 300.${randomInt(1e9)}`;
  const count = () =>
    execFileSync('ps', ['-A', '-o', 'args='], { maxBuffer: Infinity })
      .toString()
      .split('\n')
      .filter((line) => line.trim() === command).length;
  return { command, count };
}

const webServer = (port: number) =>
  `exec node -e 'let asked = 0; require("http").createServer((_, r) => r.writeHead(++asked < 3 ? 503 : 200).end("hello")).listen(${port})'`;

/** The tests' tools as an OCI image. Node is large, so it is not compressed, and all tests share one unpacked copy. */
function writeToolImage(folder: string): string {
  const bytes = tarOf(machinePrograms('node', 'find'));
  return writeShellImage(folder, { layers: [{ mediaType: LAYER_TYPE, bytes }] });
}

const SUBJECTS = [
  ...LOCAL_RUNTIMES.map((name) => ({
    name,
    tools: name === 'docker' ? "an engine's image" : "this machine's tools",
  })),
  { name: 'sandbox' as const, tools: 'an OCI image' },
];

describe.each(SUBJECTS)('the $name runtime, on $tools', ({ name, tools }) => {
  const isImage = tools === 'an OCI image';
  const cacheFolder = mkdtempSync(`${tmpdir()}/windlass-test-`);
  afterAll(() => removeTree(cacheFolder));
  let image = isImage ? '' : name === 'docker' ? TEST_IMAGE : 'host';
  beforeEach(({ skip }) => {
    skip(problems.get(name) !== undefined, problems.get(name));
    skip(isImage && Boolean(process.config.variables.node_shared), 'this Node is more than one file');
    image ||= writeToolImage(`${cacheFolder}/layout`);
  });
  const driver = (setup: Partial<DriverSetup> = {}, hasDaemons = false) =>
    testDriver(name, { mapImage: () => image, ...setup }, { hasDaemons, cacheFolder });

  test('gives exit codes as a shell does', async () => {
    const { run } = await driver();
    const pod = await run(
      podOf(
        [
          shell('code', 'exit 42'),
          shell('signal', 'kill -s KILL $$'),
          shell('missing', '', { command: ['no-such-command'] }),
          shell('text', '', { command: [at('/work/text')] }),
        ],
        { files: [{ volume: 'work', path: 'text', content: 'true', mode: 0o644 }] },
      ),
    );
    expect(pod.containers.map(({ exitCode }) => exitCode)).toEqual([42, 137, 127, 126]);
    expect(pod.logs.missing).toContain('no-such-command');
  });

  test("passes arguments and variables exactly, and none of the engine's", async () => {
    const { run } = await driver();
    const awkward = ['', ' a  b ', `'"\\\n*`, '-x', 'é=✓'];
    const env = awkward.map((value, index) => ({ name: `odd.name-${index}`, value }));
    const script = 'console.log(JSON.stringify([process.argv.slice(1), process.env]))';
    const pod = await run(podOf([shell('a', '', { command: ['node', '-e', script, '--'], args: awkward, env })]));
    const [args, seen] = JSON.parse(pod.logs.a);
    expect(args).toEqual(awkward);
    expect(env.map(({ name }) => seen[name])).toEqual(awkward);
    expect(seen).toMatchObject({ HOME: expect.stringMatching(/^\//), PATH: expect.any(String), HOSTNAME: 'test' });
    expect(seen).not.toHaveProperty('VITEST');
  });

  test('keeps the streams apart, lets a step open them by name, and gives it an empty input', async () => {
    const { run } = await driver();
    const seen = { stdout: '', stderr: '' };
    await run(podOf([shell('a', 'cat; echo 1; echo 2 > /dev/stdout; echo 3 >&2; echo 4 > /dev/stderr')]), {
      openLog: () => ({ write: (stream, chunk) => void (seen[stream] += chunk), end: () => undefined }),
    });
    expect(seen).toEqual({ stdout: '1\n2\n', stderr: '3\n4\n' });
  });

  test('delivers all output to a slow reader, and none while it is busy', async () => {
    const { run } = await driver();
    const seen = { bytes: 0, busy: false, overlaps: 0 };
    const write = async (_stream: string, chunk: Buffer) => {
      if (seen.busy) seen.overlaps++;
      seen.busy = true;
      seen.bytes += chunk.length;
      await new Promise((resolve) => setTimeout(resolve, 5));
      seen.busy = false;
    };
    await run(podOf([shell('a', 'head -c 1000000 /dev/zero')]), { openLog: () => ({ write, end: () => undefined }) });
    expect(seen).toMatchObject({ bytes: 1_000_000, overlaps: 0 });
  });

  test('shares volumes between containers, makes the working folder, and follows links to outputs', async () => {
    const { run } = await driver();
    const outputs = ['/work/link', 'own', '/work/dangling'].map((path) => ({ name: path, path }));
    const mounts = [
      { volume: 'work', path: '/work' },
      { volume: 'work', path: '/one/file', subPath: 'new/deep/f' },
    ];
    const pod = await run(
      podOf([
        shell('a', 'echo shared > f; ln -s new/deep/f ../../link; ln -s none ../../dangling', {
          workingDir: '/work/new/deep',
        }),
        shell('b', 'cat "$0" > own', {
          after: ['a'],
          workingDir: '/not/in/a/volume',
          args: [at('/one/file')],
          mounts,
          outputs,
        }),
      ]),
    );
    expect(pod.containers[1].outputs).toEqual([
      { name: '/work/link', value: 'shared\n' },
      { name: 'own', value: 'shared\n' },
    ]);
  });

  test('delivers SIGTERM, to a trap and to a command with none', async () => {
    const { start } = await driver();
    const containers = [
      shell('trap', 'trap "exit 9" TERM; echo up; sleep 600 & wait'),
      shell('plain', 'echo up; exec sleep 600'),
    ];
    const pod = start(podOf(containers, { gracePeriodMs: 60_000 }));
    await expect.poll(() => pod.logs, PATIENTLY).toEqual({ trap: 'up\n', plain: 'up\n' });
    pod.stop.abort();
    expect((await pod.result).containers.map(({ exitCode }) => exitCode)).toEqual([9, 143]);
  });

  test('ends background processes with their container, also those in a session of their own', async () => {
    const { run } = await driver();
    const { command, count } = sleeper();
    const detach = `node -e 'child_process.spawn("sleep", ["${command.slice(6)}"], { detached: true, stdio: "inherit" }).unref()'`;
    const pod = await run(podOf([shell('a', `${command} & ${command} > /dev/null 2>&1 & ${detach}`)]));
    expect(pod.outcome).toBe('succeeded');
    await expect.poll(count, PATIENTLY).toBe(0);
  });

  test.each(['exec', 'tcp', 'http'] as const)('a sidecar is probed by %s and reached on localhost', async (kind) => {
    const { run } = await driver();
    const port = await freePort();
    const checks = {
      exec: {
        kind: 'exec',
        command: ['sh', '-c', `[ -e here -a "$SIDE" = 1 ] && node -e 'net.connect(${port}).end()'`],
      },
      tcp: { kind: 'tcp', port },
      http: { kind: 'http', port, path: '/', scheme: 'http', headers: [] },
    } as const;
    const sidecar = shell('web', `touch here; ${webServer(port)}`, {
      readinessProbe: probe(checks[kind]),
      env: [{ name: 'SIDE', value: '1' }],
    });
    const client = `node -e 'http.get("http://localhost:${port}", (r) => { console.log(r.statusCode); process.exit() })'`;
    const pod = await run(podOf([shell('a', client)], { sidecars: [sidecar] }));
    expect(pod).toMatchObject({ outcome: 'succeeded', logs: { a: kind === 'http' ? '200\n' : '503\n' } });
  });

  test('the engine reaches a daemon at its address', async () => {
    const { start, runtime } = await driver({}, true);
    const port = await freePort();
    let ip: string | undefined;
    const daemon = shell('web', webServer(port), { readinessProbe: probe({ kind: 'tcp', port }) });
    const pod = start(podOf([daemon], { daemon: true }), { onReady: (address) => void (ip = address) });
    await expect.poll(() => ip, PATIENTLY).toBeDefined();
    const { body } = await httpRequest(
      (...args) => runtime.connect(...args),
      { url: `http://${ip}:${port}` },
      pod.stop.signal,
    );
    expect(body.toString()).toBe('hello');
    pod.stop.abort();
    await pod.result;
  });

  test('a git artifact is cloned from a daemon', async ({ skip }) => {
    skip(isImage, 'the image has no git');
    skip(spawnSync('git', ['--version']).status !== 0, 'git is not installed');
    const { start, run } = await driver({}, true);
    const port = await freePort();
    const script = `git init -q app; cd app; echo cloned > f; git add f; git -c user.name=t -c user.email=t@example.com commit -qm f
      exec git daemon --export-all --base-path=.. --port=${port}`;
    let ip: string | undefined;
    const daemon = shell('git', script, { readinessProbe: probe({ kind: 'tcp', port }) });
    const server = start(podOf([daemon], { daemon: true }), { onReady: (address) => void (ip = address) });
    await expect.poll(() => ip, PATIENTLY).toBeDefined();
    const from = { kind: 'git', repo: `git://${ip}:${port}/app` } as const;
    const pod = await run(
      podOf([shell('a', 'cat src/f')], { artifacts: [{ name: 'src', from, to: { volume: 'work', path: 'src' } }] }),
    );
    server.stop.abort();
    await server.result;
    expect(pod).toMatchObject({ outcome: 'succeeded', logs: { a: 'cloned\n' } });
  });

  test("credentials are in a step's home folder, private and writable, until it exits", async () => {
    const config = configOf({ 'Secret/key': { 'ssh-privatekey': 'KEY\n' } });
    const { run } = await driver({ config });
    const credentials = {
      logins: [{ kind: 'git-ssh', secret: 'key', url: 'git.test' }],
      at: { volume: 'work', path: 'creds' },
    } as const;
    const script = 'cat $(find "$HOME/.ssh/id_key" creds/.ssh/id_key -perm 600); echo >> "$HOME/.ssh/config"';
    const env = [{ name: 'HOME', value: at('/work/home') }];
    const pod = await run(
      podOf([
        shell('own', script, { credentials }),
        shell('shared', script, { after: ['own'], credentials, env }),
        shell('after', 'find . -type f; echo end', { after: ['shared'] }),
      ]),
    );
    expect(pod).toMatchObject({
      outcome: 'succeeded',
      logs: { own: 'KEY\nKEY\n', shared: 'KEY\nKEY\n', after: 'end\n' },
    });
  });

  test("steps are out of reach of the engine's Ctrl-C, and neither they nor their credentials are left when it is killed", async () => {
    const [folder, home] = [testFolder(), testFolder()];
    const { command, count } = sleeper();
    const detach = `node -e 'child_process.spawn("sleep", ["${command.slice(6)}"], { detached: true, stdio: "ignore" }).unref()'`;
    const contents = `
      import { createRuntime } from './index.ts';
      const { signal } = new AbortController();
      const runtime = await createRuntime('${name}', { cacheFolder: '${cacheFolder}', scratchFolder: '${folder}/s', hasDaemons: false, warn() {} });
      const pod = await runtime.createPod({ hostname: 'p', folder: '${folder}/p', serves: false, hostAliases: [] }, signal);
      const argv = ['sh', '-c', ${JSON.stringify(`${detach}; ${command}`)}];
      process.on('SIGINT', () => setTimeout(() => console.log('interrupted'), 100));
      await pod.start({ name: 'a', image: await runtime.prepareImage('${image}', signal), argv, env: new Map([['PATH', process.env.PATH + ':/bin'], ['HOME', '${home}']]), mounts: [{ source: '${home}', target: '${home}', readOnly: false }], homeFiles: [{ path: '.ssh/key', content: 'KEY' }] }, () => {}, signal);`;
    const banner = { js: "import { createRequire as r } from 'node:module'; const require = r(import.meta.url);" };
    const stdin = { contents, resolveDir: dirname(import.meta.filename) };
    await build({ stdin, banner, bundle: true, format: 'esm', platform: 'node', outfile: `${folder}/engine.mjs` });
    const engine = spawn(process.execPath, [`${folder}/engine.mjs`], {
      detached: true,
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    onTestFinished(() => void engine.kill('SIGKILL'));

    await expect.poll(count, PATIENTLY).toBe(2);
    process.kill(-engine.pid!, 'SIGINT');
    await new Promise((resolve) => engine.stdout.once('data', resolve));
    expect(count()).toBe(2);
    expect(readdirSync(home)).toEqual(['.ssh']);
    engine.kill('SIGKILL');
    // Docker's wait to be adopted, until the run is deleted.
    await removeRemains(`${folder}/s`);
    await expect.poll(count, PATIENTLY).toBe(0);
    expect(readdirSync(home)).toEqual([]);
    if (name === 'docker') expect(await heldFor(folder)).toEqual([]);
  });
});

test('the first runtime that works is chosen, or the error says why each does not', async () => {
  const options = { scratchFolder: testFolder() };
  vi.stubEnv('DOCKER_HOST', `unix://${options.scratchFolder}/none.sock`);
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(await chooseRuntime(['docker', 'host'], options)).toBe('host');
  const error = await chooseRuntime(['docker', 'constructor'], options).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(MachineError);
  expect(error.message).toMatch(/docker: .*none.sock: nothing listens there.*\n.*constructor: no such runtime/);
});

test('the host runtime says once what it ignores', async () => {
  const { run, warnings } = await testDriver('host');
  await run(
    podOf([shell('a', 'true', { privileged: true }), shell('b', 'true', { privileged: true, runAsUser: 4321 })]),
  );
  expect(warnings).toEqual([expect.stringContaining('privileged'), expect.stringContaining('user')]);
});
