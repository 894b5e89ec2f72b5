import { appendFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Runtime } from '../../pod/index.ts';

/** Keeps a run on the images that it began with, whichever engine takes it over and wherever their tags have moved. */
export function withPinnedImages(runtime: Runtime, folder: string, warn: (message: string) => void): Runtime {
  const path = join(folder, `images-on-${runtime.name}`);
  const lines = existsSync(path) ? readFileSync(path, 'utf8').matchAll(/^(\S+) (\S+)\n/gm) : [];
  const inherited = new Map(Array.from(lines, ([, reference, version]) => [reference, version]));
  const noted = new Map(inherited);
  return {
    ...runtime,
    async prepareImage(reference, signal, pull) {
      if (pull?.policy === 'Always') return runtime.prepareImage(reference, signal, pull);
      const pinned = inherited.get(reference);
      const image = await runtime.prepareImage(reference, signal, { ...pull, pinned });
      if (image.version === undefined || image.version === noted.get(reference)) return image;
      if (pinned) warn(`${reference} has changed since the run began, and the earlier image is no longer here`);
      noted.set(reference, image.version);
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      appendFileSync(path, `${reference} ${image.version}\n`);
      return image;
    },
  };
}
