// Images as folders on this machine: reading OCI layouts and registries, and unpacking layers once into a shared cache.
//
// Start at `pulled-image.ts`, which fetches through `registry/`, or `oci-image.ts`. Both end in `unpacked.ts`.
export { buildOnce } from './build-once.ts';
export { imageConfigOf } from './image-config.ts';
export type { Descriptor } from './manifest.ts';
export { unpackOciImage } from './oci-image.ts';
export { listCachedImages, pruneImages } from './prune.ts';
export { pullImage } from './pulled-image.ts';
export { dockerLogins } from './registry/docker-config.ts';
export { RegistryError } from './registry/errors.ts';
export { Repository } from './registry/repository.ts';
export { isRegistryHost, parseMirror, type PullProgress, type PullSettings } from './registry/settings.ts';
