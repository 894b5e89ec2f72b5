import { join } from 'node:path';
import { createArtifactStore } from '../../artifacts/index.ts';
import { configRefsIn, describeLocation, type ArtifactLocation } from '../../pod/index.ts';
import { fetchContent, inside } from '../../server/artifact-content.ts';
import type { ArtifactContent, RunSummary } from '../../server/backend.ts';
import { Refusal } from '../../server/refusal.ts';
import { fencedConnect, readSecrets } from '../runs/world.ts';
import type { Caller } from './caller.ts';
import { readRun } from './find-run.ts';
import { refuse } from './refusals.ts';

const FETCHING_MS = 600_000;

/** As with Argo Server, the caller's own token reads the Secrets that open the bucket. */
export async function artifactOf(
  caller: Caller,
  run: RunSummary,
  whole: ArtifactLocation,
  path: readonly string[],
): Promise<ArtifactContent> {
  await readRun(caller, run);
  const location = inside(whole, path);
  if (location.kind === 'repository' || location.kind === 'git')
    throw new Refusal('unsupported', `a controller can't fetch ${describeLocation(location)}`);
  const signal = AbortSignal.timeout(FETCHING_MS);
  const secrets = configRefsIn(location).map(({ name }) => name);
  const config = await readSecrets(caller.client, run.namespace, [...new Set(secrets)], signal).catch(refuse);
  const repositoryFolder = join(caller.settings.scratchFolder, '_downloads');
  const store = createArtifactStore({ repositoryFolder, config, connect: fencedConnect(caller) });
  return fetchContent(store, location, { folder: repositoryFolder, signal });
}
