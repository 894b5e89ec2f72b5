import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import type { Duplex } from 'node:stream';
import type { PodSpec } from '../../pod/index.ts';
import { HOLDER_LABEL, type Holdings } from './holdings.ts';
import type { Toolbox } from './toolbox.ts';
import { tunnel } from './tunnel.ts';

export const LOOPBACK = '127.0.0.1';
const HOLD = 'trap exit TERM; sleep 2147483647 & wait';

export interface PodNetwork {
  readonly ip: string;
  /** The container that the pod's others share a network with, if they do. */
  readonly holder?: string;
  /** What each container's configuration needs to be on it. */
  readonly hostname?: string;
  readonly hostConfig: object;
  connect(host: string, port: number, signal: AbortSignal): Promise<Duplex>;
}

interface Needs {
  readonly holdings: Holdings;
  readonly toolbox: Toolbox;
  readonly hasDaemons: boolean;
}

/** Steps that run one after another can't tell that each has a network of its own, so only other pods pay for a holder. */
export async function openPodNetwork(spec: PodSpec, needs: Needs, signal: AbortSignal): Promise<PodNetwork> {
  const { holdings, toolbox, hasDaemons } = needs;
  const { hostname, folder, hostAliases } = spec;
  const own = {
    NetworkMode: hasDaemons ? await holdings.network() : undefined,
    ExtraHosts: hostAliases.flatMap(({ ip, hostnames }) => hostnames.map((name) => `${name}:${ip}`)),
  };
  if (!spec.serves && !spec.isProbed) {
    const connect = () => Promise.reject(new Error('the pod has no network of its own'));
    return { ip: LOOPBACK, hostname, hostConfig: own, connect };
  }

  const startHolder = async (): Promise<string> => {
    const config = {
      ...(await toolbox.config(HOLD, [], signal)),
      Hostname: hostname,
      Labels: { [HOLDER_LABEL]: 'true' },
    };
    const id = await holdings.create(hostname, folder, { ...config, HostConfig: { ...own, IpcMode: 'shareable' } });
    await holdings.api.json(`POST /containers/${id}/start`);
    writeFileSync(holderFile(folder), id);
    return id;
  };
  const holder = recordedHolder(folder) ?? (await startHolder());
  const networks = (await holdings.inspect(holder))?.NetworkSettings?.Networks ?? {};
  return {
    // Rootless Podman gives an address only on a network of the run's own.
    ip: Object.values(networks)[0]?.IPAddress || LOOPBACK,
    holder,
    // Docker passes the holder's name on, and refuses another.
    hostname: holdings.api.isPodman ? hostname : undefined,
    hostConfig: { NetworkMode: `container:${holder}`, IpcMode: `container:${holder}` },
    connect: (host, port, stop) => tunnel(holdings.api, holder, host, port, stop),
  };
}

/** The holder that a killed engine started for the pod in this folder. */
export function recordedHolder(folder: string): string | undefined {
  return (existsSync(holderFile(folder)) && readFileSync(holderFile(folder), 'utf8')) || undefined;
}

function holderFile(folder: string): string {
  return `${folder}/holder`;
}
