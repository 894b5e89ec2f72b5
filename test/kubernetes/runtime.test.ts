import { readFileSync } from 'node:fs';
import type { Duplex } from 'node:stream';
import { describe, it } from 'vitest';
import { STAND_IN } from '../support/agent-image.ts';
import { clusterDriver } from '../support/cluster-pods.ts';
import { useCluster } from '../support/cluster.ts';
import { PATIENTLY, podOf, probe, shell } from '../support/pods.ts';

const cluster = useCluster(process.env.WINDLASS_TEST_PREFIX ?? 'runtime');

const inWork = (path: string) => ({ volume: 'work', path });
const asUser = (uid: number) => ({ runAsUser: uid, cluster: { securityContext: { runAsUser: uid } } });
const onCluster = (spec: Record<string, unknown>) => ({
  cluster: { metadata: {}, serviceAccountName: 'default', spec },
});

describe.concurrent('a pod on a cluster', () => {
  it('runs steps in order as different users, with megabytes going in and out, and leaves each log in its container', async (context) => {
    const { expect } = context;
    const { run, listed } = clusterDriver(cluster, context, { keepsPods: true });
    const big = 'é'.repeat(1_200_000);
    const first = shell('first', 'umask 077; id -u; echo oops >&2; cat in >out; echo mine >/tmp/own', {
      ...asUser(1234),
      outputs: [{ name: 'own', path: '/tmp/own' }],
    });
    const said = [{ kind: 'output', container: 'first', output: 'own', origin: 'here' }] as const;
    const second = shell('second', 'id -u; printf %s "$SAID"; echo "$NODE"; printenv a.b', {
      ...asUser(4321),
      after: ['first'],
      env: [
        { name: 'SAID', value: said },
        { name: 'NODE', field: 'nodeName' },
        { name: 'a.b', value: "it's" },
      ],
    });
    const plan = podOf([first, second], {
      files: [{ ...inWork('in'), content: big }],
      outputs: [{ name: 'out', ...inWork('out') }],
    });
    const result = await run(plan);
    expect(result).toMatchObject({
      outcome: 'succeeded',
      events: ['start first', 'end first', 'start second', 'end second'],
    });
    expect(result.outputs?.[0]?.value === big).toBe(true);

    await expect.poll(() => listed('pods'), PATIENTLY).toMatchObject([{ status: { phase: 'Succeeded' } }]);
    const node = (await cluster.kubectl(['get', 'pod', result.name, '-o', 'jsonpath={.spec.nodeName}'])).stdout;
    expect(result.logs.second).toBe(`4321\nmine\n${node}\nit's\n`);
    expect(result.host).toBe(node);
    expect((await cluster.kubectl(['logs', result.name, '-c', 'second'])).stdout).toBe(result.logs.second);
    expect((await cluster.kubectl(['logs', result.name])).stdout.split('\n').sort()).toEqual(['', '1234', 'oops']);
  });

  it('passes artifacts from pod to pod through the engine, and runs a sidecar and an image with no command', async (context) => {
    const { expect } = context;
    const { run, listed, folder, driver } = clusterDriver(cluster, context);
    const location = { kind: 'repository', key: 'a/tree' } as const;
    const artifacts = [{ name: 'tree', path: '/tmp/tree', to: location, archive: { kind: 'none' } }] as const;
    const maker = shell(
      'main',
      'mkdir /tmp/tree; head -c 3000000 /dev/urandom >/tmp/tree/big; md5sum </tmp/tree/big >/tmp/tree/sum',
      { artifacts },
    );
    expect(await run(podOf([maker]))).toMatchObject({ outcome: 'succeeded' });

    const server = shell('server', 'sleep 1; echo served >index.html; exec busybox httpd -f -p 8080', {
      readinessProbe: probe({ kind: 'exec', command: ['test', '-f', 'index.html'] }),
      startupProbe: probe({ kind: 'http', port: 8080, path: '/', scheme: 'http', headers: [] }),
    });
    const taker = shell('main', '', {
      command: undefined,
      args: ['-c', 'md5sum </in/big; curl -s 127.0.0.1:8080'],
      mounts: [{ volume: 'work', path: '/in/big', subPath: 'tree/big' }],
    });
    const result = await run(
      podOf([taker], { sidecars: [server], artifacts: [{ name: 'tree', from: location, to: inWork('tree') }] }),
    );
    expect(result).toMatchObject({ outcome: 'succeeded', states: { server: 'stopped' } });
    expect(result.logs.main).toBe(`${readFileSync(`${folder}/artifacts/default/a/tree/sum`, 'utf8')}served\n`);

    await driver.close({ keepsClaims: false });
    await expect.poll(() => listed('pods'), PATIENTLY).toEqual([]);
    expect(await listed('configmaps')).toEqual([]);
  });

  it('keeps one connection to the agent, and after a cut goes on where it was', async (context) => {
    const sockets: Duplex[] = [];
    const upgrade = async (request) => sockets[sockets.push(await cluster.client.upgrade(request)) - 1]!;
    const { start } = clusterDriver(cluster, context, { client: { ...cluster.client, upgrade } });
    const { result, logs } = start(podOf([shell('main', 'seq 100000; sleep 2; seq 100001 200000')]));
    await context.expect.poll(() => logs.main, PATIENTLY).toBeDefined();
    const before = sockets.length;
    sockets.at(-1)!.destroy();
    await result;
    context.expect(logs.main === Array.from({ length: 200_000 }, (_, index) => `${index + 1}\n`).join('')).toBe(true);
    context.expect(sockets.length - before).toBe(1);
  });

  it('reaches a daemon from the engine, and stops it', async (context) => {
    const { expect } = context;
    const { start, driver } = clusterDriver(cluster, context);
    const server = shell('main', 'exec busybox nc -ll -p 7000 -e cat', {
      readinessProbe: probe({ kind: 'tcp', port: 7000 }),
    });
    const { result, events, stop } = start(podOf([server], { daemon: true }));
    await expect.poll(() => events.at(-1), PATIENTLY).toMatch(/^ready \d/);
    const socket = await driver.connect(events.at(-1)!.slice(6), 7000, stop.signal);
    socket.write('echo');
    expect(String(await new Promise((resolve) => socket.once('data', resolve)))).toBe('echo');
    stop.abort();
    expect(await result).toMatchObject({ outcome: 'stopped', states: { main: 'stopped' } });
  });

  it('is adopted by the next engine, which gets the rest of its log, unless it is of another generation', async (context) => {
    const { expect } = context;
    const script = 'echo before; until [ -e go ]; do sleep 0.1; done; seq 3';
    const plan = podOf([shell('one', 'echo once'), shell('two', script, { after: ['one'] })]);
    const before = clusterDriver(cluster, context);
    const first = before.start(plan, { id: 'node' });
    await expect.poll(() => first.logs.two, PATIENTLY).toBe('before\n');
    const [pod] = await before.listed('pods');
    first.stop.abort({ cause: 'halt' });
    const finished = (await first.result).containers.slice(0, 1);
    await cluster.kubectl(['exec', first.name, '-c', 'two', '--', 'touch', '/work/go']);

    const adopted = await clusterDriver(cluster, context, { run: before.setup.run }).start(plan, {
      id: 'node',
      finished,
    }).result;
    expect(adopted).toMatchObject({ outcome: 'succeeded', events: ['start two', 'end two'] });
    expect(adopted.logs).toEqual({ two: '1\n2\n3\n' });
    expect((await before.listed('pods')).map(({ metadata }) => metadata.uid)).toEqual([pod!.metadata.uid]);

    const retried = await clusterDriver(cluster, context, { run: before.setup.run }).run(
      podOf([shell('one', 'echo anew')]),
      { id: 'node', generation: 1 },
    );
    expect(retried.logs).toEqual({ one: 'anew\n' });
  });

  it('is kept by the next engine if it has run, though the kubelet may not know yet', async (context) => {
    const before = clusterDriver(cluster, context, { keepsPods: true });
    await before.run(podOf([shell('main', 'echo brief')]));
    const after = clusterDriver(cluster, context, { run: before.setup.run, keepsPods: true });
    await after.driver.close({ keepsClaims: true });
    const pods = await before.listed('pods');
    context.expect(pods.map(({ metadata }) => metadata.deletionTimestamp)).toEqual([undefined]);
  });

  it.for([
    ['deleted', 'deleted', (name: string) => cluster.kubectl(['delete', 'pod', name, '--wait=false'])],
    [
      'evicted',
      'evicted',
      (name: string) =>
        cluster.client.request({
          method: 'POST',
          path: `/api/v1/namespaces/${cluster.namespace}/pods/${name}/eviction`,
          body: { apiVersion: 'policy/v1', kind: 'Eviction', metadata: { name } },
        }),
    ],
  ] as const)('says that it was %s', async ([, errorCause, disrupt], context) => {
    const { result, logs, name } = clusterDriver(cluster, context).start(
      podOf([shell('main', 'trap "echo bye; exit" TERM; echo up; sleep 600 & wait')]),
    );
    await context.expect.poll(() => logs.main, PATIENTLY).toBe('up\n');
    await disrupt(name);
    context
      .expect(await result)
      .toMatchObject({ errorCause, states: { main: 'stopped' }, logs: { main: 'up\nbye\n' } });
  });

  const secret = { name: 'A', from: { kind: 'Secret', name: 'absent' }, key: 'k' } as const;
  const noSuchImage = STAND_IN.replace(/[^/]*$/, 'no-such-image');
  it.for([
    [
      'image',
      podOf([shell('a', 'echo ran'), shell('b', '', { image: noSuchImage, after: ['a'] })]),
      /can't pull .*no-such-image.* for "b"/,
    ],
    [
      'image',
      podOf([shell('a', '', { image: noSuchImage, command: undefined })]),
      /cannot read the configuration of .*no-such-image/,
    ],
    ['config', podOf([shell('a', '', { env: [secret] })]), /Secret "absent" was not found in namespace/],
    [
      'config',
      podOf([shell('a', '', { cluster: { securityContext: { runAsNonRoot: true } } })]),
      /"a" can't start: .*runAsNonRoot/,
    ],
    [
      'unschedulable',
      podOf([shell('a', '')], onCluster({ nodeSelector: { no: 'such' } })),
      /no node can take the pod: .*selector/,
    ],
    ['pod', podOf([shell('a', '')], onCluster({ priorityClassName: 'absent' })), /refused the pod: .*PriorityClass/],
  ] as const)('fails clearly before any step runs: %s, case %#', async ([errorCause, plan, message], context) => {
    const { run, listed } = clusterDriver(cluster, context, { stuckMs: 1000, keepsPods: true });
    context
      .expect(await run(plan))
      .toMatchObject({ outcome: 'error', errorCause, message: context.expect.stringMatching(message) });
    await context.expect.poll(() => listed('pods'), PATIENTLY).toEqual([]);
  });
});
