import { unpackOciImage } from '../../images/index.ts';
import { MachineError, PlanError, type Image, type Pod, type Runtime } from '../../pod/index.ts';
import { prepareDevFolder } from './dev-folder.ts';
import type { ImageFiles } from './file-view.ts';
import { prepareHostImage } from './host-image.ts';
import { InitPool } from './init-pool.ts';
import { isRealRoot, readHostMounts } from './machine.ts';
import { createNetwork } from './network/index.ts';
import { createPod } from './pod.ts';
import { Storage } from './storage.ts';
import { unlessAborted } from './unless-aborted.ts';

interface SandboxOptions {
  readonly cacheFolder: string;
  /** On the same file system as the pods' folders. */
  readonly scratchFolder: string;
  /** Every pod gets an address of its own, so that it can reach the run's daemons. */
  readonly hasDaemons: boolean;
  warn(message: string): void;
}

interface PreparedImage {
  readonly image: Image;
  readonly files: ImageFiles;
}

export function createSandbox(options: SandboxOptions): Runtime {
  const warned = new Set<string>();
  const warn = (message: string) => {
    if (!warned.has(message)) options.warn(message);
    warned.add(message);
  };
  const storage = new Storage(options.cacheFolder, options.scratchFolder);
  const inits = new InitPool(storage);
  const hostMounts = readHostMounts();
  const network = createNetwork(warn);
  const closing = new AbortController();
  const images = new Map<string, Promise<PreparedImage>>();
  const pods = new Set<Pod>();
  let devFolder: Promise<string> | undefined;

  // Several pods may wait for one image, so none of their signals may end the work.
  const prepared = (reference: string) => {
    const image = images.get(reference) ?? prepare(reference, storage, closing.signal).catch(asMachineError);
    images.set(reference, image);
    return image;
  };
  const filesOf = async (image: Image) => (await prepared(image.reference)).files;

  return {
    name: 'sandbox',
    prepareImage: async (reference, signal) => (await unlessAborted(prepared(reference), signal)).image,
    connect: (host, port, signal) => network.connect(host, port, signal),

    async createPod(spec, signal) {
      signal.throwIfAborted();
      devFolder ??= prepareDevFolder(storage.cache).catch(asMachineError);
      const supplies = { devFolder: await devFolder, hostMounts, inits, storage, filesOf, warn };
      const podNetwork = await network.join(spec.hostname, spec.serves || options.hasDaemons);
      const pod = await createPod(spec, podNetwork, supplies).catch(async (error: NodeJS.ErrnoException) => {
        await podNetwork.release();
        return asMachineError(error);
      });
      pods.add(pod);
      return { ...pod, remove: () => pod.remove().finally(() => pods.delete(pod)) };
    },

    async close() {
      closing.abort();
      await Promise.allSettled([...images.values(), ...[...pods].map((pod) => pod.remove())]);
      await network.close();
      await inits.close();
      await storage.close();
    },
  };
}

async function prepare(reference: string, storage: Storage, signal: AbortSignal): Promise<PreparedImage> {
  if (reference === 'host') {
    const { files, path } = await prepareHostImage(storage, readHostMounts());
    return { files, image: { reference, entrypoint: [], cmd: [], env: [['PATH', path]] } };
  }
  if (reference.startsWith('oci:')) {
    const cache = { folder: storage.cache, keepOwners: isRealRoot() };
    const { root, ...config } = await unpackOciImage(reference, cache, signal);
    return { files: { root, trees: [], writableFolders: [] }, image: { reference, ...config } };
  }
  throw new PlanError(
    'image',
    `the sandbox cannot pull ${reference} from a registry; use this machine's tools with --host-tools, ` +
      `or a local OCI layout with --image '${reference}=oci:FOLDER:TAG'`,
  );
}

function asMachineError(cause: NodeJS.ErrnoException): never {
  throw cause.syscall ? new MachineError(`the sandbox cannot work: ${cause.message}`, { cause }) : cause;
}
