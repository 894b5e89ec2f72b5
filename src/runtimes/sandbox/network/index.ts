// A run's network: the machine's own, or addresses on a bridge that exists only inside the run's namespaces.
import { connectDirectly } from '../../../http/index.ts';
import { MachineError } from '../../../system/index.ts';
import type { Bridge } from './bridge.ts';
import type { PodNetwork } from './pod-network.ts';

export type { PodNetwork };

interface Network {
  join(podName: string, needsOwnAddress: boolean): Promise<PodNetwork>;
  connect: PodNetwork['connect'];
  holds(host: string): boolean;
  close(): Promise<void>;
}

const MACHINE_NETWORK: PodNetwork = { ip: '127.0.0.1', connect: connectDirectly, release: () => Promise.resolve() };

export function createNetwork(warn: (message: string) => void): Network {
  let bridge: Promise<Bridge | undefined> | undefined;
  let opened: Bridge | undefined;
  const tryBridge = async () => {
    const { openBridge } = await import('./bridge.ts');
    try {
      return (opened = await openBridge());
    } catch (error) {
      if (!(error instanceof MachineError)) throw error;
      warn(`pods share this machine's network, so their address is 127.0.0.1 and ports can clash: ${error.message}`);
      return undefined;
    }
  };
  return {
    async join(podName, needsOwnAddress) {
      if (!needsOwnAddress) return MACHINE_NETWORK;
      return (await (bridge ??= tryBridge()))?.join(podName) ?? MACHINE_NETWORK;
    },
    async connect(host, port, signal) {
      const open = await bridge;
      return open?.holds(host) ? open.connect(host, port, signal) : connectDirectly(host, port, signal);
    },
    holds: (host) => opened?.holds(host) ?? false,
    close: async () => (await bridge)?.close(),
  };
}
