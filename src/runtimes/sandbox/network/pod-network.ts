import type { Duplex } from 'node:stream';

/** One pod's place in the run's network. */
export interface PodNetwork {
  readonly ip: string;
  /** The process whose network and IPC namespaces the containers join. Without one they use the machine's network. */
  readonly holderPid?: number;
  /** Replaces the machine's, which may listen on a loopback that the pod can't reach. */
  readonly nameServer?: string;
  readonly connect: (host: string, port: number, signal: AbortSignal) => Promise<Duplex>;
  release(): Promise<void>;
}
