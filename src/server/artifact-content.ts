import { createReadStream, lstatSync, openSync, readdirSync } from 'node:fs';
import { basename } from 'node:path';
import { withStaging } from '../artifacts/repository.ts';
import { describeLocation, PlanError, type ArtifactLocation, type ArtifactStore } from '../pod/index.ts';
import type { ArtifactContent } from './backend.ts';
import { Refusal } from './refusal.ts';

/** What is on a server is fetched to a file in `folder` first, which is gone once it has been read. */
export async function fetchContent(
  artifacts: ArtifactStore,
  location: ArtifactLocation,
  { folder, signal }: { readonly folder: string; readonly signal: AbortSignal },
): Promise<ArtifactContent> {
  let content: ArtifactContent | undefined;
  await withStaging(folder, async (target) => {
    const input = { name: nameOf(location), from: location, archive: { kind: 'none' } } as const;
    content = contentAt((await artifacts.load(input, target, signal)) ? target : undefined, location);
  }).catch((error: unknown) => {
    throw error instanceof PlanError ? new Refusal('unavailable', error.message) : error;
  });
  return content ?? nothingAt(location);
}

export function inside(location: ArtifactLocation, path: readonly string[]): ArtifactLocation {
  if (path.length === 0) return location;
  if (!('key' in location)) throw new Refusal('invalid', 'this artifact is not a folder');
  const rest = path.join('/');
  if (rest.includes('\0') || rest.split('/').includes('..'))
    throw new Refusal('invalid', 'the path leads out of the artifact');
  return { ...location, key: `${location.key.replace(/\/$/, '')}/${rest}` };
}

/** `path` is where the location's content is on this machine, if it has any. */
export function contentAt(path: string | undefined, location: ArtifactLocation): ArtifactContent {
  if (path === undefined) return nothingAt(location);
  const [stats, name] = [lstatSync(path), nameOf(location)];
  if (stats.isFile())
    return { kind: 'file', name, size: stats.size, body: createReadStream('', { fd: openSync(path, 'r') }) };
  if (!stats.isDirectory()) return nothingAt(location);
  const entries = readdirSync(path, { withFileTypes: true }).map(
    (entry) => entry.name + (entry.isDirectory() ? '/' : ''),
  );
  return { kind: 'folder', entries: entries.sort() };
}

function nameOf(location: ArtifactLocation): string {
  return basename('key' in location ? location.key : describeLocation(location));
}

function nothingAt(location: ArtifactLocation): never {
  throw new Refusal('not-found', `there is nothing at ${describeLocation(location)}`);
}
