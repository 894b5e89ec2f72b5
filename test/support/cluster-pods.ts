// Plans run straight on the cluster's driver, with no engine.
import { randomUUID } from 'node:crypto';
import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import type { TestContext } from 'vitest';
import { parcelsOf } from '../../src/artifacts/index.ts';
import type { PodAttempt, PodPlan } from '../../src/pod/index.ts';
import { createClusterDriver, type ClusterSetup } from '../../src/runtimes/kubernetes/index.ts';
import { removeTree } from '../../src/system/index.ts';
import { STAND_IN } from './agent-image.ts';
import type { useCluster } from './cluster.ts';

/** `podOf` calls its containers' image `host`; that and the stock images become the stand-in. */
export function clusterDriver(
  cluster: ReturnType<typeof useCluster>,
  context: TestContext,
  more: Partial<ClusterSetup> = {},
) {
  const folder = mkdtempSync(`${tmpdir()}/windlass-test-`);
  const setup: ClusterSetup = {
    client: cluster.client,
    namespace: cluster.namespace,
    run: { uid: randomUUID(), name: 'test' },
    mapImage: (reference) => (reference === 'host' || reference.startsWith('docker.io/') ? STAND_IN : reference),
    registries: { cacheFolder: `${folder}/cache` },
    repository: { ...parcelsOf(`${folder}/artifacts`), scratchFolder: `${folder}/parcels` },
    warn: (message) => context.expect.unreachable(message),
    ...more,
  };
  const driver = createClusterDriver(setup);
  context.onTestFinished(async () => {
    await driver.close({ keepsClaims: false });
    await removeTree(folder);
  });
  const labelSelector = `windlass.dev/run=${setup.run.uid}`;
  const listed = (plural: string) =>
    cluster.client.resources({ apiVersion: 'v1', plural }, cluster.namespace).list({ labelSelector });
  let count = 0;

  function start(plan: PodPlan, extra: Partial<PodAttempt> = {}) {
    const [stop, hurry] = [new AbortController(), new AbortController()];
    const logs: Record<string, string> = {};
    const events: string[] = [];
    const attempt: PodAttempt = {
      id: `node-${count++}`,
      signal: stop.signal,
      hurry: hurry.signal,
      finished: [],
      openLog: ({ name }) => ({
        write: (_stream, chunk) => void (logs[name] = (logs[name] ?? '') + chunk.toString()),
        end: () => undefined,
      }),
      onContainerStart: ({ name }) => void events.push(`start ${name}`),
      onContainerEnd: async ({ name }) => void events.push(`end ${name}`),
      onReady: (ip) => void events.push(`ready ${ip}`),
      ...extra,
    };
    const name = `test-${setup.run.uid.slice(0, 8)}-${attempt.id}`;
    const result = driver.run({ ...plan, name }, attempt).then((ended) => {
      const states = Object.fromEntries(ended.containers.map((each) => [each.name, each.state]));
      return { ...ended, states, logs, events, name };
    });
    return { id: attempt.id, name, result, logs, events, stop, hurry };
  }

  async function run(plan: PodPlan, extra: Partial<PodAttempt> = {}) {
    const { id, result } = start(plan, extra);
    return result.finally(() => driver.remove(id));
  }

  return { folder, setup, driver, listed, start, run };
}
