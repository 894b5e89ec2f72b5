import type { ContainerPlan, PodPlan } from './plan.ts';
import type { ContainerResult } from './result.ts';

/** In the order in which they start. */
export function everyContainerOf({ initContainers, sidecars, containers }: PodPlan): ContainerPlan[] {
  return [...initContainers, ...sidecars, ...containers];
}

/** A result for each of them, in the same order. `resultOf` is given the one that says that it never started. */
export function containerResults(
  { initContainers, sidecars, containers }: PodPlan,
  resultOf: (skipped: ContainerResult) => ContainerResult,
): ContainerResult[] {
  const inRole = (role: ContainerResult['role'], plans: readonly ContainerPlan[]) =>
    plans.map(({ name, label }) => resultOf({ name, label, role, state: 'skipped' }));
  return [...inRole('init', initContainers), ...inRole('sidecar', sidecars), ...inRole('main', containers)];
}
