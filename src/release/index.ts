// The manifests that install windlass on a cluster, and the kinds and names in them that the controller relies on.
export { KINDS, storedTypeOf } from './kinds.ts';
