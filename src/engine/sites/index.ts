// A site is what `--runtime` names, as a run sees it: a pod driver and a world.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { chooseRuntime, removeRemains, type RuntimeName } from '../../runtimes/index.ts';
import { runsFolder, type Store, type StoredRun } from '../../store/index.ts';
import { UsageError } from '../errors.ts';
import { settingsOf } from '../history/launch.ts';
import type { MachineSettings } from '../settings.ts';
import { openLocalSite } from './local.ts';
import type { Site, SiteRequest } from './site.ts';

export type SiteName = RuntimeName | 'mock' | 'kubernetes';

/** The first of the settings' runtimes that works here. */
export async function chooseSite(store: Store, { runtimes, cluster, withheld }: MachineSettings): Promise<SiteName> {
  if (cluster && withheld)
    throw new UsageError('a server runs steps on its own machine; a cluster has "windlass controller"');
  if (cluster) return 'kubernetes';
  if (runtimes[0] === 'mock') return 'mock';
  return chooseRuntime(runtimes, { scratchFolder: runsFolder(store.home) });
}

export async function openSite(request: SiteRequest): Promise<Site> {
  const { runtime } = request.run;
  if (runtime === 'mock') return (await import('./mock.ts')).openMockSite(request);
  if (runtime !== 'kubernetes') return openLocalSite(runtime, request);
  const { store, run } = request;
  return (await import('./kubernetes.ts')).openKubernetesSite(
    run.settings.cluster ?? {},
    clusterMark(store, run.stored),
    request,
  );
}

/** Ends what outlived a run's engine, wherever it ran. A cluster's claims are the run's volumes, and go only with it. */
export async function removeSiteRemains(
  store: Store,
  run: StoredRun,
  { keepsClaims }: { readonly keepsClaims: boolean },
): Promise<void> {
  await removeRemains(store.pathsOf(run.uid).work);
  const mark = clusterMark(store, run);
  const cluster = existsSync(mark) && settingsOf(store.runs.inputOf(run)).cluster;
  if (cluster)
    await (await import('../cluster/index.ts')).removeFromCluster(cluster, { uid: run.uid, mark, keepsClaims });
}

/** A file that is there while the run may have something on a cluster. */
function clusterMark(store: Store, { uid }: StoredRun): string {
  return join(store.pathsOf(uid).folder, 'on-cluster');
}
