import { formatTime } from '../../dialect/index.ts';
import { resourceOf } from '../../engine/dialects.ts';
import type { JsonObject } from '../../manifests/index.ts';
import type { Backend, OpenRun, RunSummary } from '../backend.ts';
import { objectAt, withMetadata } from '../json.ts';
import { isRunKind, KINDS, type RunKind } from '../kinds.ts';
import { Refusal, unlessGone } from '../refusal.ts';
import { namespaceOf, type Call } from './request.ts';

/** With the labels that it is listed by, and a version. */
async function fromHistory({ summary, history, version }: OpenRun): Promise<JsonObject> {
  const resource = await resourceOf(summary, history);
  const labels = { ...summary.labels, ...objectAt(objectAt(resource, 'metadata'), 'labels') };
  return withMetadata({ ...resource, kind: summary.kind }, { labels, resourceVersion: version });
}

export async function present(backend: Backend, run: RunSummary): Promise<JsonObject> {
  return backend.runs.resourceOf?.(run) ?? fromHistory(await backend.runs.open(run));
}

/** For a run that may have been deleted since it was heard of. */
export function presentIfThere(backend: Backend, run: RunSummary): Promise<JsonObject | undefined> {
  return present(backend, run).catch(unlessGone);
}

/** All that is left of a deleted run. */
export function remainsOf({ kind, name, namespace, uid, labels, createdAt }: RunSummary): JsonObject {
  const metadata = { name, namespace, uid, labels, creationTimestamp: formatTime(createdAt) };
  return { apiVersion: isRunKind(kind) ? KINDS[kind].apiVersion : undefined, kind, metadata, spec: {}, status: {} };
}

/** The run that the route's `:namespace` and `:name` mean. */
export function runNamed(c: Call, kind: RunKind, name = c.req.param('name') ?? ''): Promise<RunSummary> {
  return findRun(c.var.backend, { kind, namespace: namespaceOf(c), name });
}

async function findRun({ runs }: Backend, reference: { kind: RunKind; namespace: string; name: string }) {
  const { kind, namespace, name } = reference;
  if (name !== '@latest') return runs.get(reference);
  const [latest] = (await runs.list({ kinds: [kind], namespace: namespace || undefined }, { limit: 1 })).items;
  if (!latest) throw new Refusal('not-found', `there is no ${kind} in "${namespace}"`);
  return latest;
}
