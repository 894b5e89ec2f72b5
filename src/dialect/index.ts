// What every dialect offers the engine, and what the dialects share: Kubernetes' containers, volumes and config.
export * from './blueprint.ts';
export type * from './contract.ts';
export { formatDuration, formatTime, parseDuration } from './duration.ts';
export { keepsUnresolved, outcomeOfFault } from './faults.ts';
export { warnOfMissingConfig } from './kubernetes/check-config.ts';
export { configSourceFor, readConfig } from './kubernetes/config.ts';
export * from './kubernetes/container-schema.ts';
export { mergeOver } from './kubernetes/merge.ts';
export { planContainer, planMount } from './kubernetes/plan-container.ts';
export { planVolumeSource } from './kubernetes/plan-volume.ts';
export type { PodFacts, Resolver } from './kubernetes/pod-context.ts';
export { isSecret, withoutSecrets } from './kubernetes/secrets.ts';
export { accountPullSecrets } from './kubernetes/service-account.ts';
export * from './kubernetes/volume-schema.ts';
export * from './outline.ts';
export type * from './remote.ts';
export { clusterOnly, refuseUnsupported, unsupported, Unsupported } from './support.ts';
export { discardedWithRun, discardWithRun } from './discard.ts';
