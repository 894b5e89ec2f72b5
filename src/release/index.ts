// The manifests that install windlass on a cluster, and the names in them that the controller relies on.
export { definitionNameOf, KINDS, needsConversion, storedTypeOf } from './kinds.ts';
export { releaseFiles } from './manifest.ts';
export { CERTIFICATE_SECRET, installationName, WEBHOOK_PATHS, WEBHOOK_SERVICE } from './names.ts';
