import { HomeLoans, type Image, type Pod, type Runtime } from '../../pod/index.ts';
import { idRangeProblem, MachineError, unlessAborted } from '../../system/index.ts';
import { prepareDevFolder } from './dev-folder.ts';
import { giveBack } from './give-back.ts';
import { SandboxImages, type ImageOptions } from './images.ts';
import { InitPool } from './init-pool.ts';
import { readHostMounts } from './machine.ts';
import { createNetwork } from './network/index.ts';
import { createPod } from './pod.ts';
import { Storage } from './storage.ts';

interface SandboxOptions extends ImageOptions {
  /** On the same file system as the pods' folders. */
  readonly scratchFolder: string;
  /** Every pod gets an address of its own, so that it can reach the run's daemons. */
  readonly hasDaemons: boolean;
}

export function createSandbox(options: SandboxOptions): Runtime {
  const { warn } = options;
  const storage = new Storage(options.cacheFolder, options.scratchFolder);
  const inits = new InitPool(storage);
  const hostMounts = readHostMounts();
  const network = createNetwork(warn);
  const images = new SandboxImages(storage, options);
  const loans = new HomeLoans(options.scratchFolder);
  const pods = new Set<Pod>();
  const usersFolders = new Set<string>();
  let devFolder: Promise<string> | undefined;

  const filesOf = (image: Image) => images.filesOf(image);

  return {
    name: 'sandbox',
    prepareImage: (reference, signal, pull) =>
      unlessAborted(images.prepare(reference, pull).catch(asMachineError), signal),
    isPodAddress: (host) => network.holds(host),
    connect: (host, port, signal) => network.connect(host, port, signal),

    async createPod(spec, signal) {
      signal.throwIfAborted();
      await storage.open();
      if (idRangeProblem())
        warn(`steps have a single user id, since your subordinate ids can't be used: ${idRangeProblem()}`);
      devFolder ??= prepareDevFolder(storage.cache).catch(asMachineError);
      const supplies = { devFolder: await devFolder, hostMounts, inits, loans, storage, usersFolders, filesOf, warn };
      const podNetwork = await network.join(spec.hostname, spec.serves || options.hasDaemons);
      const pod = await createPod(spec, podNetwork, supplies).catch(async (error: NodeJS.ErrnoException) => {
        await podNetwork.release();
        return asMachineError(error);
      });
      pods.add(pod);
      return { ...pod, remove: () => pod.remove().finally(() => pods.delete(pod)) };
    },

    async close() {
      await Promise.allSettled([images.stop(), ...[...pods].map((pod) => pod.remove())]);
      images.release();
      await giveBack(usersFolders, storage.scratch, warn);
      await network.close();
      await inits.close();
      await storage.close();
    },
  };
}

function asMachineError(cause: NodeJS.ErrnoException): never {
  throw cause.syscall ? new MachineError(`the sandbox cannot work: ${cause.message}`, { cause }) : cause;
}
