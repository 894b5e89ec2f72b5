import { chmodSync, mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import {
  PlanError,
  type Attachment,
  type ContainerSpec,
  type HomeLoans,
  type Image,
  type OutputListener,
  type Pod,
  type PodSpec,
} from '../../pod/index.ts';
import { MachineError, removeTree } from '../../system/index.ts';
import { attach, keepOnlyChanges } from './attach.ts';
import { layOutFiles, type PodFiles } from './container-files.ts';
import { SandboxContainer } from './container.ts';
import { etcFiles } from './etc-files.ts';
import type { ImageFiles } from './file-view.ts';
import { writeFstab } from './fstab.ts';
import { prepareIdentity } from './identity.ts';
import { InitPool } from './init-pool.ts';
import { initScript } from './init-script.ts';
import type { Init } from './init.ts';
import type { HostMount } from './machine.ts';
import type { PodNetwork } from './network/index.ts';
import type { Storage } from './storage.ts';

/** What a pod borrows from its runtime. */
interface PodSupplies {
  readonly devFolder: string;
  readonly hostMounts: readonly HostMount[];
  readonly inits: InitPool;
  readonly loans: HomeLoans;
  readonly storage: Storage;
  /** Takes note of the user's own folders that containers may write to. */
  readonly usersFolders: Set<string>;
  filesOf(image: Image): Promise<ImageFiles>;
  warn(message: string): void;
}

/** The pod takes the network over, unless this fails. */
export async function createPod(spec: PodSpec, network: PodNetwork, supplies: PodSupplies): Promise<Pod> {
  const { hostname } = spec;
  const folder = resolve(spec.folder);
  const podFiles: PodFiles = {
    dev: supplies.devFolder,
    sharedMemory: join(folder, 'shm'),
    etc: etcFiles(hostname, spec.hostAliases, network),
  };
  await removeTree(folder);
  mkdirSync(folder, { recursive: true, mode: 0o700 }); // A step may make set-uid programs.
  mkdirSync(podFiles.sharedMemory);
  chmodSync(podFiles.sharedMemory, 0o1777);

  const { holderPid } = network;
  const ownPool = holderPid === undefined ? undefined : new InitPool(supplies.storage, holderPid);
  const pool = ownPool ?? supplies.inits;
  const inits: Init[] = [];
  const starts: Promise<unknown>[] = [];

  const prepare = async (container: ContainerSpec, signal: AbortSignal, own: string, attachment?: Attachment) => {
    const isUsed = attachment?.changes !== undefined;
    if (container.privileged) supplies.warn('the sandbox has no privileged containers: they run as ordinary ones');
    if (container.argv.length === 0) throw new PlanError('config', `container ${container.name} has no command`);
    const image = await supplies.filesOf(container.image);
    signal.throwIfAborted();
    if (isUsed) await keepOnlyChanges(own);
    else mkdirSync(own);
    for (const { source, isUsers, readOnly } of container.mounts)
      if (isUsers && !readOnly) supplies.usersFolders.add(source);
    const view = layOutFiles(own, image, podFiles, container.mounts, isUsed);
    const { launcher, hasOwnIds, lendHomeFiles } = prepareIdentity(container, view, hostname);
    view.handOver();
    writeFstab(own, view.trees, { readOnlyRoot: container.readOnlyRoot ?? false, hostMounts: supplies.hostMounts });
    const script = initScript(
      { folder: own, hostname, owners: hasOwnIds ? view.owners : [], isAttached: attachment !== undefined },
      launcher,
      container.argv,
    );
    return { view, launcher, script, takeBack: lendHomeFiles(supplies.loans) };
  };

  const start = async (container: ContainerSpec, onOutput: OutputListener, signal: AbortSignal, own: string) => {
    const { view, launcher, script, takeBack } = await prepare(container, signal, own);
    const init = await pool.take().catch((error: unknown) => {
      takeBack();
      throw error;
    });
    inits.push(init);
    const started = new SandboxContainer(init, { folder: own, view, holderPid, launcher, takeBack }, onOutput);
    await init.run(script);
    return started;
  };

  return {
    ip: network.ip,
    pathFor: (path) => path,
    connect: (host, port, signal) => network.connect(host, port, signal),
    start(container, onOutput, signal) {
      const starting = start(container, onOutput, signal, join(folder, String(starts.length))).catch(explain);
      starts.push(starting);
      return starting;
    },
    async attach(container, attachment) {
      const own = attachment.changes ?? join(folder, 'attached');
      const { launcher, script, takeBack } = await prepare(container, attachment.signal, own, attachment).catch(
        explain,
      );
      const warn = (message: string) => supplies.warn(message);
      return attach({ folder: own, script, launcher, holderPid }, attachment, warn).finally(takeBack);
    },
    async remove() {
      await Promise.allSettled(starts);
      await Promise.all(inits.map((init) => init.destroy()));
      await ownPool?.close();
      await network.release();
      await supplies.storage.putAside(folder);
    },
  };
}

function explain(cause: NodeJS.ErrnoException): never {
  if (cause.code === 'ENAMETOOLONG' || cause.code === 'ERR_INVALID_ARG_VALUE') {
    throw new PlanError('config', 'a mount path or working folder is too long, or holds a NUL character', { cause });
  }
  throw cause.syscall
    ? new MachineError(`the sandbox could not set up a container: ${cause.message}`, { cause })
    : cause;
}
