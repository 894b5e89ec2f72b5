// A small client of the Kubernetes API: logins, requests, discovery and watches. It knows nothing of workflows.
export { clusterAccess, type ClusterAccess } from './access.ts';
export { connect, type KubeClient } from './client.ts';
export { inClusterConfig, type ClusterConfig } from './config.ts';
export { CLAIMS, CONFIG_MAPS, entriesOf, EVENTS, PODS, SECRETS, SERVICE_ACCOUNTS, type ConfigObject } from './core.ts';
export { ApiError, isAlreadyThere, isConflict, isForbidden, isNotFound, UnreachableError } from './errors.ts';
export { inform } from './informer.ts';
export { readKubeconfig } from './kubeconfig.ts';
export type { KubeObject, ObjectMeta, OwnerReference, ResourceType } from './objects.ts';
export type { Resources } from './resources.ts';
export { actAsServiceAccount } from './service-account.ts';
