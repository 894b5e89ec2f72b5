import type { KubeObject } from '../../kubernetes/index.ts';
import { Report, toJson, type JsonObject } from '../../manifests/index.ts';
import type { Manifest, ResubmitOptions, RunSummary, Submitted } from '../../server/backend.ts';
import { objectAt, textAt, withMetadata } from '../../server/json.ts';
import { isRunKind, KINDS, type DefinitionKind, type RunKind } from '../../server/kinds.ts';
import { manifestOf, readManifest } from '../../server/manifest.ts';
import { argumentsWith } from '../../server/parameters.ts';
import { Refusal, refuseErrors } from '../../server/refusal.ts';
import { metadataToResubmit } from '../../server/run-from.ts';
import { INSTANCE_LABEL } from '../kinds/argo.ts';
import type { RunObject } from '../kinds/kind.ts';
import { MANAGED_BY } from '../names.ts';
import type { Caller } from './caller.ts';
import { readRun, until } from './find-run.ts';
import { lint } from './lint.ts';
import { refuse } from './refusals.ts';
import { CONTROLLED, summarize } from './summaries.ts';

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
  const { apiVersion, kind, spec = {} } = object;
  const { generateName, labels, annotations } = object.metadata;
  const again = {
    apiVersion,
    kind,
    metadata: metadataToResubmit(run, { generateName, labels, annotations }),
    spec: { ...spec, ...argumentsWith(kind, spec, params), shutdown: undefined, status: undefined },
  };
  return (await submit(caller, run.namespace, manifestOf(again))).run;
}

/** Marks a run as this controller's, as Argo Server does. */
export function forInstance(resource: JsonObject, instanceId: string | undefined): JsonObject {
  if (instanceId === undefined) return resource;
  if (textAt(resource, 'kind').endsWith('Run'))
    return { ...resource, spec: { managedBy: `${MANAGED_BY}-${instanceId}`, ...objectAt(resource, 'spec') } };
  const labels = objectAt(objectAt(resource, 'metadata'), 'labels');
  return withMetadata(resource, { labels: { [INSTANCE_LABEL]: instanceId, ...labels } });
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
