import { existsSync } from 'node:fs';
import fc from 'fast-check';
import { beforeEach, describe, expect, test } from 'vitest';
import { machinePrograms, writeOciLayout, writeShellImage } from '../../../test/support/oci-image.ts';
import {
  commandLineOf,
  eventually,
  isRoot,
  never,
  processesNaming,
  sandboxFixture,
} from '../../../test/support/sandbox.ts';
import { PlanError } from '../../pod/index.ts';
import { descendantsOf } from './processes.ts';

const { problem, open, newFolder, spawnEngine } = await sandboxFixture();
beforeEach(({ skip }) => skip(problem !== undefined, problem));
const image = problem ? '' : writeShellImage(newFolder());
const uniqueSeconds = () => `${1e6 + Math.random()}`;

describe('a step', () => {
  test.each([
    ['exit 0', 0],
    ['exit 255', 255],
    ['kill -TERM $$', 143],
    ['kill -INT $$', 130],
    ['kill -KILL $$', 137],
    ['kill -PIPE $$', 141],
    ['trap "" TERM INT HUP; kill 0; kill -INT 0; kill -HUP 0; exit 4', 4],
    ['kill -KILL 0', 137],
  ])('`%s` gives %i and no stray output', async (script, code) => {
    const { run } = open(image);
    expect(await run(script)).toMatchObject({ code, stdout: '', stderr: '' });
    expect(await run('echo next')).toMatchObject({ code: 0, stdout: 'next\n', stderr: '' });
  });

  test('says why its command could not be run', async () => {
    const { run } = open(image);
    expect(await run('', { argv: ['nope'] })).toMatchObject({
      code: 127,
      stderr: "'nope': No such file or directory\n",
    });
    expect(await run('', { argv: ['/etc/passwd'] })).toMatchObject({ code: 126 });
  });

  test('gets signals, whether or not it handles them', async () => {
    const { start } = open(image);
    const plain = await start('', { argv: ['sleep', '1000'] });
    plain.container.kill('SIGTERM');
    expect(await plain.container.exited).toBe(143);

    const stubborn = await start('trap "echo caught" TERM; echo up; while :; do sleep 1000 & wait || :; done');
    await stubborn.printed('up');
    stubborn.container.kill('SIGTERM');
    await stubborn.printed('caught');
    stubborn.container.kill('SIGKILL');
    expect(await stubborn.container.exited).toBe(137);
  });

  test('that has ended takes no later one with it', async () => {
    const { run, start, pod } = open(image);
    const into = await pod();
    const first = await run('chmod 0 /dev/stdout', {}, into);
    const second = await start('echo up >/dev/stdout; exec sleep 1000', { user: '1000' });
    await second.printed('up');
    first.container.kill('SIGKILL');
    await into.remove();
    expect(await second.container.exec(['true'], never)).toBe(0);
  });

  test('that cannot be set up says why, and the next one runs', async () => {
    const { run } = open(image);
    const mounts = [{ source: newFolder(), target: '/sys/missing', readOnly: false }];
    await expect(run('true', { mounts })).rejects.toThrow('/sys/missing');
    expect(await run('echo next')).toMatchObject({ code: 0, stdout: 'next\n' });
  });

  test.each(['0', '1234'])('can open its output streams by name, as user %s', async (user) => {
    const result = await open(image).run('echo out >/dev/stdout; echo err >>/dev/stderr; cat /dev/stdin', { user });
    expect(result).toMatchObject({ code: 0, stdout: 'out\n', stderr: 'err\n' });
  });

  test('is held back by a slow listener, and loses nothing', async () => {
    const { runtime, pod } = open(image);
    const argv = ['sh', '-c', 'head -c 2000000 /dev/zero & head -c 1000000 /dev/zero >&2; wait'];
    const spec = { name: 'a', image: await runtime.prepareImage(image, never), argv, env: new Map(), mounts: [] };
    const seen = { stdout: 0, stderr: 0, overlaps: 0 };
    let isBusy = false;
    const listener = async (stream: 'stdout' | 'stderr', chunk: Buffer) => {
      if (isBusy) seen.overlaps++;
      isBusy = true;
      await new Promise((resolve) => setTimeout(resolve, 1));
      seen[stream] += chunk.length;
      isBusy = false;
    };
    await (
      await (await pod()).start(spec, listener, never)
    ).exited;
    expect(seen).toEqual({ stdout: 2e6, stderr: 1e6, overlaps: 0 });
  });

  test('keeps its output apart from that of many others', async () => {
    const { run } = open(image);
    const names = Array.from({ length: 12 }, (_, index) => String(index));
    for (const round of ['a', 'b']) {
      const results = await Promise.all(names.map((name) => run(`printf ${round}${name}`)));
      expect(results.map(({ stdout }) => stdout)).toEqual(names.map((name) => round + name));
    }
  });

  test('has exactly its environment, in an image with no shell', async () => {
    const [program, ...libraries] = machinePrograms('env');
    const bare = writeOciLayout(newFolder(), {
      layers: [[program, ...libraries, { path: 'a=b/env', hardLink: 'bin/env' }]],
    });
    const env = { 'a.b-c': ' $HOME ${E0} \'"\\_ #\n', '-i': '', E0: 'x', constructor: 'é', PATH: '/bin' };
    const expected = ['HOME=/root', 'HOSTNAME=pod', ...Object.entries(env).map((pair) => pair.join('='))];
    for (const command of ['env', '/a=b/env']) {
      const { stdout } = await open(bare).run('', { argv: [command, '-0'], env });
      expect(stdout.split('\0').slice(0, -1).sort()).toEqual(expected.sort());
    }
  });

  test("has variables that reach no command line and none of the sandbox's tools", async () => {
    const secret = uniqueSeconds();
    const env = { SECRET: secret, LD_PRELOAD: '/missing.so', PATH: '/nowhere' };
    const { container, output, printed } = await open(image).start('', {
      argv: ['/bin/sh', '-c', 'echo "$SECRET"; LD_PRELOAD= exec /bin/sleep 1000'],
      env,
    });
    await printed(secret);
    expect(processesNaming(secret)).toEqual([]);
    container.kill('SIGKILL');
    await container.exited;
    expect(output.stderr.match(/missing\.so/g)).toHaveLength(1);
  });

  test('is refused a value that no process could be given', async () => {
    await expect(open(image).run('true', { env: { A: 'a\0b' } })).rejects.toBeInstanceOf(PlanError);
  });

  test('gets any text as an argument or a variable, unchanged', async () => {
    const { run } = open(image);
    const text = fc.string({ unit: fc.constantFrom(...'\'"\\$`(){} \n\t;#*!=a-é\x01\x7f\u0081\u0088'.split('')) });
    const unchanged = async (argument: string, value: string) => {
      const argv = ['sh', '-c', 'printf "%s|%s" "$1" "$A"', 'sh', argument];
      expect((await run('', { argv, env: { A: value } })).stdout).toBe(`${argument}|${value}`);
    };
    await fc.assert(fc.asyncProperty(text, text, unchanged), {
      numRuns: 25,
      examples: [['x'.repeat(1e5), "'".repeat(1e5)]],
    });
  });

  test("has few capabilities and can't change the kernel's settings, even if it asks for privileges", async () => {
    const { run, warnings } = open(image);
    const script = 'grep -E "Cap(Eff|Bnd)" /proc/self/status; test ! -w /proc/sys/kernel/panic; ! ls /proc/1/root/';
    const result = await run(script, { privileged: true });
    expect(result).toMatchObject({ code: 0, stdout: 'CapEff:\t00000000a00405fb\nCapBnd:\t00000000a00405fb\n' });
    expect(warnings).toEqual([expect.stringContaining('privileged')]);
  });
});

