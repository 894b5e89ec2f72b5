import { rm } from 'node:fs/promises';
import { createArtifactStore, parcelsOf } from '../artifacts/index.ts';
import { connectDirectly } from '../http/index.ts';
import { blame, type ArtifactLocation, type ArtifactStore, type ConfigSource } from '../pod/index.ts';
import type { Answer, Transfer } from '../runtimes/kubernetes/protocol.ts';
import { unlessAborted } from '../system/index.ts';

/**
 * Servers are reached from the pod. An object of the engine's repository passes through a repository of the agent's own,
 * so the same code packs and unpacks it.
 */
export function podArtifacts(
  folder: string,
  config: ConfigSource,
  ask: (transfer: Transfer) => Promise<Answer>,
): ArtifactStore {
  const repositoryFolder = `${folder}/repository`;
  const store = createArtifactStore({ repositoryFolder, config, connect: connectDirectly });
  const parcels = parcelsOf(repositoryFolder);
  let count = 0;

  const transfer = async (type: Transfer['type'], at: ArtifactLocation, failure: string, signal: AbortSignal) => {
    if (at.kind !== 'repository') return;
    const file = `${folder}/parcel-${++count}`;
    try {
      if (type === 'deliver') await parcels.pack(at, file, signal);
      const { found, problem } = await unlessAborted(ask({ type, key: at.key, bucket: at.bucket, file }), signal);
      if (problem !== undefined) throw new Error(problem);
      if (type === 'fetch' && found) await parcels.unpack(file, at, signal);
    } catch (error) {
      throw blame('artifact', failure, signal.aborted ? 'it was stopped' : error);
    } finally {
      await rm(file, { force: true });
    }
  };
  const discard = async (at: ArtifactLocation, signal: AbortSignal): Promise<void> => {
    if (at.kind === 'repository') await store.remove(at, signal);
  };

  return {
    ...store,
    async load(input, destination, signal) {
      await transfer('fetch', input.from, `artifact "${input.name}" can't be loaded`, signal);
      const found = await store.load(input, destination, signal);
      if (found) await discard(input.from, signal);
      return found;
    },
    async save(output, source, signal) {
      await store.save(output, source, signal);
      await transfer('deliver', output.to, `artifact "${output.name}" can't be saved`, signal);
      await discard(output.to, signal);
    },
  };
}
