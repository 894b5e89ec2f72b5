// Checks what a caller sends against the objects that they may read. Nothing remote is fetched.
import { isForbidden, type KubeClient, type KubeObject, type ResourceType } from '../../kubernetes/index.ts';
import { Report, toJson, type Diagnostic, type Resource } from '../../manifests/index.ts';
import type { Manifest } from '../../server/backend.ts';
import { forCallers } from '../../server/diagnostics.ts';
import { isRunKind } from '../../server/kinds.ts';
import { readManifest } from '../../server/manifest.ts';
import { checkOnCluster } from '../input/check.ts';
import { isAboutMissing } from '../input/faults.ts';
import { Lookups } from '../input/lookups.ts';
import type { Caller } from './caller.ts';
import { refuse } from './refusals.ts';

const LOOKUP_MS = 30_000;

/** With `starts`, also reports what would keep a run from starting. */
export async function lint(caller: Caller, namespace: string, manifest: Manifest, { starts = false } = {}) {
  if (namespace !== '') caller.requireServed(namespace);
  const reading = new Report();
  const resources = readManifest(manifest, reading);
  const given = resources.map((resource) => {
    const { kind, name, node } = resource;
    return [`${kind.value}/${kind.value.startsWith('Cluster') ? '' : namespace}/${name?.value}`, toJson(node)] as const;
  });
  const denied: ResourceType[] = [];
  const client = overlooking(caller.client, denied);
  const { systemNamespace, gitImage } = caller.settings;
  const lookups = new Lookups({ namespace, systemNamespace, controller: client, account: client }, given);
  const signal = AbortSignal.timeout(LOOKUP_MS);

  const check = async (resource: Resource): Promise<Diagnostic[]> => {
    const { catalog, report } = await checkOnCluster(lookups.forDialect(resource), resource);
    const hasDefinitions = denied.every(({ apiVersion }) => apiVersion === 'v1');
    if (starts && hasDefinitions && report.errorCount === 0 && isRunKind(resource.kind.value))
      catalog?.prepare(resource, { params: new Map(), workspaces: new Map(), resources: new Map(), gitImage });
    if (lookups.wanted.size === 0) return report.diagnostics;
    await lookups.fetchWanted(new Report(), signal).catch(refuse);
    return check(resource);
  };
  const copies = new Set(resources.map(({ kind, name }) => `${kind.value}/${name?.value}`));
  const found = [...reading.diagnostics];
  for (const resource of resources) {
    // What is merely doubtful in a stored object was told when that was stored.
    const concerns = ({ span, severity }: Diagnostic) =>
      span.source === resource.node.source || (severity === 'error' && !copies.has(span.source.name));
    found.push(...(await check(resource)).filter(concerns));
  }
  return found.map((diagnostic) => forCluster(diagnostic, denied.length > 0));
}

/** The controller may find what the caller can't see, and fetches what is remote. */
function forCluster(diagnostic: Diagnostic, wasDenied: boolean): Diagnostic {
  const { code, severity } = diagnostic;
  const isDoubtful = code === 'unfetched-definition' || (wasDenied && isAboutMissing(diagnostic));
  return {
    ...forCallers(diagnostic, wasDenied ? 'is not there, or not yours to read' : undefined),
    severity: isDoubtful && severity === 'error' ? 'warning' : severity,
  };
}

/** A client to which what it may not read is not there. */
function overlooking(client: KubeClient, denied: ResourceType[]): KubeClient {
  return {
    ...client,
    resources<T extends KubeObject>(type: ResourceType, namespace?: string) {
      const resources = client.resources<T>(type, namespace || undefined);
      const find: typeof resources.find = (name, options) =>
        resources.find(name, options).catch((error: unknown) => {
          if (!isForbidden(error)) throw error;
          return void denied.push(type);
        });
      return { ...resources, find };
    },
  };
}
