import { DiagnosticError, type Text } from '../../../manifests/index.ts';
import type { Archive, ArtifactLocation } from '../../../pod/index.ts';
import type { Artifact } from '../../model/journal.ts';
import { isArtifact, type Bindings } from '../../references/bindings.ts';
import { lookUp } from '../../references/lookup.ts';
import { evaluate, nameOf, resolveString } from '../../references/resolve.ts';
import { soleReference } from '../../references/tags.ts';
import { absent, unresolved } from '../../references/unresolved.ts';
import type { ArtifactSpec } from '../../schema/artifact.ts';
import { below, locationOf } from './locations.ts';
import { inRepository, type Keeper } from './repository.ts';

export function archiveOf({ archive }: ArtifactSpec): Archive | undefined {
  if (archive?.none) return { kind: 'none' };
  if (archive?.zip) return { kind: 'zip' };
  return archive?.tar && { kind: 'tar', compressionLevel: archive.tar.compressionLevel };
}

/**
 * The artifact that a spec points to or locates, or undefined if it does neither. Gives null for one that its
 * producer never made, if `optional`. A bare key is looked for in the repository of `keeper`.
 */
export function resolveArtifact(
  spec: ArtifactSpec,
  bindings: Bindings,
  optional: boolean,
  keeper: Keeper,
): Artifact | null | undefined {
  const name = spec.name.value;
  const pointer = spec.from ?? spec.fromExpression;
  const location = pointer ? undefined : locationOf(spec, bindings);
  const source = pointer
    ? follow(pointer, spec, bindings, optional)
    : location && { name, location: inRepository(location, keeper) };
  if (!source) return source;
  // Only a pod's output has a path, and it is packed unless it says otherwise.
  const isPacked = 'path' in source && source.path !== undefined && source.archive?.kind !== 'none';
  if (isPacked && !optional && spec.subPath && resolveString(spec.subPath, bindings)) {
    const message = `"${source.name}" is kept as one archive, so it has no "subPath"`;
    throw new DiagnosticError('invalid-value', spec.subPath.span, message, 'give the output "archive: {none: {}}"');
  }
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
  const deeper = below(location, path);
  if (deeper) return deeper;
  throw new DiagnosticError('invalid-value', subPath.span, `a ${location.kind} artifact has no "subPath"`);
}
