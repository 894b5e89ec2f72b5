import { readdirSync } from 'node:fs';
import { join } from 'node:path';

/** Hidden, but where pipelines are kept by custom. */
export const PIPELINE_FOLDERS: ReadonlySet<string> = new Set(['.tekton', '.argo']);

/**
 * The YAML and JSON files under a folder, by name. Links to folders are not followed, so there can be no loop, and
 * pipes are passed over, since nobody may ever write to them.
 */
export function filesUnder(folder: string, { hiddenPipelines = false } = {}): string[] {
  const isVisible = (name: string) =>
    name.startsWith('.') ? hiddenPipelines && PIPELINE_FOLDERS.has(name) : name !== 'node_modules';
  return readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => isVisible(name))
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) return filesUnder(path, { hiddenPipelines });
      return (entry.isFile() || entry.isSymbolicLink()) && /\.(?:ya?ml|json)$/i.test(entry.name) ? [path] : [];
    });
}
