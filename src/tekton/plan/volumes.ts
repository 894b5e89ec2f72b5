import { posix } from 'node:path';
import { namesOf, planVolumeSource, type PodFacts } from '../../dialect/index.ts';
import type { Mount, Volume, VolumePath } from '../../pod/index.ts';
import type { Setup } from '../bind/call.ts';
import type { BoundContainer } from '../bind/steps.ts';
import type { BoundTask } from '../bind/task.ts';
import { TEKTON_ROOT, WORKSPACE_ROOT } from '../layout.ts';
import type { Sidecar } from '../schema/step.ts';
import { resolverFor } from '../variables/resolver.ts';

// Tekton has a volume for each folder under /tekton. One for all of them saves every step several mounts.
const TEKTON_VOLUME = 'tekton-internal';
const WORKSPACE_VOLUME = 'tekton-internal-workspace';

export const SIDECAR_MOUNTS: readonly Mount[] = [{ volume: TEKTON_VOLUME, path: TEKTON_ROOT }];
/** Only steps share /workspace. A sidecar's image may keep its program there. */
export const STEP_MOUNTS: readonly Mount[] = [...SIDECAR_MOUNTS, { volume: WORKSPACE_VOLUME, path: WORKSPACE_ROOT }];

/** Where a path under /tekton or /workspace is kept. */
export function stored(path: string): VolumePath {
  const inTekton = path.startsWith(`${TEKTON_ROOT}/`);
  return {
    volume: inTekton ? TEKTON_VOLUME : WORKSPACE_VOLUME,
    path: path.slice((inTekton ? TEKTON_ROOT : WORKSPACE_ROOT).length + 1),
  };
}

/** Mounts a folder under /tekton by itself. */
export function internalMount(path: string, readOnly: boolean): Mount {
  return { volume: TEKTON_VOLUME, path, subPath: stored(path).path, readOnly };
}

export function planVolumes({ call, bindings, workspaces }: BoundTask, pod: PodFacts, setup: Setup): Volume[] {
  const resolve = resolverFor(() => bindings);
  const bound = [...workspaces.values()].flatMap(({ volume, storage }) => (storage ? { volume, storage } : []));
  const declared = [...(call.definition.spec.volumes ?? []), ...(call.settings.podTemplate?.volumes ?? [])];
  return [
    { name: TEKTON_VOLUME, kind: 'empty' },
    { name: WORKSPACE_VOLUME, kind: 'empty' },
    ...bound.map(({ volume, storage }) => ({ name: volume, ...storage.source(pod) })),
    ...declared.map((volume): Volume => {
      const name = resolve.string(volume.name);
      const folder = setup.run?.options.workspaces.get(volume.name.value);
      if (folder !== undefined) return { name, kind: 'host', path: folder };
      // `$(workspaces.NAME.claim)` may name a claim that exists only for this run.
      const claim = volume.persistentVolumeClaim && resolve.string(volume.persistentVolumeClaim.claimName);
      const shared = claim ? bound.find(({ storage }) => storage.claim === claim)?.storage.source(pod) : undefined;
      if (shared?.kind === 'claim' && shared.scope === 'run')
        return { name, ...shared, readOnly: volume.persistentVolumeClaim?.readOnly };
      return { name, ...planVolumeSource(volume, resolve, pod) };
    }),
  ];
}

/** The workspaces that some step or sidecar claims for itself, which the others don't see. */
export function isolatedWorkspaces({ steps, sidecars }: BoundTask): Set<string> {
  return new Set([...steps, ...sidecars].flatMap(({ spec }) => spec.workspaces ?? []).map(({ name }) => name.value));
}

export function workspaceMounts(
  task: BoundTask,
  container: BoundContainer<Sidecar>,
  isolated: ReadonlySet<string>,
): Mount[] {
  const claimed = namesOf(container.spec.workspaces);
  const seen = container.bindingsOf().task?.workspaces;
  return [...task.workspaces].flatMap(([name, { volume, storage, readOnly }]) => {
    const path = seen?.get(name)?.path;
    if (!storage || path === undefined || (isolated.has(name) && !claimed.includes(name))) return [];
    return { volume, path, subPath: storage.subPath, readOnly };
  });
}

/** Of mounts at the same path, the last is kept. */
export function lastAtEachPath(mounts: readonly Mount[]): Mount[] {
  return [...new Map(mounts.map((mount) => [posix.resolve('/', mount.path), mount])).values()];
}
