// These tests change routes, so this file runs itself again inside a network namespace, where nothing leads outside.
import { execFileSync, spawnSync } from 'node:child_process';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { accessSync, constants, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import {
  AS_NOBODY,
  commandLineOf,
  eventually,
  expectToPassUnder,
  isRoot,
  never,
  sandboxFixture,
} from '../../../../test/support/sandbox.ts';
import { findTool } from '../../../system/index.ts';
import { descendantsOf } from '../processes.ts';
import { Subnet } from './addresses.ts';

const uninstalled = vi.hoisted(() => new Set<string>());
vi.mock('../../../system/index.ts', async (original) => {
  const real = await original<typeof import('../../../images/index.ts')>();
  return { ...real, findTool: (name: string) => (uninstalled.has(name) ? undefined : real.findTool(name)) };
});

const { problem, open, newFolder, spawnEngine } = await sandboxFixture();
const isIsolated = process.env.WINDLASS_TEST_NETWORK === 'isolated';
beforeEach(({ skip }) => {
  uninstalled.clear();
  skip(problem !== undefined || !findTool('ip'), problem ?? 'needs iproute2');
});

const node = (program: string) => ({ argv: [process.execPath, '-e', program] });
const serve = (word: string, host = '0.0.0.0') =>
  node(`net.createServer((s) => s.end('${word}')).listen(80, '${host}', () => console.log('up'))`);
const fetchFrom = (host: string, port = 80) => node(`net.connect(${port}, '${host}').pipe(process.stdout)`);
const ip = (args: string) => execFileSync(findTool('ip')!, args.split(' '), { encoding: 'utf8' });

if (!isIsolated) {
  const isolate = ['unshare', ...(isRoot ? [] : ['--user', '--map-root-user']), '--net', '--mount'];
  const withLoopback = ['sh', '-ec', '"$0" link set lo up; exec "$@"', findTool('ip')!];
  const rerun = (user: string[]) =>
    expectToPassUnder([...isolate, ...withLoopback, ...user], ['sandbox/network/network.test'], {
      WINDLASS_TEST_NETWORK: 'isolated',
      PATH: `${dirname(process.execPath)}:/usr/sbin:/usr/bin:/sbin:/bin`,
    });

  test('in a namespace of its own', () => rerun([]));

  test('and there as the root of a user namespace', async ({ skip }) => {
    skip(!isRoot, 'the test above already does that');
    await rerun(['unshare', '--user', '--map-root-user', '--net', '--mount', ...withLoopback]);
  });

  test('and there as an ordinary user', async ({ skip }) => {
    const check = [...AS_NOBODY.slice(1), 'unshare', '-Ur', process.execPath, '-c', `${process.cwd()}/bin/windlass.js`];
    skip(!isRoot || spawnSync(AS_NOBODY[0], check).status !== 0, 'needs root, and a checkout that others can read');
    await rerun(AS_NOBODY);
  });

  test("addresses avoid the machine's routes and each other, and follow from names", () => {
    const subnet = new Subnet([
      { destination: 0, mask: 0 },
      { destination: 0x0a000000, mask: 0xff000000 },
    ]);
    const addresses = Array.from({ length: 2000 }, (_, index) => subnet.take(`pod-${index}`));
    expect(new Set(addresses).size).toBe(2000);
    expect(addresses.filter((address) => !address.startsWith('172.29.'))).toEqual([]);
    subnet.free(addresses[0]);
    expect(subnet.take('pod-0')).toBe(addresses[0]);
  });
} else {
  test("a plain pod uses the machine's network", async () => {
    const server = createServer((socket) => socket.end('machine')).listen(8080, '127.0.0.1');
    onTestFinished(() => void server.close());
    const { run, runtime } = open('host');
    expect((await run('', fetchFrom('127.0.0.1', 8080))).stdout).toBe('machine');
    expect(await text(await runtime.connect('127.0.0.1', 8080, never))).toBe('machine');
  });

  test("a pod's containers share a loopback that nobody else has", async () => {
    const { pod, start, run, runtime } = open('host');
    const [into, other] = [await pod({ serves: true }), await pod({ serves: true })];
    const { container, printed } = await start('', serve('side', '127.0.0.1'), into);
    await printed('up');
    expect((await run('', fetchFrom('127.0.0.1'), into)).stdout).toBe('side');
    expect(await container.exec(fetchFrom('127.0.0.1').argv, never)).toBe(0);
    expect(await text(await into.connect('127.0.0.1', 80, never))).toBe('side');
    await expect(other.connect('127.0.0.1', 80, never)).rejects.toMatchObject({ code: 'ECONNREFUSED' });
    await expect(runtime.connect('127.0.0.1', 80, never)).rejects.toMatchObject({ code: 'ECONNREFUSED' });
  });

  test('daemons of one run and of two use the same port, and the machine sees none of it', async () => {
    const runs = [open('host', true), open('host', true)];
    const daemon = async ({ pod, start }: (typeof runs)[0], hostname: string, word: string) => {
      const into = await pod({ hostname, serves: true });
      await (await start('', serve(word), into)).printed('up');
      return into;
    };
    const [north, south] = [await daemon(runs[0], 'north', 'puffin'), await daemon(runs[0], 'south', 'penguin')];
    const twin = await daemon(runs[1], 'north', 'skua');
    expect((await runs[0].run('', fetchFrom(north.ip))).stdout).toBe('puffin');
    expect((await runs[0].run('', fetchFrom(south.ip))).stdout).toBe('penguin');
    expect(await text(await runs[0].runtime.connect(north.ip, 80, never))).toBe('puffin');
    expect(await text(await runs[1].runtime.connect(twin.ip, 80, never))).toBe('skua');
    expect(await text(await north.connect(south.ip, 80, never))).toBe('penguin');
    expect(ip('-brief link')).not.toMatch(/pod/);

    await north.remove();
    await expect(runs[0].runtime.connect(north.ip, 80, AbortSignal.timeout(50))).rejects.toThrow();
    expect((await daemon(runs[0], 'north', 'again')).ip).toBe(north.ip);
    expect(await text(await runs[0].runtime.connect(north.ip, 80, never))).toBe('again');
    expect(runs[0].warnings).toEqual([]);
  });

  async function expectNothingLeftAfterKill() {
    const engine = spawnEngine(`
      const runtime = createSandbox({ ...folders, hasDaemons: true, warn: console.log });
      const folder = ${JSON.stringify(newFolder())};
      const pod = await runtime.createPod({ hostname: 'a', folder, serves: true, hostAliases: [] }, never);
      await Promise.allSettled([pod.connect('127.0.0.1', 1, never), runtime.connect(pod.ip, 1, never)]);
      console.log('at', pod.ip);`);
    await engine.printed('at 10.');
    const started = descendantsOf(engine.pid);
    expect(started.length).toBeGreaterThanOrEqual(4);
    process.kill(engine.pid, 'SIGKILL');
    await eventually(() => started.filter(commandLineOf)).toEqual([]);
  }

  test('nothing is left after the engine is killed', expectNothingLeftAfterKill);

  async function expectFallBack(reason: string) {
    const { pod, warnings } = open('host', true);
    expect([(await pod()).ip, (await pod()).ip]).toEqual(['127.0.0.1', '127.0.0.1']);
    expect(warnings).toEqual([expect.stringContaining(reason)]);
  }

  test("without iproute2, pods share the machine's network", async () => {
    uninstalled.add('ip');
    await expectFallBack('install iproute2');
  });

  describe.runIf(isRoot)('on a machine with a way out (needs root)', () => {
    beforeEach(() => {
      ip('link add wan up type veth peer name far');
      ip('link set far up');
      ip('address add 192.0.2.1/24 dev wan');
      ip('address add 198.51.100.7/32 dev lo');
      ip('route add default via 192.0.2.254');
      return () => [ip('link delete wan'), ip('address delete 198.51.100.7/32 dev lo')];
    });

    test('pods keep it by sharing, if nothing else can give it to them', async () => {
      uninstalled.add('pasta').add('slirp4netns');
      await expectFallBack('install passt or slirp4netns');
    });

    test.for([
      ['pasta', 'slirp4netns'],
      ['slirp4netns', 'pasta'],
    ])('%s carries connections and name queries', async ([tool, other], { skip }) => {
      skip(!findTool(tool) || !canOpenTun(), `needs ${tool} and /dev/net/tun`);
      uninstalled.add(other);
      const resolver = join(newFolder(), 'resolv.conf');
      writeFileSync(resolver, 'nameserver 127.0.0.53\n');
      execFileSync(findTool('mount')!, ['--bind', resolver, '/etc/resolv.conf']);
      onTestFinished(() => void execFileSync(findTool('umount')!, ['/etc/resolv.conf']));
      const names = createSocket('udp4').bind(53, '127.0.0.53');
      // The query sent back as an answer that says "no such name".
      names.on('message', (query, { port, address }) =>
        names.send(query.fill(0x81, 2, 3).fill(0x83, 3, 4), port, address),
      );
      const server = createServer((socket) => socket.end('outside')).listen(8080, '198.51.100.7');
      onTestFinished(async () => {
        await Promise.all([once(names.close(), 'close'), once(server.close(), 'close')]);
      });

      const { pod, run, start, warnings } = open('host', true);
      const daemon = await pod({ hostname: 'daemon' });
      expect(warnings).toEqual([]);
      await (await start('', serve('inside'), daemon)).printed('up');
      expect((await run('', fetchFrom('198.51.100.7', 8080))).stdout).toBe('outside');
      expect((await run('', fetchFrom(daemon.ip))).stdout).toBe('inside');
      const lookUp = node(`dns.resolve4('name.test', (error) => console.log(error.code))`);
      expect((await run('', lookUp)).stdout).toBe('ENOTFOUND\n');
      await expectNothingLeftAfterKill();
    });
  });
}

function canOpenTun() {
  try {
    accessSync('/dev/net/tun', constants.W_OK);
    return true;
  } catch {
    return false;
  }
}
