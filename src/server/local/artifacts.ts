import { repositoryObject } from '../../artifacts/repository.ts';
import type { SecretSources } from '../../engine/history/secrets.ts';
import { artifactsOf } from '../../engine/index.ts';
import type { ArtifactLocation } from '../../pod/index.ts';
import type { Store, StoredRun } from '../../store/index.ts';
import { errorCode, StrayPathError } from '../../system/index.ts';
import { contentAt, fetchContent, inside } from '../artifact-content.ts';
import type { ArtifactContent } from '../backend.ts';
import { Refusal } from '../refusal.ts';

export async function contentOf(
  store: Store,
  run: StoredRun,
  whole: ArtifactLocation,
  { path, secrets }: { readonly path: readonly string[]; readonly secrets: SecretSources },
): Promise<ArtifactContent> {
  const location = inside(whole, path);
  const folder = store.artifactsFolder;
  if (location.kind === 'repository') return contentAt(pathInRepository(folder, location), location);
  const artifacts = await artifactsOf(store, run, [location], secrets);
  return fetchContent(artifacts, location, { folder, signal: new AbortController().signal });
}

function pathInRepository(...object: Parameters<typeof repositoryObject>): string | undefined {
  try {
    return repositoryObject(...object).find();
  } catch (error) {
    if (error instanceof StrayPathError) throw new Refusal('invalid', 'a link on the path leads out of the artifact');
    if (errorCode(error) === 'ENOTDIR' || errorCode(error) === 'ENAMETOOLONG') return undefined;
    throw error;
  }
}
