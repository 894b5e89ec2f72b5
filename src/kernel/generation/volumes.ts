import { everyContainerOf, type PodPlan } from '../../pod/index.ts';
import type { History, NodeRecord } from '../history.ts';
import type { RetryPlan } from './contract.ts';

/** A volume that outlives its pod, and that the pod can write. */
export interface SharedVolume {
  /** The claim's name, or the folder. */
  readonly name: string;
  /** Where the pod has it. */
  readonly path: string;
  readonly endsWithRun: boolean;
}

export function sharedVolumesOf(plan: PodPlan): SharedVolume[] {
  const mounts = everyContainerOf(plan).flatMap((each) => each.mounts);
  return plan.volumes.flatMap((volume): SharedVolume[] => {
    const path = mounts.find((mount) => mount.volume === volume.name && !mount.readOnly)?.path;
    if (path === undefined) return [];
    if (volume.kind === 'host') return [{ name: volume.path, path, endsWithRun: false }];
    if (volume.kind !== 'claim' || volume.readOnly) return [];
    return [{ name: volume.claim, path, endsWithRun: volume.scope === 'run' }];
  });
}

/** For each volume, the earliest of `again` that had it before some other pod did. */
export function findOverwritten(
  history: History,
  volumes: ReadonlyMap<string, readonly SharedVolume[]>,
  again: readonly NodeRecord[],
): RetryPlan['overwritten'] {
  const ran = ({ pod, containers }: NodeRecord) =>
    containers !== undefined || pod?.containers.some(({ startedAt }) => startedAt !== undefined);
  const lastWriters = new Map<string, NodeRecord>();
  for (const [key, mounted] of volumes) {
    const node = history.node(key);
    for (const { name } of ran(node) ? mounted : []) {
      if (node.startedAt >= (lastWriters.get(name)?.startedAt ?? 0)) lastWriters.set(name, node);
    }
  }
  const found = new Map<string, RetryPlan['overwritten'][number]>();
  for (const node of again.filter(ran).sort((a, b) => a.startedAt - b.startedAt)) {
    for (const { name, path } of volumes.get(node.key) ?? []) {
      const writer = lastWriters.get(name);
      const isLater = writer && writer !== node && writer.startedAt >= (node.finishedAt ?? Infinity);
      if (isLater && !found.has(name)) found.set(name, { path, node, writer });
    }
  }
  return [...found.values()];
}
