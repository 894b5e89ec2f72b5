// What the docker runtime does beyond the contract that all runtimes keep.
import { readFileSync, readlinkSync, statSync } from 'node:fs';
import { beforeEach, expect, test } from 'vitest';
import { httpRequest } from '../../src/http/index.ts';
import { type ContainerPlan, type DriverSetup } from '../../src/pod/index.ts';
import { configOf, PATIENTLY, podOf, probe, shell, testDriver } from '../support/pods.ts';
import { heldFor, NO_ENGINE, TEST_IMAGE, testApi } from './engine.ts';

beforeEach(({ skip }) => skip(NO_ENGINE !== undefined, NO_ENGINE));

const docker = (setup: Partial<DriverSetup> = {}, hasDaemons = false) =>
  testDriver('docker', { mapImage: () => TEST_IMAGE, ...setup }, { hasDaemons });

const NEVER = new AbortController().signal;

test("outputs come from a container's own files, through links, and are the user's", async () => {
  const { runtime, folder } = await docker();
  const spec = { hostname: 'p', folder: `${folder}/pod/runtime`, serves: false, hostAliases: [] };
  const pod = await runtime.createPod(spec, NEVER);
  const script = `mkdir -p /out/deep; cd /out; echo 1 > deep/f; chmod 750 deep/f; ln deep/f hard; echo 2 > .wh.kept
    ln -s /etc/passwd absolute; ln -s /out/deep /link; ln -s loop loop; mkfifo /fifo; chown -R 1234 /out`;
  const image = await runtime.prepareImage(TEST_IMAGE, NEVER);
  const step = { name: 'a', image, argv: ['sh', '-ec', script], env: new Map(image.env), mounts: [] };
  const container = await pod.start(step, () => undefined, NEVER);
  expect(await container.exited).toBe(0);

  const out = await container.locate('/out');
  expect(['deep/f', 'hard', '.wh.kept'].map((name) => readFileSync(`${out}/${name}`, 'utf8'))).toEqual([
    '1\n',
    '1\n',
    '2\n',
  ]);
  expect(statSync(`${out}/deep/f`)).toMatchObject({ mode: 0o100750, uid: process.getuid!() });
  expect(readlinkSync(`${out}/absolute`)).toBe('/etc/passwd');
  expect(readFileSync(`${await container.locate('/link')}/f`, 'utf8')).toBe('1\n');
  expect(readFileSync((await container.locate('/link/f'))!, 'utf8')).toBe('1\n');
  for (const path of ['/none', '/out/hard/below', '/out/loop'])
    expect(await container.locate(path), path).toBeUndefined();
  await expect(container.locate('/fifo')).rejects.toThrow(/FIFO/);
});

test('users, read-only mounts and roots, odd paths, host aliases and privileges are honoured', async () => {
  const { run } = await docker();
  const odd = '/a,b=c "d"';
  const capabilities = 'echo $((0x$(sed -n "s/^CapEff:\\s*//p" /proc/self/status) >> 21 & 1))';
  const pod = await run(
    podOf(
      [
        shell('user', 'id -u; id -g; touch f', { runAsUser: 1234, runAsGroup: 56, workingDir: '/work/new' }),
        shell('locked', `touch /f || echo root; touch '${odd}/f' || echo mount; touch /work/f`, {
          after: ['user'],
          readOnlyRoot: true,
          mounts: [
            { volume: 'work', path: '/work' },
            { volume: 'work', path: odd, readOnly: true },
          ],
        }),
        shell('plain', `${capabilities}; hostname; grep -c '^10.1.2.3.*db.test' /etc/hosts`, { after: ['locked'] }),
        shell('privileged', capabilities, { after: ['plain'], privileged: true }),
      ],
      { hostAliases: [{ ip: '10.1.2.3', hostnames: ['db.test'] }] },
    ),
  );
  expect(pod).toMatchObject({
    outcome: 'succeeded',
    logs: {
      user: '1234\n56\n',
      locked: expect.stringMatching(/root\n[^]*mount\n/),
      plain: '0\ntest\n1\n',
      privileged: '1\n',
    },
  });
});

