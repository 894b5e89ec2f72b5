import type { KubeObject } from '../../kubernetes/index.ts';
import { Report, toJson, type Json, type JsonObject } from '../../manifests/index.ts';
import type { Manifest, ResubmitOptions, RunSummary, Submitted } from '../../server/backend.ts';
import { objectAt, objectsAt, textAt, withMetadata } from '../../server/json.ts';
import { isRunKind, KINDS, type DefinitionKind, type RunKind } from '../../server/kinds.ts';
import { manifestOf, readManifest } from '../../server/manifest.ts';
import { Refusal, refuseErrors } from '../../server/refusal.ts';
import type { RunObject } from '../kinds/kind.ts';
import { MANAGED_BY } from '../names.ts';
import type { Caller } from './caller.ts';
import { lint } from './lint.ts';
import { readRun, until } from './lookup.ts';
import { refuse } from './refusals.ts';
import { CONTROLLED, summarize } from './summaries.ts';

const ARGO = 'workflows.argoproj.io';
/** What the controller has said of one run, and is not true of the next. */
const OF_ONE_RUN = /^(?:windlass\.dev\/|kubectl\.kubernetes\.io\/|workflows\.argoproj\.io\/(?:phase|completed)$)/;

export async function submit(
  caller: Caller,
  namespace: string,
  manifest: Manifest,
  dryRun = false,
): Promise<Submitted> {
  const warnings = await lint(caller, namespace, manifest, { starts: true });
  refuseErrors(warnings);
  const [resource, other] = readManifest(manifest, new Report());
  const kind = resource?.kind.value ?? '';
  if (!resource || other || !isRunKind(kind))
    throw new Refusal('invalid', 'send one Workflow, PipelineRun or TaskRun alone; save its definitions first');
  const run = forInstance({ ...toJson(resource.node), status: undefined }, caller.settings.instanceId);
  const object = await createAs(caller, kind, namespace, run, dryRun);
  if (dryRun) return { run: summarize(object), warnings };
  const made = caller.directory.note(object);
  const isTakenUp = (now: RunObject) => {
    const { hasBegun, isPending = false } = CONTROLLED[kind].standingOf(now);
    return hasBegun || isPending || !CONTROLLED[kind].isOurs(now, caller.settings.instanceId);
  };
  // Hera gives up on a run that has no phase at its first look.
  await until(caller, made, isTakenUp).catch((error: unknown) => {
    if (!(error instanceof Refusal)) throw error;
  });
  return { run: made, warnings };
}

export async function resubmit(caller: Caller, run: RunSummary, { params }: ResubmitOptions = {}): Promise<RunSummary> {
  const object = await readRun(caller, run);
  const { apiVersion, kind, metadata } = object;
  const kept = (entries: Readonly<Record<string, string>> = {}) =>
    Object.fromEntries(Object.entries(entries).filter(([key]) => !OF_ONE_RUN.test(key)));
  const origin = kind === 'Workflow' && { [`${ARGO}/resubmitted-from-workflow`]: run.name };
  const again = {
    apiVersion,
    kind,
    metadata: {
      generateName: metadata.generateName ?? `${run.name}-`,
      labels: { ...kept(metadata.labels), ...origin },
      annotations: kept(metadata.annotations),
    },
    spec: { ...object.spec, ...argumentsWith(object, params), shutdown: undefined, status: undefined },
  };
  return (await submit(caller, run.namespace, manifestOf(again))).run;
}

/** The fields of a run's spec that change when it is given these values. */
export function argumentsWith({ kind, spec = {} }: RunObject, params: ReadonlyMap<string, string> = new Map()) {
  if (params.size === 0) return {};
  const merged = (list: readonly JsonObject[]) => {
    const byName = new Map(list.map((entry) => [textAt(entry, 'name'), entry]));
    for (const [name, text] of params) byName.set(name, { name, value: likeOld(byName.get(name)?.value, text) });
    return [...byName.values()];
  };
  if (kind !== 'Workflow') return { params: merged(objectsAt(spec, 'params')) };
  const given = objectAt(spec, 'arguments');
  return { arguments: { ...given, parameters: merged(objectsAt(given, 'parameters')) } };
}

/** Tekton's arrays and objects come as JSON. Text that isn't stays text, for the check to point at. */
function likeOld(old: Json | undefined, text: string): Json {
  try {
    return old && typeof old === 'object' ? (JSON.parse(text) as Json) : text;
  } catch {
    return text;
  }
}

/** Marks a run as this controller's, as Argo Server does. */
export function forInstance(resource: JsonObject, instanceId: string | undefined): JsonObject {
  if (instanceId === undefined) return resource;
  if (textAt(resource, 'kind').endsWith('Run'))
    return { ...resource, spec: { managedBy: `${MANAGED_BY}-${instanceId}`, ...objectAt(resource, 'spec') } };
  const labels = objectAt(objectAt(resource, 'metadata'), 'labels');
  return withMetadata(resource, { labels: { [`${ARGO}/controller-instanceid`]: instanceId, ...labels } });
}

/** In the version of the API that it is written in, which the cluster converts. */
export function createAs(
  caller: Caller,
  kind: RunKind | DefinitionKind,
  namespace: string,
  resource: JsonObject,
  dryRun = false,
): Promise<KubeObject> {
  const fresh = withMetadata(resource, { resourceVersion: undefined, uid: undefined });
  return caller
    .objects(kind, namespace, textAt(resource, 'apiVersion') || KINDS[kind].apiVersion)
    .create(fresh, { query: { dryRun: dryRun ? 'All' : undefined } })
    .catch(refuse);
}
