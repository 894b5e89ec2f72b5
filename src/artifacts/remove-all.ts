import { describeLocation, type ArtifactLocation, type ArtifactStore } from '../pod/index.ts';
import { errorMessage } from '../system/index.ts';
import { factsOf } from './transfer/failures.ts';

/** A server that stays down through one artifact's retries is not waited for again. */
export async function removeAll(
  locations: readonly ArtifactLocation[],
  remove: ArtifactStore['remove'],
  signal: AbortSignal,
): Promise<ReadonlyMap<ArtifactLocation, string>> {
  const left = new Map<ArtifactLocation, string>();
  const down = new Map<string, string>();
  for (const location of locations) {
    const server = 'endpoint' in location ? location.endpoint : location.kind;
    const outage = down.get(server);
    if (outage !== undefined) {
      left.set(location, `${describeLocation(location)} can't be deleted: ${outage}`);
      continue;
    }
    await remove(location, signal).catch((error: unknown) => {
      left.set(location, errorMessage(error));
      if (error instanceof Error && factsOf(error.cause).transient) down.set(server, errorMessage(error.cause));
    });
  }
  return left;
}