describe('users', () => {
  const WHO = 'echo $(id -u) $(id -g) $HOME $(pwd) $(grep CapEff /proc/self/status | tr -d "0\t")';
  test.each([
    [undefined, '1000 2000 /home/app /work CapEff:'],
    ['1000:extra', '1000 3000 /home/app /work CapEff:'],
    [':7', '1000 7 /home/app /work CapEff:'],
    ['4321', '4321 0 / /work CapEff:'],
    ['root:7', '0 7 /root /work CapEff:a45fb'],
  ])("%s overrides the image's", async (user, expected) => {
    const ownImage = writeShellImage(newFolder(), { config: { User: 'app', WorkingDir: '/work' } });
    expect(await open(ownImage).run(WHO, { user })).toMatchObject({ stdout: `${expected}\n`, stderr: '' });
  });

  test.runIf(isRoot)("under root, a user has its other groups and can't write root's files", async () => {
    const result = await open(image).run('id -G; touch /tmp/mine; ! touch /etc/passwd', { user: 'app' });
    expect(result).toMatchObject({ code: 0, stdout: '2000 3000\n' });
  });

  test('an unknown name is refused', async () => {
    await expect(open(image).run('true', { user: 'ghost' })).rejects.toThrow('no user "ghost"');
  });
});

describe('exec', () => {
  test("has the step's files, variables, user and folder", async () => {
    const settings = { user: '1000', env: { A: 'b' }, workingDir: '/tmp' };
    const { container, printed } = await open(image).start('touch made; echo up; exec sleep 1000', settings);
    await printed('up');
    const script = 'test -e made && test "$A $(id -u) $(uname -n)" = "b 1000 pod" && exit 5';
    expect(await container.exec(['sh', '-c', script], never)).toBe(5);
    expect(await container.exec(['nope'], never)).toBe(127);
  });

  test('ends when aborted, or with the step', async () => {
    const { container } = await open(image).start('exec sleep 1000');
    const seconds = uniqueSeconds();
    const isSleeping = () => processesNaming(seconds).some((pid) => commandLineOf(pid).startsWith('sleep'));
    const controller = new AbortController();
    const aborted = container.exec(['sh', '-c', `sleep ${seconds}; :`], controller.signal);
    await eventually(isSleeping).toBe(true);
    controller.abort(new Error('too slow'));
    await expect(aborted).rejects.toThrow('too slow');
    await eventually(isSleeping).toBe(false);

    const outlived = container.exec(['sleep', seconds], never);
    await eventually(isSleeping).toBe(true);
    container.kill('SIGTERM');
    expect(await container.exited).toBe(143);
    expect(await outlived).not.toBe(0);
    expect(await container.exec(['true'], never)).not.toBe(0);
  });
});

