// What the controller calls things in the cluster. Objects that outlive an upgrade carry these, so none may change.
import type { KubeObject, OwnerReference } from '../kubernetes/index.ts';

export { NODE_LABEL, RUN_LABEL } from '../runtimes/kubernetes/names.ts';

/** An annotation on a run, from its start until all that follows its end is done. It holds the uid, so no copy has it. */
export const UNSETTLED = 'windlass.dev/unsettled';
/** An annotation on a finished run: when it is to be deleted. */
export const EXPIRES_AT = 'windlass.dev/expires-at';
/** An annotation that asks for a finished run to be retried. It holds the choices, as JSON. */
export const RETRY = 'windlass.dev/retry';
export const ARTIFACT_FINALIZER = 'windlass.dev/artifact-gc';
export const MANAGED_BY = 'windlass.dev/controller';

export function ownerReferenceTo({ apiVersion, kind, metadata: { name, uid } }: KubeObject): OwnerReference {
  return { apiVersion, kind, name, uid, controller: true, blockOwnerDeletion: true };
}
