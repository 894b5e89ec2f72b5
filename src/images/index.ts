// Images as folders on this machine: reading OCI layouts, and unpacking their layers once into a shared cache.
export { buildOnce } from './build-once.ts';
export { unpackOciImage } from './oci-image.ts';
export type { PullProgress, PullSettings } from './registry/settings.ts';
export { lstatIfThere, resolveLinks } from './resolve-links.ts';
export { findTool, requireTool, runTool } from './system-tools.ts';
export { dockerLogins } from './registry/docker-config.ts';
