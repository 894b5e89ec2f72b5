import { createArtifactStore } from '../../artifacts/index.ts';
import { configSourceFor } from '../../dialect/index.ts';
import { connectDirectly } from '../../http/index.ts';
import { placeOf, Report } from '../../manifests/index.ts';
import { type ArtifactLocation, type ArtifactStore, type ConfigSource } from '../../pod/index.ts';
import type { Store, StoredRun } from '../../store/index.ts';
import { UsageError } from '../errors.ts';
import { restoreRun } from './launch.ts';
import { lostSecret, NO_SECRETS, type SecretSources } from './secrets.ts';

/** Reaches some artifacts of a run from outside it. If any is on a server, the Secrets are read again, as for a resume. */
export async function artifactsOf(
  store: Store,
  run: StoredRun,
  locations: readonly ArtifactLocation[],
  supplied = NO_SECRETS,
): Promise<ArtifactStore> {
  const isLocal = locations.every(({ kind }) => kind === 'repository');
  const config = isLocal ? () => undefined : await secretsOf(store, run, supplied);
  return createArtifactStore({ repositoryFolder: store.artifactsFolder, config, connect: connectDirectly });
}

async function secretsOf(store: Store, run: StoredRun, supplied: SecretSources): Promise<ConfigSource> {
  const report = new Report();
  const restored = await restoreRun(store.runs.inputOf(run), supplied, report);
  // A Secret that is gone matters only if an artifact needs it.
  const given = new Set([...supplied.files, ...supplied.envFiles.values()]);
  const fault = report.diagnostics.find(({ severity, span }) => severity === 'error' && given.has(span.source.name));
  if (fault) throw new UsageError(`${placeOf(fault.span)}: ${fault.message}`);
  const found = restored && configSourceFor(restored.resource, restored.project.library, report);
  return (ref) => {
    const entries = found?.(ref);
    if (entries) return entries;
    const { message, hint } = lostSecret(ref.name);
    throw new Error(`${message}; ${hint}`);
  };
}
