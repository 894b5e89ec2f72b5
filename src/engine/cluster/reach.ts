import { connect, readKubeconfig, type KubeClient } from '../../kubernetes/index.ts';
import type { Resource } from '../../manifests/index.ts';
import { MachineError } from '../../system/index.ts';
import type { ClusterSettings } from '../options.ts';

/** A wrong address should be said at once. A run that is under way waits longer for a server that is restarting. */
const PATIENCE_MS = 3000;

async function configOf({ kubeconfig, context, server }: ClusterSettings) {
  const config = await readKubeconfig({ context }, { ...process.env, KUBECONFIG: kubeconfig });
  if (server === undefined || server === config.server) return config;
  throw new MachineError(
    `the run is on the cluster at ${server}, but its kubeconfig now leads to ${config.server}; name the right one with --kubeconfig or --context`,
  );
}

export async function clientFor(settings: ClusterSettings, patienceMs = PATIENCE_MS): Promise<KubeClient> {
  return connect(await configOf(settings), { patienceMs });
}

/** Spells out where a new run goes, so that it is found again whatever the current context is by then. */
export async function pinned(
  settings: ClusterSettings,
  resource: Resource,
): Promise<ClusterSettings & { namespace: string }> {
  const { context, server, namespace } = await configOf(settings);
  return { ...settings, context, server, namespace: settings.namespace ?? resource.namespace ?? namespace };
}
