import type { ContainerSpec } from '../../pod/index.ts';
import type { ContainerConfig, Holdings } from './holdings.ts';
import type { EngineImage } from './images.ts';
import type { PodNetwork } from './pod-network.ts';

/** The kubelet's period for a limit on processor time, and the least quota that Linux takes. */
const CPU_PERIOD_US = 100_000;
const LEAST_QUOTA_US = 1000;

/** A resume reads a container's output again from its log, which must therefore be whole and exact. */
const DOCKER_LOG = { Type: 'local', Config: { 'max-size': '1t', 'max-file': '1', compress: 'false' } };
const PODMAN_LOG = { Type: 'json-file' };

interface Place {
  readonly holdings: Holdings;
  readonly network: PodNetwork;
  readonly hostname: string;
}

export function containerConfig(
  spec: ContainerSpec,
  { holdings, network, hostname }: Place,
  hasInit: boolean,
): ContainerConfig {
  const { argv, image, user, limits: { memoryBytes, milliCpus } = {} } = spec;
  const env = new Map([['HOSTNAME', hostname], ...spec.env]);
  return {
    Image: (image as Partial<EngineImage>).id ?? image.reference,
    Entrypoint: argv.slice(0, 1),
    Cmd: argv.slice(1),
    Env: [...env].map(([name, value]) => `${name}=${value}`),
    WorkingDir: spec.workingDir ?? '/',
    User: user?.replace(/^:/, '0:'),
    Hostname: network.hostname,
    HostConfig: {
      ...network.hostConfig,
      ...holdings.mountConfig(spec.mounts),
      // As PID 1, a command would ignore every signal for which it has no handler.
      Init: hasInit,
      Privileged: spec.privileged,
      ReadonlyRootfs: spec.readOnlyRoot,
      LogConfig: holdings.api.isPodman ? PODMAN_LOG : DOCKER_LOG,
      // The second counts swap too, of which a pod gets none.
      ...(memoryBytes && { Memory: memoryBytes, MemorySwap: memoryBytes }),
      ...(milliCpus && {
        CpuPeriod: CPU_PERIOD_US,
        CpuQuota: Math.max(LEAST_QUOTA_US, (milliCpus * CPU_PERIOD_US) / 1000),
      }),
    },
  };
}
