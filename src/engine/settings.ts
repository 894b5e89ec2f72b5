import { availableParallelism } from 'node:os';
import { isRegistryHost, parseMirror } from '../images/index.ts';
import { didYouMean } from '../manifests/index.ts';
import { absoluteImageOptions, hasLocalTarget } from '../pod/index.ts';
import { RUNTIME_NAMES } from '../runtimes/index.ts';
import { clusterFrom } from './cluster/settings.ts';
import type { Power } from './confinement.ts';
import { UsageError } from './errors.ts';
import type { ClusterSettings, MachineOptions } from './options.ts';

/** Where and how pods run. A resume may change these. */
export interface MachineSettings {
  /** The first that works here is used. */
  readonly runtimes: readonly string[];
  /** `PATTERN=TARGET`, with absolute folders. */
  readonly images: readonly string[];
  readonly jobs: number;
  /** Use only what is cached. */
  readonly offline?: boolean;
  /** `REGISTRY=URL`, tried in order before the registry itself. */
  readonly registryMirrors?: readonly string[];
  /** Registries, as `host` or `host:port`, that may be spoken to without TLS. */
  readonly plainHttp?: readonly string[];
  /** What a server keeps from the run, whoever resumes it. */
  readonly withheld?: readonly Power[];
  /** Set for the `kubernetes` runtime. */
  readonly cluster?: ClusterSettings;
}

const DEFAULTS: MachineSettings = {
  runtimes: ['docker', 'sandbox'],
  images: [],
  jobs: Math.max(16, 2 * availableParallelism()),
};

/** Docker can't run a `host` or `oci:` image. */
function forLocalImages(runtimes: readonly string[]): string[] {
  const others = runtimes.filter((name) => name !== 'docker');
  if (others.length > 0) return others;
  throw new UsageError(
    "the docker runtime can't run a host or oci: image; use --runtime sandbox, or name a registry's",
  );
}

/** Placeholders must never pass for real outputs. */
function checkDryness(runtimes: readonly string[], base: MachineSettings): void {
  const isDry = runtimes.includes('mock');
  if (isDry && runtimes.length > 1)
    throw new UsageError('the mock runtime runs nothing, so it is no fallback for another; name it alone');
  if (base === DEFAULTS || isDry === base.runtimes.includes('mock')) return;
  throw new UsageError(
    isDry
      ? "a real run can't go on as a dry run; start a new one"
      : "a dry run can't go on for real, since its outputs are placeholders; start a new one",
  );
}

/** A run's volumes and unfinished pods are where it started. */
function checkPlace(isOnCluster: boolean, images: readonly string[], base: MachineSettings): void {
  if (isOnCluster && hasLocalTarget(images))
    throw new UsageError("a cluster can't run a host or oci: image; name a registry's");
  if (base === DEFAULTS || isOnCluster === (base.cluster !== undefined)) return;
  throw new UsageError("a run can't move between this machine and a cluster; start a new one");
}

/** The options laid over the defaults, or over what a resumed run had. */
export function settingsFrom(options: MachineOptions, base = DEFAULTS): MachineSettings {
  const runtimes = options.runtime?.split(',').map((name) => name.trim()) ?? base.runtimes;
  const unknown = runtimes.find((name) => !RUNTIME_NAMES.includes(name));
  if (unknown !== undefined)
    throw new UsageError(`there is no runtime "${unknown}"; ${didYouMean(unknown, RUNTIME_NAMES)}`);
  checkDryness(runtimes, base);
  const given = [...(options.image ?? []), ...(options.hostTools ? ['*=host'] : [])];
  const images = [...absoluteImageOptions(given, process.cwd()), ...base.images];
  const cluster = clusterFrom(options, base.cluster);
  checkPlace(cluster !== undefined, images, base);
  return {
    runtimes: hasLocalTarget(images) ? forLocalImages(runtimes) : runtimes,
    images,
    jobs: options.jobs ?? base.jobs,
    withheld: base.withheld,
    cluster,
    ...pullSettingsFrom(options, base),
  };
}

function pullSettingsFrom({ offline, registryMirror = [], plainHttp = [] }: MachineOptions, base: MachineSettings) {
  // A URL may hold a password, so it isn't repeated.
  if (!registryMirror.every(parseMirror)) {
    throw new UsageError(
      '--registry-mirror takes [REGISTRY=]URL, such as ghcr.io=https://mirror.example/ghcr; for a login, use "docker login"',
    );
  }
  if (!plainHttp.every(isRegistryHost))
    throw new UsageError('--plain-http takes HOST or HOST:PORT, with no scheme or path');
  return {
    offline: offline ?? base.offline,
    registryMirrors: [...new Set([...registryMirror, ...(base.registryMirrors ?? [])])],
    plainHttp: [...new Set([...plainHttp, ...(base.plainHttp ?? [])])],
  };
}