describe('nothing is left', () => {
  test('after a step that started background processes', async () => {
    const seconds = uniqueSeconds();
    expect(await open(image).run(`(sleep ${seconds} &); sleep ${seconds} &`)).toMatchObject({ code: 0 });
    expect(processesNaming(seconds)).toEqual([]);
  });

  test('after removing a pod whose step stopped its process group and locked its files', async () => {
    const { pod, start } = open(image);
    const [folder, seconds] = [newFolder(), uniqueSeconds()];
    const into = await pod({ folder });
    const script = `mkdir -p /a/b; chmod 0 /a/b /a; sleep ${seconds} & echo up; kill -STOP 0`;
    await (await start(script, {}, into)).printed('up');
    await into.remove();
    expect(processesNaming(seconds)).toEqual([]);
    expect(existsSync(folder)).toBe(false);
  });

  test('after the engine is killed; and Ctrl-C reaches the engine alone', async () => {
    const engine = spawnEngine(`
      process.on('SIGINT', async () => console.log('probe gave', await container.exec(['true'], never)));
      const runtime = createSandbox({ ...folders, hasDaemons: false, warn() {} });
      const image = await runtime.prepareImage(${JSON.stringify(image)}, never);
      const folder = ${JSON.stringify(newFolder())};
      const pod = await runtime.createPod({ hostname: 'a', folder, serves: false, hostAliases: [] }, never);
      const argv = ['sh', '-c', '(sleep 1000 &); echo up; exec sleep 1000'];
      const spec = { name: 'a', image, argv, env: new Map(), mounts: [], user: '1000' };
      const container = await pod.start(spec, (_, chunk) => void process.stdout.write(chunk), never);`);
    await engine.printed('up');
    process.kill(-engine.pid, 'SIGINT');
    await engine.printed('probe gave 0');
    const started = descendantsOf(engine.pid);
    expect(started.length).toBeGreaterThanOrEqual(4);
    process.kill(engine.pid, 'SIGKILL');
    await eventually(() => started.filter(commandLineOf)).toEqual([]);
  });
});
