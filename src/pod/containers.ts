import type { ContainerPlan, PodPlan } from './plan.ts';

/** In the order in which they start. */
export function everyContainerOf({ initContainers, sidecars, containers }: PodPlan): ContainerPlan[] {
  return [...initContainers, ...sidecars, ...containers];
}
