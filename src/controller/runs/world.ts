// What a run may do from the controller's own process. It is confined to the run's namespace, and fenced in.
import { join } from 'node:path';
import { createArtifactStore } from '../../artifacts/index.ts';
import { connectDirectly, withinFence, type Connect } from '../../http/index.ts';
import type { World } from '../../kernel/index.ts';
import {
  actAsServiceAccount,
  clusterAccess,
  CONFIG_MAPS,
  entriesOf,
  SECRETS,
  type ConfigObject,
  type KubeClient,
} from '../../kubernetes/index.ts';
import { configRefsIn, type ArtifactLocation, type ArtifactStore, type ConfigSource } from '../../pod/index.ts';
import { ownerReferenceTo } from '../names.ts';
import type { Term } from '../settings.ts';
import type { ObjectWriter } from '../status/writer.ts';
import { openMemoCache } from './memo.ts';

/** `toPods` reaches the run's own daemons. Realtime gauges are let go when the signal is aborted. */
export function worldFor(term: Term, writer: ObjectWriter, toPods: Connect, signal: AbortSignal): World {
  const { client, metrics } = term;
  const { namespace = '' } = writer.object.metadata;
  const direct = fencedConnect(term);
  const connect: Connect = (host, port, signal) => (toPods.isPodAddress?.(host) ? toPods : direct)(host, port, signal);
  return {
    connect: Object.assign(connect, { isPodAddress: toPods.isPodAddress }),
    artifacts: artifactsFor(term, writer, connect),
    config: () => undefined,
    secretsAs: (account, names, signal) =>
      readSecrets(actAsServiceAccount(client, namespace, account), namespace, names, signal),
    cluster: clusterAccess(client, namespace, ownerReferenceTo(writer.object)),
    memo: openMemoCache(client.resources<ConfigObject>(CONFIG_MAPS, namespace), (why) =>
      writer.warn('CacheUnused', why),
    ),
    metrics: metrics.ofWorkflows.sinkFor((why) => writer.warn('MetricsError', why), signal),
  };
}

export function fencedConnect({ settings }: Pick<Term, 'settings'>): Connect {
  return (host, port, signal) => withinFence(settings.fence, () => connectDirectly(host, port, signal));
}

/** For listing and removing. Upstream does those in a pod that mounts the Secrets, which takes no right to read them. */
export function artifactsFor(term: Term, writer: ObjectWriter, connect = fencedConnect(term)): ArtifactStore {
  const { namespace = '', uid } = writer.object.metadata;
  const storeFor = async (locations: readonly ArtifactLocation[], signal: AbortSignal) => {
    const names = new Set(configRefsIn(locations).map(({ name }) => name));
    const config = await readSecrets(term.client, namespace, [...names], signal);
    return createArtifactStore({ repositoryFolder: join(term.settings.scratchFolder, '_none', uid), config, connect });
  };
  const refuse = () => Promise.reject(new Error("on a cluster, only pods move artifacts' contents"));
  return {
    load: refuse,
    save: refuse,
    list: async (location, signal) => (await storeFor([location], signal)).list(location, signal),
    remove: async (location, signal) => (await storeFor([location], signal)).remove(location, signal),
    async removeAll(locations, signal) {
      const left = await (await storeFor(locations, signal)).removeAll(locations, signal);
      const [why] = left.values();
      if (why !== undefined) writer.warn('ArtifactGCFailed', why);
      return left;
    },
  };
}

export async function readSecrets(
  client: KubeClient,
  namespace: string,
  names: readonly string[],
  signal: AbortSignal,
): Promise<ConfigSource> {
  const found = new Map<string, ReadonlyMap<string, Buffer>>();
  for (const name of names.filter((each) => /^[a-z\d]/.test(each))) {
    const secret = await client.resources<ConfigObject>(SECRETS, namespace).find(name, { signal });
    if (secret) found.set(name, entriesOf('Secret', secret));
  }
  return ({ kind, name }) => (kind === 'Secret' ? found.get(name) : undefined);
}
