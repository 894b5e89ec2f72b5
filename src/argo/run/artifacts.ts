import { posix } from 'node:path';
import { Unsupported } from '../../dialect/index.ts';
import { DiagnosticError, instancesIn, type Text } from '../../manifests/index.ts';
import type { Archive, ArtifactLocation, SecretKey } from '../../pod/index.ts';
import type { Artifact } from '../model/journal.ts';
import { isArtifact, type Bindings } from '../references/bindings.ts';
import { absent, unresolved } from '../references/explain.ts';
import { lookUp } from '../references/lookup.ts';
import { evaluate, nameOf, resolveString } from '../references/resolve.ts';
import { soleReference } from '../references/tags.ts';
import type { ArtifactSpec, LocationSpec } from '../schema/artifact.ts';

/** The bucket of a store that names no server is dropped, as upstream drops it for the default repository's. */
export function locationOf(spec: LocationSpec, bindings: Bindings): ArtifactLocation | undefined {
  const [refusal] = instancesIn(spec, Unsupported);
  if (refusal) throw new DiagnosticError('unsupported', refusal.span, refusal.message);
  const string = (text: Text) => resolveString(text, bindings);
  const optional = (text: Text | undefined) => text && string(text);
  const secret = (ref: { name: Text; key: Text } | undefined): SecretKey | undefined =>
    ref && { from: { kind: 'Secret', name: string(ref.name) }, key: string(ref.key) };
  const login = (
    auth: LocationSpec['git' | 'artifactory'] | NonNullable<NonNullable<LocationSpec['http']>['auth']>['basicAuth'],
  ) => ({
    username: secret(auth?.usernameSecret),
    password: secret(auth?.passwordSecret),
  });
  const { raw, http, artifactory, git } = spec;
  if (raw) return { kind: 'raw', data: string(raw.data) };
  if (artifactory) return { kind: 'http', url: string(artifactory.url), ...login(artifactory) };
  if (http) {
    const headers = http.headers?.map(({ name, value }) => ({ name: string(name), value: string(value) }));
    return { kind: 'http', url: string(http.url), headers, ...login(http.auth?.basicAuth) };
  }
  if (git) {
    const { singleBranch, depth, disableSubmodules, insecureIgnoreHostKey, insecureSkipTLS } = git;
    return {
      kind: 'git',
      repo: string(git.repo),
      revision: optional(git.revision),
      branch: optional(git.branch),
      fetch: git.fetch?.map(string),
      sshPrivateKey: secret(git.sshPrivateKeySecret),
      ...login(git),
      singleBranch,
      depth,
      disableSubmodules,
      insecureIgnoreHostKey,
      insecureSkipTLS,
    };
  }
  const store = spec.s3 ?? spec.oss ?? spec.gcs ?? spec.azure;
  if (!store) return undefined;
  const key = 'blob' in store ? store.blob : 'key' in store ? store.key : undefined;
  return { kind: 'repository', key: optional(key) ?? '' };
}

export function archiveOf({ archive }: ArtifactSpec): Archive | undefined {
  if (archive?.none) return { kind: 'none' };
  if (archive?.zip) return { kind: 'zip' };
  return archive?.tar && { kind: 'tar', compressionLevel: archive.tar.compressionLevel };
}

/**
 * The artifact that a spec points to or locates, or undefined if it does neither. Gives null for one that its
 * producer never made, if `optional`.
 */
export function resolveArtifact(
  spec: ArtifactSpec,
  bindings: Bindings,
  optional: boolean,
): Artifact | null | undefined {
  const name = spec.name.value;
  const pointer = spec.from ?? spec.fromExpression;
  const location = pointer ? undefined : locationOf(spec, bindings);
  const source = pointer ? follow(pointer, spec, bindings, optional) : location && { name, location };
  if (!source) return source;
  return {
    name,
    location: descend(source.location, spec.subPath, bindings),
    archive: archiveOf(spec) ?? source.archive,
  };
}

function follow(pointer: Text, spec: ArtifactSpec, bindings: Bindings, optional: boolean): Artifact | null {
  const reference = spec.from && soleReference(spec.from);
  const name = reference ? nameOf(reference, bindings) : spec.from ? undefined : chosenBy(pointer, bindings);
  const value = name === undefined || name === null ? name : lookUp(bindings, name);
  if (isArtifact(value)) return value;
  const isMissing = value === null || (value === undefined && name !== undefined);
  if (isMissing && optional) return null;
  if (name && value === undefined) throw unresolved(name, bindings, pointer.span);
  if (name && value === null) throw absent(name, bindings, pointer.span);
  const message = value === null ? 'the artifact that this chose was never made' : 'this does not name an artifact';
  throw new DiagnosticError('invalid-value', pointer.span, message);
}

/** In an expression, an artifact is a map that holds the name of its variable. */
function chosenBy(code: Text, bindings: Bindings): string | null | undefined {
  const chosen = evaluate(code, bindings, (expression, variables) => expression.data(variables));
  if (chosen === null) return null;
  return typeof chosen === 'object' && 'artifact' in chosen && typeof chosen.artifact === 'string'
    ? chosen.artifact
    : undefined;
}

function descend(location: ArtifactLocation, subPath: Text | undefined, bindings: Bindings): ArtifactLocation {
  const path = subPath && resolveString(subPath, bindings);
  if (!subPath || !path) return location;
  if (location.kind === 'repository') return { ...location, key: posix.join(location.key, path) };
  if (location.kind === 'http' && URL.canParse(location.url)) {
    const url = new URL(location.url);
    url.pathname = posix.join(url.pathname, path.split('/').map(encodeURIComponent).join('/'));
    return { ...location, url: url.href };
  }
  throw new DiagnosticError('invalid-value', subPath.span, `a ${location.kind} artifact has no "subPath"`);
}
