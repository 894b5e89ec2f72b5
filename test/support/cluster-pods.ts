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
import { startPod } from './attempts.ts';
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
    const attempt = { id: `node-${count++}`, ...extra };
    return startPod(driver, { ...plan, name: `test-${setup.run.uid.slice(0, 8)}-${attempt.id}` }, attempt);
  }

  async function run(plan: PodPlan, extra: Partial<PodAttempt> = {}) {
    const { id, result } = start(plan, extra);
    return result.finally(() => driver.remove(id));
  }

  return { folder, setup, driver, listed, start, run };
}
