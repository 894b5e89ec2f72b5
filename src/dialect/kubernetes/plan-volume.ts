import type { Text } from '../../manifests/index.ts';
import type { ConfigRef, Projection, VolumeSource } from '../../pod/index.ts';
import { kubernetesFields } from './cluster-fields.ts';
import { podField, type PodFacts, type Resolver } from './pod-context.ts';
import type { VolumeSourceSpec } from './volume-schema.ts';

type Keys = Pick<NonNullable<VolumeSourceSpec['secret']>, 'items' | 'optional'>;

/** A volume that names no source is an `emptyDir`, as in Kubernetes. */
export function planVolumeSource(spec: VolumeSourceSpec, resolve: Resolver, pod: PodFacts): VolumeSource {
  const local = planLocally(spec, resolve, pod);
  if (!pod.onCluster) return local;
  // A Tekton workspace's binding has a `subPath`, which belongs to the mount.
  const source = kubernetesFields({ ...spec, name: undefined, subPath: undefined }, resolve);
  return { ...local, cluster: { source: Object.keys(source).length > 0 ? source : { emptyDir: {} } } };
}

function planLocally(spec: VolumeSourceSpec, resolve: Resolver, pod: PodFacts): VolumeSource {
  const { persistentVolumeClaim: claim, hostPath, secret, configMap, downwardAPI, projected } = spec;
  if (claim) {
    return {
      kind: 'claim',
      claim: `${pod.namespace}.${resolve.string(claim.claimName)}`,
      scope: 'home',
      readOnly: claim.readOnly,
    };
  }
  if (hostPath) {
    const { type } = hostPath;
    const create = type === 'FileOrCreate' ? 'file' : !type || type === 'DirectoryOrCreate' ? 'folder' : undefined;
    return { kind: 'host', path: resolve.string(hostPath.path), create };
  }
  const files = secret ?? configMap ?? downwardAPI ?? projected;
  if (!files) return { kind: 'empty' };

  const keysOf = (kind: ConfigRef['kind'], name: Text, { items, optional }: Keys): Projection => ({
    from: { kind, name: resolve.string(name), optional },
    items: items?.map(({ key, path, mode }) => ({ key: resolve.string(key), path: resolve.string(path), mode })),
  });
  const sources = projected?.sources ?? [
    { secret: secret && { ...secret, name: secret.secretName }, configMap, downwardAPI },
  ];
  return {
    kind: 'projected',
    defaultMode: files.defaultMode,
    sources: sources.flatMap((source) => [
      ...(source.secret ? [keysOf('Secret', source.secret.name, source.secret)] : []),
      ...(source.configMap ? [keysOf('ConfigMap', source.configMap.name, source.configMap)] : []),
      ...(source.downwardAPI?.items ?? []).map(({ path, mode, fieldRef }) => ({
        path: resolve.string(path),
        mode,
        content: fieldRef ? podField(fieldRef.fieldPath, resolve, pod) : '',
      })),
    ]),
  };
}
