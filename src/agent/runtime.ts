import { accessSync, constants } from 'node:fs';
import { connectDirectly } from '../http/index.ts';
import type { ContainerSpec, Image, Pod, Runtime } from '../pod/index.ts';
import { errorCode, isWithin, unlessAborted } from '../system/index.ts';
import type { Shim } from './shim.ts';

export interface ShimPod {
  readonly ip: string;
  readonly shims: ReadonlyMap<string, Shim>;
  /** By container. The agent's plan names each container's image after the container. */
  readonly images: ReadonlyMap<string, Image>;
  /** Files in volumes that the agent will read, whoever writes them. */
  readonly outputFiles: readonly string[];
  /** The volumes are ready for the containers. */
  readonly openGate: () => void;
}

/** The kubelet has made the containers already, with their images, mounts and users. To start one is to tell its shim. */
export function shimRuntime({ ip, shims, images, outputFiles, openGate }: ShimPod): Runtime {
  let allPresent: Promise<unknown> | undefined;
  const start: Pod['start'] = async (spec, onOutput, signal) => {
    openGate();
    // An image that won't pull must fail the pod before its first step, not halfway.
    await unlessAborted((allPresent ??= Promise.all([...shims.values()].map(({ present }) => present))), signal);
    const shim = shims.get(spec.name);
    if (!shim) throw new Error(`the pod has no container "${spec.name}"`);
    const container = shim.start(spec, onOutput);
    const exited = container.exited.then(async (code) => {
      const hidden = outputFiles.filter(isUnreadable).flatMap((file) => asSeenBy(spec, file));
      if (hidden.length > 0) await shim.share(hidden);
      return code;
    });
    return { ...container, exited };
  };
  return {
    name: 'kubernetes',
    hasOtherUsers: true,
    // The container has the image's environment and folder already. Its user may be anyone.
    prepareImage: (container) =>
      Promise.resolve({
        reference: container,
        entrypoint: [],
        cmd: [],
        ...images.get(container),
        env: [],
        user: 'any',
      }),
    createPod: () =>
      Promise.resolve({
        ip,
        pathFor: (path) => path,
        start,
        connect: connectDirectly,
        remove: () => Promise.resolve(),
      }),
    connect: connectDirectly,
    close: () => Promise.resolve(),
  };
}

function isUnreadable(file: string): boolean {
  try {
    accessSync(file, constants.R_OK);
    return false;
  } catch (error) {
    return errorCode(error) === 'EACCES';
  }
}

function asSeenBy({ mounts }: ContainerSpec, file: string): string[] {
  return mounts
    .filter(({ source, readOnly }) => !readOnly && isWithin(source, file))
    .map(({ source, target }) => target + file.slice(source.length));
}
