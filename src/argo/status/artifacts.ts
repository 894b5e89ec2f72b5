import type { JsonObject } from '../../manifests/index.ts';
import type { ArtifactLocation } from '../../pod/index.ts';
import { addressOf, type Artifact, type Garbage } from '../model/journal.ts';

export function artifactOf(artifact: Artifact, deleted: ReadonlySet<string>): JsonObject {
  const { name, path, globalName, archive, location } = artifact;
  const common = { name, path, globalName, archive: archive && { [archive.kind]: {} } };
  return { ...common, ...storeOf(location), deleted: deleted.has(addressOf(location)) || undefined };
}

/** Where the artifact is, without how to log in there. */
function storeOf(location: ArtifactLocation): JsonObject {
  switch (location.kind) {
    case 'repository':
      return { s3: { key: location.key } };
    case 's3':
    case 'oss':
      return { [location.kind]: { endpoint: location.endpoint, bucket: location.bucket, key: location.key } };
    case 'gcs':
      return { gcs: { bucket: location.bucket, key: location.key } };
    case 'azure':
      return { azure: { endpoint: location.endpoint, container: location.bucket, blob: location.key } };
    case 'raw':
      return { raw: { data: location.data } };
    case 'http':
      return { [location.isArtifactory ? 'artifactory' : 'http']: { url: location.url } };
    case 'git':
      return { git: { repo: location.repo, revision: location.revision } };
  }
}

export function garbageConditions(garbage: Garbage | undefined): JsonObject[] {
  const [first, ...others] = garbage?.failures ?? [];
  if (first === undefined) return [];
  const message = others.length > 0 ? `${first} (and ${others.length} more)` : first;
  return [{ type: 'ArtifactGCError', status: 'True', message }];
}
