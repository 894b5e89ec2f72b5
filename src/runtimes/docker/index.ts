// The `docker` runtime: a container is one of Docker or Podman, and a volume is a folder that the engine can see too.
//
// `pod.ts` starts each `container.ts` through `api.ts`. `holdings.ts` labels all that a run makes, and `ledger.ts` and
// `run-note.ts` are how the next engine adopts or removes what a killed one left.
import { existsSync } from 'node:fs';
import { connectDirectly } from '../../http/index.ts';
import { type Runtime } from '../../pod/index.ts';
import { errorMessage } from '../../system/index.ts';
import { Api } from './api.ts';
import { findEndpoint } from './endpoint.ts';
import { openSharedSetup, type DockerOptions, type SharedSetup } from './shared-setup.ts';
import { meetsOtherOwners } from './ownership.ts';
import { LOOPBACK } from './pod-network.ts';
import { createDockerPod, survivorsIn, type DockerPod } from './pod.ts';
import { notePath } from './run-note.ts';

export { hasRunningDockerRemains, removeDockerRemains } from './remains.ts';

/** Why the runtime can't work here, if it can't. */
export async function dockerProblem(): Promise<string | undefined> {
  if (process.platform === 'win32') return 'on Windows, run windlass inside WSL';
  try {
    await Api.open(findEndpoint());
    return undefined;
  } catch (error) {
    return errorMessage(error);
  }
}

export function createDocker(options: DockerOptions): Runtime {
  const closed = new AbortController();
  const pods = new Map<string, DockerPod>();
  // A resumed run must clean up after the last engine even if it starts no pod itself.
  const isResumed = existsSync(notePath(options.scratchFolder));
  let opening: Promise<SharedSetup> | undefined;
  const shared = () => (opening ??= openSharedSetup(options, closed.signal));
  const podAt = (host: string) => (host === LOOPBACK ? undefined : [...pods.values()].find(({ ip }) => ip === host));
  return {
    name: 'docker',
    hasOtherUsers: meetsOtherOwners,
    prepareImage: async (...request) => (await shared()).images(...request),
    hasSurvivors: async (folder) => isResumed && (await survivorsIn((await shared()).holdings, folder)).length > 0,
    async createPod(spec, signal) {
      const pod = await createDockerPod(spec, await shared(), { isResumed }, signal);
      pods.set(spec.folder, pod);
      return pod;
    },
    async discardPod(folder) {
      const pod = pods.get(folder);
      pods.delete(folder);
      if (!pod && !isResumed) return;
      const { holdings } = await shared();
      if (!pod || isResumed) return holdings.removePod(folder);
      await Promise.all(pod.containerIds.map((id) => holdings.remove(id, { isRunning: false })));
      if (pod.network.holder !== undefined) await holdings.remove(pod.network.holder);
    },
    connect(host, port, signal) {
      const owner = podAt(host);
      return owner ? owner.connect(host, port, signal) : connectDirectly(host, port, signal);
    },
    isPodAddress: (host) => podAt(host) !== undefined,
    async close() {
      // If it could not be opened, the pod that asked has said so.
      const opened = await (isResumed ? shared() : opening)?.catch(() => undefined);
      await opened?.cleanUp().finally(() => closed.abort());
    },
  };
}
