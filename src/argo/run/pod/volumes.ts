import {
  clusterClaim,
  planVolumeSource,
  requireSupported,
  type PodFacts,
  type VolumeSpec,
} from '../../../dialect/index.ts';
import type { Text } from '../../../manifests/index.ts';
import type { Volume } from '../../../pod/index.ts';
import { unknownVolume } from '../../check/volumes.ts';
import type { Bindings } from '../../references/bindings.ts';
import { resolverFor, resolveString } from '../../references/resolve.ts';
import type { Activation } from '../context.ts';
import type { PodSpec } from './spec.ts';

/** The volumes that the pod's containers mount: the user's folders first, then the template's, then the workflow's. */
export function planVolumes({ run, bindings }: Activation, spec: PodSpec, common: Bindings, pod: PodFacts): Volume[] {
  const { volumes = [], volumeClaimTemplates = [] } = run.workflow.spec;
  const mounts = [...spec.containers, ...spec.initContainers, ...spec.sidecars].flatMap(
    (each) => each.volumeMounts ?? [],
  );
  if (mounts.length === 0) return [];
  const claims = new Map(
    volumeClaimTemplates.flatMap((claim) =>
      claim.metadata?.name ? [[resolveString(claim.metadata.name, common), claim]] : [],
    ),
  );
  const declared = new Map<string, [VolumeSpec, Bindings]>();
  for (const volume of volumes) declared.set(resolveString(volume.name, common), [volume, common]);
  for (const volume of spec.volumes ?? []) declared.set(resolveString(volume.name, bindings), [volume, bindings]);

  const plan = ([name, written]: [string, Text]): Volume => {
    const folder = run.folders.get(name);
    if (folder !== undefined) return { name, kind: 'host', path: folder };
    const [volume, seen] = declared.get(name) ?? [];
    requireSupported(volume);
    if (volume && seen) return { name, ...planVolumeSource(volume, resolverFor(seen), pod) };
    const claim = claims.get(name);
    if (!claim) throw unknownVolume(name, written, [...declared.keys(), ...claims.keys()]);
    const cluster = pod.onCluster
      ? clusterClaim(`${run.identity.name}-${name}`, claim, resolverFor(common))
      : undefined;
    return { name, kind: 'claim', claim: name, scope: 'run', cluster };
  };
  return [...new Map(mounts.map(({ name }) => [resolveString(name, bindings), name]))].map(plan);
}
