import { dirname } from 'node:path';
import { makeFolder, makeFolders, replaceFile, resolveInside } from '../../system/index.ts';
import { configEntries, configValue } from '../spec/config.ts';
import type { ConfigSource } from '../contract.ts';
import type { Projection, VolumeSource } from '../plan.ts';

interface ProjectedFile {
  readonly path: string;
  readonly content: string | Buffer | undefined;
  readonly mode?: number;
}

/** Writes the files of a secret, configMap, downwardAPI or projected volume. Of two with one path, the later wins. */
export function writeProjectedVolume(
  folder: string,
  { sources, defaultMode = 0o644 }: Extract<VolumeSource, { kind: 'projected' }>,
  config: ConfigSource,
): void {
  makeFolder(folder, 0o755);
  for (const { path, content, mode = defaultMode } of sources.flatMap((source) => filesOf(source, config))) {
    if (content === undefined) continue;
    const file = resolveInside(folder, path);
    makeFolders(dirname(file));
    replaceFile(file, content, mode & 0o777);
  }
}

function filesOf(source: Projection, config: ConfigSource): ProjectedFile[] {
  if (!('from' in source)) return [source];
  if (!source.items?.length)
    return [...configEntries(config, source.from)].map(([path, content]) => ({ path, content }));
  return source.items.map(({ key, path, mode }) => ({ path, mode, content: configValue(config, source.from, key) }));
}
