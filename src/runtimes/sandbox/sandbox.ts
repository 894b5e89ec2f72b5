import { HomeLoans, type Image, type Pod, type Runtime } from '../../pod/index.ts';
import { idRangeProblem, MachineError, unlessAborted } from '../../system/index.ts';
import type { Sharing } from '../sharing.ts';
import { giveBack } from './give-back.ts';
import type { ImageOptions } from './images.ts';
import { createNetwork } from './network/index.ts';
import { createPod } from './pod.ts';
import { SharedSetup } from './shared-setup.ts';

interface SandboxOptions extends ImageOptions {
  /** On the same file system as the pods' folders. */
  readonly scratchFolder: string;
  readonly sharing?: Sharing;
  /** Every pod gets an address of its own, so that it can reach the run's daemons. */
  readonly hasDaemons: boolean;
}

export function createSandbox(options: SandboxOptions): Runtime {
  const { warn, sharing } = options;
  const shared =
    sharing?.enter(() => new SharedSetup(sharing.folder, options)) ?? new SharedSetup(options.scratchFolder, options);
  const { storage, inits, images, hostMounts } = shared;
  const network = createNetwork(warn);
  const loans = new HomeLoans(options.scratchFolder);
  const pods = new Set<Pod>();
  const usersFolders = new Set<string>();

  const filesOf = (image: Image) => images.filesOf(image);

  return {
    name: 'sandbox',
    async prepareImage(reference, signal, pull) {
      await unlessAborted(storage.open(), signal);
      if (!options.hasDaemons) inits.startEarly();
      return unlessAborted(images.prepare(reference, pull).catch(asMachineError), signal);
    },
    removeFolder: (folder) => storage.discard(folder),
    isPodAddress: (host) => network.holds(host),
    connect: (host, port, signal) => network.connect(host, port, signal),

    async createPod(spec, signal) {
      signal.throwIfAborted();
      await storage.open();
      if (idRangeProblem())
        warn(`steps have a single user id, since your subordinate ids can't be used: ${idRangeProblem()}`);
      const devFolder = await shared.devFolder().catch(asMachineError);
      const supplies = { devFolder, hostMounts, inits, loans, storage, usersFolders, filesOf, warn };
      const podNetwork = await network.join(spec.hostname, spec.serves || options.hasDaemons);
      const pod = await createPod(spec, podNetwork, supplies).catch(async (error: NodeJS.ErrnoException) => {
        await podNetwork.release();
        return asMachineError(error);
      });
      pods.add(pod);
      return { ...pod, remove: () => pod.remove().finally(() => pods.delete(pod)) };
    },

    async close() {
      try {
        await Promise.allSettled([...pods].map((pod) => pod.remove()));
        await giveBack(usersFolders, options.scratchFolder, warn);
        await network.close();
      } finally {
        if (sharing) sharing.leave();
        else await shared.close();
      }
    },
  };
}

function asMachineError(cause: NodeJS.ErrnoException): never {
  throw cause.syscall ? new MachineError(`the sandbox cannot work: ${cause.message}`, { cause }) : cause;
}