test('limits reach the engine, and nothing stays once the pod is removed', async ({ skip }) => {
  const { run, driver, folder, warnings } = await docker();
  const limits = { memoryBytes: 64 * 2 ** 20, milliCpus: 250 };
  const pod = await run(podOf([shell('a', 'true', { limits })]), { id: 'limited' });
  expect(pod).toMatchObject({ outcome: 'succeeded' });
  skip(/discarded/.test(warnings.join()), warnings.join());
  const [{ Id }] = await heldFor(folder);
  const { HostConfig } = await (await testApi()).json<{ HostConfig: object }>(`GET /containers/${Id}/json`);
  expect(HostConfig).toMatchObject({ Memory: 64 * 2 ** 20, CpuQuota: 25_000, CpuPeriod: 100_000 });
  await driver.remove('limited');
  expect(await heldFor(folder)).toEqual([]);
});

test('a daemon is reached from another pod, a large answer comes whole, and closing removes everything', async () => {
  const { start, run, runtime, folder } = await docker({}, true);
  const server = `exec node -e 'http.createServer((request, response) => request.pipe(response)).listen(80)'`;
  let ip = '';
  const plan = podOf([shell('web', server, { readinessProbe: probe({ kind: 'tcp', port: 80 }) })], { daemon: true });
  const daemon = start(plan, { onReady: (address) => void (ip = address) });
  await expect.poll(() => ip, PATIENTLY).not.toBe('');
  expect((await run(podOf([shell('a', `wget -qO- --post-data hello http://${ip}`)]))).logs.a).toBe('hello');

  const body = Buffer.from(Array.from({ length: 2 ** 20 }, (_, index) => index % 251));
  const answer = await httpRequest(runtime.connect.bind(runtime), { url: `http://${ip}`, method: 'POST', body }, NEVER);
  expect(answer.body.equals(body)).toBe(true);
  await expect(runtime.connect(ip, 81, NEVER)).rejects.toMatchObject({ code: 'ECONNREFUSED' });
  daemon.stop.abort();
  await daemon.result;
  await runtime.close();
  expect(await heldFor(folder)).toEqual([]);
});

test("a plain step's startup probe reaches it", async () => {
  const { run } = await docker();
  const script = `exec node -e 'net.createServer(() => process.exit()).listen(80)'`;
  const pod = await run(podOf([shell('a', script, { startupProbe: probe({ kind: 'tcp', port: 80 }) })]));
  expect(pod.outcome).toBe('succeeded');
});

test("credentials belong to a step's own user", async () => {
  const { run } = await docker({ config: configOf({ 'Secret/key': { 'ssh-privatekey': 'KEY\n' } }) });
  const credentials = {
    logins: [{ kind: 'git-ssh', secret: 'key', url: 'git.test' }],
    at: { volume: 'work', path: 'c' },
  } as const;
  const env = [{ name: 'HOME', value: '/home/new' }];
  const script = 'stat -c "%u %a" ~/.ssh ~/.ssh/id_key; cat c/.ssh/id_key';
  const pod = await run(podOf([shell('a', script, { credentials, env, runAsUser: 1234 })]));
  expect(pod.logs.a).toBe('1234 700\n1234 600\nKEY\n');
});

const absent = `${TEST_IMAGE.replace(/(:[^/]+)?$/, '')}-absent:1`;

test.each<[string, Partial<ContainerPlan>, RegExp]>([
  ['host', {}, /--runtime sandbox/],
  [absent, { pullPolicy: 'Never' }, /imagePullPolicy: Never forbids a pull/],
  [absent, {}, /can't be pulled: .*the pull secret "login" was not supplied.*--host-tools/s],
])('the image %s fails its pod, saying why', async (image, more, message) => {
  const { run } = await docker({ mapImage: () => image });
  const pod = await run(podOf([shell('a', 'true', more)], { pullSecrets: ['login'] }));
  expect(pod).toMatchObject({ outcome: 'error', errorCause: 'image', message: expect.stringMatching(message) });
});

test('a folder whose name Podman cannot take is mounted, or else named with a way out', async () => {
  const { run, folder } = await docker();
  const volumes = [{ name: 'odd', kind: 'host', path: `${folder}/a:b,c`, create: 'folder' } as const];
  const pod = await run(podOf([shell('a', 'true', { mounts: [{ volume: 'odd', path: '/work' }] })], { volumes }));
  if ((await testApi()).isPodman) expect(pod.message).toMatch(/a:b,c.*so rename it$/);
  else expect(pod.outcome).toBe('succeeded');
});
