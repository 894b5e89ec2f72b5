import { posix } from 'node:path';
import type { ArtifactInput, Mount } from '../../../pod/index.ts';
import { isWithin } from '../../../system/index.ts';
import { resolveString } from '../../references/resolve.ts';
import type { Activation } from '../context.ts';

export const INPUTS_VOLUME = 'windlass.inputs';

/** An artifact whose path is in one of the main container's volumes lands there. Any other gets a mount of its own. */
export function planInputArtifacts({ template, bindings }: Activation, mounted: readonly Mount[]) {
  const artifacts: ArtifactInput[] = [];
  const mounts: Mount[] = [];
  for (const input of template.inputs?.artifacts ?? []) {
    const { path: written, mode, recurseMode } = input;
    const name = input.name.value;
    const artifact = bindings.inputs?.artifacts.get(name);
    if (!artifact || !written) continue;
    const path = posix.resolve('/', resolveString(written, bindings));
    const [host] = mounted
      .map((mount) => ({ ...mount, path: posix.resolve('/', mount.path) }))
      .filter((mount) => isWithin(mount.path, path))
      .sort((a, b) => b.path.length - a.path.length);
    const to = host
      ? { volume: host.volume, path: posix.join(host.subPath ?? '', posix.relative(host.path, path)) }
      : { volume: INPUTS_VOLUME, path: name };
    if (!host) mounts.push({ volume: INPUTS_VOLUME, path, subPath: name });
    const { location: from, archive, optional } = artifact;
    artifacts.push({ name, from, to, archive, optional, mode, recurseMode });
  }
  return { artifacts, mounts };
}
