// Runs Tekton's and Argo's resources in a cluster, with the same dialects and kernel as on a laptop. `watch.ts` hands
// it the objects.
//
//   runs/        driving each object's run, from taking it up to cleaning after it
//   kinds/       what differs between Tekton's objects and Argo's
//   input/       building a run from an object and those that it refers to
//   journal/     keeping its journal in the cluster
//   status/      showing it in the object's status
//   admission/   the webhooks: defaults, validation and conversion
//   api/         the server's backend for a cluster
//   monitoring/  what the controller tells of itself
import { hash, randomBytes } from 'node:crypto';
import type { AddressInfo } from 'node:net';
import { hostname } from 'node:os';
import type { Logger } from 'pino';
import { connect, type ClusterConfig } from '../kubernetes/index.ts';
import { errorMessage } from '../system/index.ts';
import { campaign, LEASES, type Leadership, type Lease } from './leader.ts';
import { createMetrics } from './monitoring/metrics.ts';
import { serveProbes } from './monitoring/probes.ts';
import type { ControllerSettings } from './settings.ts';
import { watchAndRun } from './watch.ts';

export { createFence } from './fence.ts';
export { readHistory } from './journal/history.ts';

interface ControllerSetup {
  readonly cluster: ClusterConfig;
  readonly settings: ControllerSettings;
  readonly probes: { readonly port: number; readonly host?: string };
  /** The name of this replica's pod. A container that restarts in it takes its Lease back at once. */
  readonly podName?: string;
  readonly leaseSeconds: number;
  readonly log: Logger;
  readonly signal: AbortSignal;
}

/** Leads or stands by until the signal is aborted. Pods that are running then run on, and the next leader adopts them. */
export async function runController(setup: ControllerSetup): Promise<void> {
  const { cluster, settings, log, signal } = setup;
  const metrics = createMetrics();
  const client = connect(cluster);
  let whyUnready: string | undefined = 'the API server has not been reached yet';
  const probes = await serveProbes(setup.probes.port, setup.probes.host, {
    whyUnready: () => whyUnready,
    metrics: () => metrics.text(),
  });
  const lead = async (leadership: Leadership) => {
    const login: ClusterConfig['login'] = async (refused) => {
      leadership.assertHeld();
      return cluster.login(refused);
    };
    const term = { client: connect({ ...cluster, login }), signal: leadership.signal, settings, log, metrics };
    log.info('this replica leads');
    metrics.leader.set(1);
    await watchAndRun(term);
    term.client.close();
    metrics.leader.set(0);
    log.info({ why: errorMessage(leadership.signal.reason) }, 'this replica no longer leads');
  };
  const candidacy = {
    leases: client.resources<Lease>(LEASES, settings.systemNamespace),
    name: leaseNameOf(settings),
    identity: setup.podName ?? `${hostname()}_${randomBytes(4).toString('hex')}`,
    durationSeconds: setup.leaseSeconds,
    signal,
    onContact(error?: unknown) {
      // Once ready, a replica stays so: its webhooks work without the API server.
      if (error === undefined) whyUnready = undefined;
      else log.warn({ error: errorMessage(error) }, 'the Lease could not be reached');
    },
  };
  const { port } = probes.address() as AddressInfo;
  log.info({ namespaces: settings.namespaces, lease: candidacy.name, port }, 'the controller starts');
  try {
    await campaign(candidacy, lead);
  } finally {
    probes.close();
    probes.closeAllConnections();
    client.close();
  }
}

/** Controllers that serve different runs don't compete. */
function leaseNameOf({ namespaces, instanceId }: ControllerSettings): string {
  if (namespaces.length === 0 && instanceId === undefined) return 'windlass-controller';
  return `windlass-controller-${hash('sha256', JSON.stringify([namespaces.toSorted(), instanceId])).slice(0, 10)}`;
}
