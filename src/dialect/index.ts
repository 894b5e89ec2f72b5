// The `Dialect` contract, and what the dialects share. `kubernetes` reads and plans containers, volumes and config;
// `blueprint`, `outline` and `explain` are the words in which any dialect describes a definition or a run to the rest.
// `explain` isn't exported here, so that a run never loads it.
export * from './blueprint.ts';
export type * from './contract.ts';
export { discardedWithRun, discardWithRun } from './discard.ts';
export * from './faults.ts';
export type { RunIdentity } from './identity.ts';
export { warnOfMissingConfig } from './kubernetes/check-config.ts';
export { clusterClaim, clusterPod, kubernetesFields } from './kubernetes/cluster-fields.ts';
export { configSourceFor, readConfig } from './kubernetes/config.ts';
export * from './kubernetes/container-schema.ts';
export { MERGE_KEYS, mergeOver } from './kubernetes/merge.ts';
export { planContainer, planHostAliases, planMount } from './kubernetes/plan-container.ts';
export { planVolumeSource } from './kubernetes/plan-volume.ts';
export type { PodFacts, Resolver } from './kubernetes/pod-context.ts';
export { shareOf } from './kubernetes/compute-resources.ts';
export { isSecret, withoutSecrets } from './kubernetes/secrets.ts';
export { accountPullSecrets } from './kubernetes/service-account.ts';
export * from './kubernetes/volume-schema.ts';
export * from './lists.ts';
export * from './outline.ts';
export { perObject } from './per-object.ts';
export type * from './remote.ts';
export {
  clusterOnly,
  controllerOnly,
  inert,
  refuseUnsupported,
  requireSupported,
  unsupported,
  Unsupported,
} from './support.ts';
export * from './time.ts';
