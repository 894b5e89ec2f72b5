// The `docker` runtime: a container is one of Docker or Podman, and a volume is a folder that the engine can see too.
import { existsSync } from 'node:fs';
import { connectDirectly } from '../../http/index.ts';
import { type Runtime } from '../../pod/index.ts';
import { errorMessage, MachineError } from '../../system/index.ts';
import { Api } from './api.ts';
import { findEndpoint, type Endpoint } from './endpoint.ts';
import { Fleet } from './fleet.ts';
import { imageSource, type PullOptions } from './images.ts';
import { Loans } from './loans.ts';
import { meetsOtherOwners } from './ownership.ts';
import { LOOPBACK } from './pod-network.ts';
import { createDockerPod, survivorsIn, type DockerPod, type Harbour } from './pod.ts';
import { cleanUp, newVolumes, notePath, readNote, writeNote } from './run-note.ts';
import { Toolbox } from './toolbox.ts';

interface DockerOptions extends PullOptions {
  readonly scratchFolder: string;
  readonly hasDaemons: boolean;
}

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

/** Removes the containers that a killed engine left for the run with this scratch folder, wherever it ran them. */
export async function removeDockerRemains(scratchFolder: string): Promise<void> {
  const note = readNote(scratchFolder);
  if (!note) return;
  try {
    const { fleet, toolbox } = await reach(note.endpoint, { scratchFolder, warn() {} }, new AbortController().signal);
    await cleanUp(scratchFolder, note, fleet, toolbox);
  } catch (cause) {
    const wayOut = `to leave them behind, delete ${notePath(scratchFolder)}`;
    throw new MachineError(`the run's containers can't be removed: ${errorMessage(cause)}; ${wayOut}`, { cause });
  }
}

/** Whether any container that a killed engine left is running. An engine that can't be reached runs none. */
export async function hasRunningDockerRemains(scratchFolder: string): Promise<boolean> {
  const note = readNote(scratchFolder);
  try {
    return (
      note !== undefined &&
      (await new Fleet(await Api.open(note.endpoint), scratchFolder, () => undefined).isAnyRunning())
    );
  } catch {
    return false;
  }
}

export function createDocker(options: DockerOptions): Runtime {
  const closed = new AbortController();
  const pods = new Map<string, DockerPod>();
  // A resumed run must clean up after the last engine even if it starts no pod itself.
  const isResumed = existsSync(notePath(options.scratchFolder));
  let opening: ReturnType<typeof openHarbour> | undefined;
  const harbour = () => (opening ??= openHarbour(options, closed.signal));
  const podAt = (host: string) => (host === LOOPBACK ? undefined : [...pods.values()].find(({ ip }) => ip === host));
  return {
    name: 'docker',
    hasOtherUsers: meetsOtherOwners,
    prepareImage: async (...request) => (await harbour()).images(...request),
    hasSurvivors: async (folder) => isResumed && (await survivorsIn((await harbour()).fleet, folder)).length > 0,
    async createPod(spec, signal) {
      const opened = await harbour();
      const pod = await createDockerPod(spec, opened, { isResumed }, signal);
      pods.set(spec.folder, pod);
      return pod;
    },
    async discardPod(folder) {
      const pod = pods.get(folder);
      pods.delete(folder);
      if (!pod && !isResumed) return;
      const { fleet } = await harbour();
      if (!pod || isResumed) return fleet.removePod(folder);
      await Promise.all(pod.containerIds.map((id) => fleet.remove(id, { isRunning: false })));
      if (pod.network.holder !== undefined) await fleet.remove(pod.network.holder);
    },
    connect(host, port, signal) {
      const owner = podAt(host);
      return owner ? owner.connect(host, port, signal) : connectDirectly(host, port, signal);
    },
    isPodAddress: (host) => podAt(host) !== undefined,
    async close() {
      // If it could not be opened, the pod that asked has said so.
      const opened = await (isResumed ? harbour() : opening)?.catch(() => undefined);
      await opened?.cleanUp().finally(() => closed.abort());
    },
  };
}

async function reach(endpoint: Endpoint, options: PullOptions & { scratchFolder: string }, closed: AbortSignal) {
  const fleet = new Fleet(await Api.open(endpoint), options.scratchFolder, options.warn);
  const images = imageSource(fleet.api, options, closed);
  return { fleet, images, toolbox: new Toolbox(fleet, images) };
}

async function openHarbour(options: DockerOptions, closed: AbortSignal) {
  const { scratchFolder, hasDaemons, pull, warn } = options;
  const endpoint = findEndpoint();
  if (readNote(scratchFolder)?.endpoint.address !== endpoint.address) await removeDockerRemains(scratchFolder);
  if (pull?.registryMirrors?.length || pull?.plainHttp?.length) {
    warn("the docker runtime pulls with the engine's own settings for mirrors and plain HTTP, not with windlass's");
  }
  const { fleet, images, toolbox } = await reach(endpoint, options, closed);
  let note = readNote(scratchFolder) ?? writeNote(scratchFolder, { endpoint, hasNetwork: hasDaemons, volumes: [] });
  const init = {
    isMissing: false,
    giveUp() {
      init.isMissing = true;
      warn('the engine has no init program, so a step with no handler ignores SIGTERM; for Podman, install catatonit');
    },
  };
  const noteMounts: Harbour['noteMounts'] = (mounts) => {
    const added = meetsOtherOwners ? newVolumes(note, mounts) : [];
    if (added.length > 0) note = writeNote(scratchFolder, { ...note, volumes: [...note.volumes, ...added] });
  };
  return {
    fleet,
    images,
    toolbox,
    hasDaemons,
    init,
    loans: new Loans(toolbox, note.loans ?? [], (loans) => (note = writeNote(scratchFolder, { ...note, loans }))),
    noteMounts,
    cleanUp: () => cleanUp(scratchFolder, note, fleet, toolbox),
  };
}
