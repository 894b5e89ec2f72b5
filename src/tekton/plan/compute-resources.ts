import { shareOf, type Resolver } from '../../dialect/index.ts';
import type { BoundContainer } from '../bind/steps.ts';
import type { BoundTask } from '../bind/task.ts';
import type { Sidecar } from '../schema/step.ts';

type Resources = Sidecar['computeResources'];

/**
 * A step's or sidecar's resources, with the run's laid over them. Limits for the whole task replace each step's, as
 * steps run in turn, and its requests are shared out, as a pod asks for the sum. Those for one container replace its
 * own name by name.
 */
export function computeResourcesOf(
  bound: BoundContainer<Sidecar>,
  { call, steps, sidecars }: BoundTask,
  resolve: Resolver,
): Resources {
  const { computeResources: forTask, stepSpecs, sidecarSpecs } = call.settings;
  const own = bound.spec.computeResources;
  const isSidecar = sidecars.includes(bound);
  if (!isSidecar && (forTask?.limits || forTask?.requests)) {
    // Kubernetes would otherwise take each step's limits for its requests.
    const total = forTask.requests ?? (own?.requests ? undefined : forTask.limits);
    const shares = total && [...total].map(([name, all]) => [name, shareOf(name, all, steps.length, resolve)] as const);
    return { ...forTask, requests: shares ? new Map(shares) : own?.requests };
  }
  const given = (isSidecar ? sidecarSpecs : stepSpecs)?.find(({ name }) => name.value === bound.name)?.computeResources;
  if (!given) return own;
  const merged = (field: 'limits' | 'requests') => new Map([...(own?.[field] ?? []), ...(given[field] ?? [])]);
  return { ...given, limits: merged('limits'), requests: merged('requests') };
}
