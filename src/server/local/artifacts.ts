import { createReadStream, lstatSync, openSync, readdirSync } from 'node:fs';
import { basename } from 'node:path';
import { repositoryObject, withStaging } from '../../artifacts/repository.ts';
import { artifactsOf } from '../../engine/index.ts';
import type { SecretSources } from '../../engine/launch.ts';
import { describeLocation, PlanError, type ArtifactLocation } from '../../pod/index.ts';
import type { Store, StoredRun } from '../../store/index.ts';
import type { ArtifactContent } from '../backend.ts';
import { Refusal } from '../refusal.ts';

/** What is on a server is fetched to a file first, which is gone once it has been read. */
export async function contentOf(
  store: Store,
  run: StoredRun,
  whole: ArtifactLocation,
  { path, secrets }: { readonly path: readonly string[]; readonly secrets: SecretSources },
): Promise<ArtifactContent> {
  const location = inside(whole, path);
  const name = basename('key' in location ? location.key : describeLocation(location));
  let content: ArtifactContent | undefined;
  if (location.kind === 'repository') {
    const found = repositoryObject(store.artifactsFolder, location).find();
    content = found === undefined ? undefined : contentAt(found, name);
  } else {
    const artifacts = await artifactsOf(store, run, [location], secrets);
    await withStaging(store.artifactsFolder, async (target) => {
      const input = { name, from: location, archive: { kind: 'none' } } as const;
      if (await artifacts.load(input, target, new AbortController().signal)) content = contentAt(target, name);
    }).catch((error: unknown) => {
      throw error instanceof PlanError ? new Refusal('unavailable', error.message) : error;
    });
  }
  if (!content) throw new Refusal('not-found', `there is nothing at ${describeLocation(location)}`);
  return content;
}

function inside(location: ArtifactLocation, path: readonly string[]): ArtifactLocation {
  if (path.length === 0) return location;
  if (!('key' in location)) throw new Refusal('invalid', 'this artifact is not a folder');
  const rest = path.join('/');
  if (rest.includes('\0') || rest.split('/').includes('..'))
    throw new Refusal('invalid', 'the path leads out of the artifact');
  return { ...location, key: `${location.key.replace(/\/$/, '')}/${rest}` };
}

function contentAt(path: string, name: string): ArtifactContent | undefined {
  const stats = lstatSync(path);
  if (stats.isFile())
    return { kind: 'file', name, size: stats.size, body: createReadStream('', { fd: openSync(path, 'r') }) };
  if (!stats.isDirectory()) return undefined;
  const entries = readdirSync(path, { withFileTypes: true }).map(
    (entry) => entry.name + (entry.isDirectory() ? '/' : ''),
  );
  return { kind: 'folder', entries: entries.sort() };
}
