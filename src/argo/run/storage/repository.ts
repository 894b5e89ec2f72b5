// Where an artifact is kept when its spec gives only a key, or not even that.
import { posix } from 'node:path';
import type { Scope } from '../../../kernel/index.ts';
import { DiagnosticError, spanOf } from '../../../manifests/index.ts';
import type { ArtifactLocation } from '../../../pod/index.ts';
import { resolveString } from '../../references/resolve.ts';
import type { LocationSpec } from '../../schema/artifact.ts';
import type { Activation } from '../context.ts';
import { below, locationOf } from './locations.ts';

/** The template that reads or writes an artifact. */
export type Keeper = Pick<Activation, 'run' | 'template' | 'bindings'>;

const THIS_MACHINE: ArtifactLocation = { kind: 'repository', key: '' };

/** Puts a bare key on the server of the template's `archiveLocation`, or else of the run's repository. */
export function inRepository(location: ArtifactLocation, { run, template, bindings }: Keeper): ArtifactLocation {
  if (location.kind !== 'repository') return location;
  for (const spec of [template.archiveLocation, run.repository?.server]) {
    const server = spec && locationOf(spec, bindings);
    if (spec && server && server.kind !== 'repository') return under(rootOf(server), location.key, spec);
  }
  return location;
}

/** A file under the template's `archiveLocation`, or else in the pod's folder. `own` is a store that gave no key. */
export function defaultLocation(scope: Scope, keeper: Keeper, file: string, own?: ArtifactLocation): ArtifactLocation {
  const { run, template, bindings } = keeper;
  const { archiveLocation } = template;
  const inPodFolder = () => posix.join(podFolder(scope, keeper), file);
  if (own && own.kind !== 'repository' && 'key' in own) return { ...own, key: inPodFolder() };
  const base = archiveLocation && locationOf(archiveLocation, bindings);
  if (archiveLocation && base && !('key' in base && base.key === ''))
    return inRepository(under(base, file, archiveLocation), keeper);
  const spec = base && base.kind !== 'repository' ? archiveLocation : run.repository?.server;
  return spec
    ? under(locationOf(spec, bindings) ?? THIS_MACHINE, inPodFolder(), spec)
    : { kind: 'repository', key: inPodFolder() };
}

/** The repository's `keyFormat`, or upstream's `WORKFLOW/POD` with the run's id added, since names repeat in history. */
function podFolder(scope: Scope, { run, bindings }: Keeper): string {
  const { keyFormat, keyPrefix } = run.repository ?? {};
  // A pod's name ends in a 32-bit hash, which two pods of a large run can share.
  const { key } = scope.record;
  const claim = `pod:${bindings.pod}`;
  if (!scope.shared.has(claim)) scope.share(claim, key);
  const pod = scope.shared.get(claim) === key ? bindings.pod : `${bindings.pod}-${key}`;
  const { name, uid } = run.identity;
  const ofThisRun = `${pod}-${uid.slice(0, 8)}`;
  // A name that isn't generated comes again with each run, and so do its pods' names.
  const { kind, resource } = run.workflow.document;
  const repeats = kind === 'Workflow' && resource.name !== undefined;
  if (keyFormat) return resolveString(keyFormat, { ...bindings, pod: repeats ? ofThisRun : pod });
  return posix.join(keyPrefix ? resolveString(keyPrefix, bindings) : '', `${name}/${ofThisRun}`);
}

/** As in Argo, a key on an HTTP server is the whole path of its URL. */
function rootOf(server: ArtifactLocation): ArtifactLocation {
  if ('key' in server) return { ...server, key: '' };
  if (server.kind !== 'http' || !URL.canParse(server.url)) return server;
  return { ...server, url: Object.assign(new URL(server.url), { pathname: '/' }).href };
}

function under(base: ArtifactLocation, path: string, spec: LocationSpec): ArtifactLocation {
  // A key is taken as it is written, since a store would not tidy it.
  const location = 'key' in base && base.key === '' ? { ...base, key: path } : below(base, path);
  if (location) return location;
  throw new DiagnosticError(
    'invalid-value',
    spanOf(spec),
    'artifacts can be kept only in a store or under a valid URL',
  );
}
