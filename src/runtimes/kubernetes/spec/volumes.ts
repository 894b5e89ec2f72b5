import { PlanError, type KubernetesFields, type Mount, type PodPlan, type Volume } from '../../../pod/index.ts';
import { containersOf } from '../layout.ts';
import { dnsLabel } from '../names.ts';
import type { RunObjects } from '../objects.ts';

type Names = Pick<RunObjects, 'nameOf' | 'existingClaim' | 'runClaim'>;

export interface PodVolumes {
  readonly specs: readonly KubernetesFields[];
  /** What the pod calls one of the plan's volumes. */
  readonly nameOf: (volume: string) => string;
  readonly mountOf: (mount: Mount) => KubernetesFields;
  /** The plan's volumes in which the agent has work to do. */
  readonly forAgent: readonly string[];
  /** Some of that work is on files that are the steps' own. */
  readonly agentActsForSteps: boolean;
  /** Run's claims that only one node can have at a time. */
  readonly exclusiveClaims: readonly string[];
}

/** The volumes that something uses, with the claims and copies that they need made. */
export async function podVolumes(plan: PodPlan, objects: Names): Promise<PodVolumes> {
  const containers = containersOf(plan);
  const declared = new Map(plan.volumes.map((volume) => [volume.name, volume]));
  const copying = containers.filter(({ stdoutPath, stderrPath }) => stdoutPath ?? stderrPath);
  const forAgent = new Set([
    ...[...plan.files, ...(plan.outputs ?? []), ...(plan.artifacts ?? []).map(({ to }) => to)].map(
      ({ volume }) => volume,
    ),
    ...containers.flatMap(({ exitCodeFiles = [], credentials }) =>
      [...exitCodeFiles, credentials?.at].flatMap((at) => at?.volume ?? []),
    ),
    ...copying
      .flatMap(({ mounts }) => mounts.map(({ volume }) => volume))
      .filter((name) => declared.get(name)?.kind !== 'projected'),
  ]);
  const devices = containers.flatMap(({ cluster }) => (cluster?.volumeDevices ?? []) as { name: string }[]);
  const names = [
    ...containers.flatMap(({ mounts }) => mounts.map(({ volume }) => volume)),
    ...devices.map(({ name }) => name),
    ...forAgent,
  ];
  const used = [...new Set(names)].map((name) => {
    const volume = declared.get(name);
    if (!volume) throw new PlanError('config', `volume "${name}" is not declared`);
    return volume;
  });

  const sources = await Promise.all(used.map(async (volume) => ({ volume, source: await sourceOf(volume, objects) })));
  // The kubelet never finishes mounting a claim that two volumes of a pod name.
  const byClaim = new Map<string, string>();
  const podNames = new Map<string, string>();
  const specs = sources.flatMap(({ volume, source }) => {
    const claim = (source.persistentVolumeClaim as { claimName: string } | undefined)?.claimName;
    const twin = claim && byClaim.get(claim);
    const name = twin || dnsLabel(volume.name);
    podNames.set(volume.name, name);
    if (claim) byClaim.set(claim, name);
    return twin ? [] : { name, ...source };
  });
  const nameOf = (volume: string): string => podNames.get(volume) ?? volume;
  return {
    specs,
    nameOf,
    mountOf({ volume: name, path, subPath, subPathExpr, readOnly, cluster }) {
      const volume = declared.get(name);
      return {
        ...cluster,
        name: nameOf(name),
        mountPath: path,
        subPath: subPath || undefined,
        subPathExpr: subPathExpr || undefined,
        readOnly: readOnly || (volume?.kind === 'claim' && volume.readOnly) || undefined,
      };
    },
    forAgent: [...forAgent],
    agentActsForSteps:
      copying.length > 0 ||
      !!plan.artifacts?.length ||
      sources.some(({ volume, source }) => forAgent.has(volume.name) && !source.emptyDir),
    exclusiveClaims: used.flatMap((volume) => (volume.kind === 'claim' && isExclusive(volume) ? volume.claim : [])),
  };
}

function isExclusive({ cluster }: Volume): boolean {
  const modes = cluster && 'claimTemplate' in cluster ? cluster.claimTemplate.spec.accessModes : undefined;
  return Array.isArray(modes) && modes.includes('ReadWriteOnce') && modes.length === 1;
}

async function sourceOf(volume: Volume, objects: Names): Promise<KubernetesFields> {
  const { cluster } = volume;
  if (cluster && 'source' in cluster) return withActualNames(cluster.source, objects);
  if (volume.kind === 'empty') return { emptyDir: {} };
  if (volume.kind === 'claim' && volume.scope === 'run') {
    return { persistentVolumeClaim: { claimName: await objects.runClaim(volume.claim, cluster?.claimTemplate) } };
  }
  const what = volume.kind === 'host' ? `the folder ${volume.path} of this machine` : 'bound to something';
  throw new PlanError('config', `volume "${volume.name}" is ${what}, which a cluster can't mount; bind it to a claim`);
}

interface Named {
  readonly name?: string;
  readonly secretName?: string;
}

interface Source {
  readonly secret?: Named;
  readonly configMap?: Named;
  readonly persistentVolumeClaim?: { readonly claimName: string };
  readonly projected?: { readonly sources?: readonly Source[] };
}

/** Points a volume, or one source of a projected volume, at the copies of supplied objects. */
async function withActualNames(source: Source, objects: Names): Promise<KubernetesFields> {
  const { secret, configMap, persistentVolumeClaim: claim, projected } = source;
  const renamed = async (kind: 'Secret' | 'ConfigMap', ref: Named): Promise<Named> => {
    const field = ref.secretName === undefined ? 'name' : 'secretName';
    return { ...ref, [field]: await objects.nameOf(kind, ref[field] ?? '') };
  };
  const sources = await Promise.all(projected?.sources?.map((each) => withActualNames(each, objects)) ?? []);
  return {
    ...source,
    ...(secret && { secret: await renamed('Secret', secret) }),
    ...(configMap && { configMap: await renamed('ConfigMap', configMap) }),
    ...(claim && { persistentVolumeClaim: { claimName: await objects.existingClaim(claim.claimName) } }),
    ...(projected && { projected: { ...projected, sources } }),
  };
}
