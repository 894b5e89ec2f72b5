import { isLabelValue, type JsonObject } from '../manifests/index.ts';
import { workflowOf, type CronWorkflow } from '../schedule/index.ts';
import type { Definition, RunSummary } from './backend.ts';
import { objectAt, objectsAt, textAt, withMetadata } from './json.ts';
import { KINDS } from './kinds.ts';
import { argumentsWith } from './parameters.ts';
import { Refusal } from './refusal.ts';

export interface RunChoices {
  /** Tekton's arrays and objects are JSON. */
  readonly params?: ReadonlyMap<string, string>;
  readonly entrypoint?: string;
  readonly name?: string;
  readonly generateName?: string;
  readonly labels?: Readonly<Record<string, string>>;
  readonly annotations?: Readonly<Record<string, string>>;
}

const CLAIM = { spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } } };
/** What a controller or kubectl has said of one run, and is not true of the next. */
const OF_ONE_RUN =
  /^(?:windlass\.dev\/(?!unresolved$)|kubectl\.kubernetes\.io\/|workflows\.argoproj\.io\/(?:phase|completed)$)/;

/** The run that starts a definition. Each workspace that Tekton requires gets a volume of the run's own. */
export function runFrom(
  definition: Pick<Definition, 'kind' | 'name' | 'resource'>,
  choices: RunChoices = {},
): JsonObject {
  const run = plainRunOf(definition, choices);
  const metadata = objectAt(run, 'metadata');
  return withMetadata(run, {
    name: choices.name || undefined,
    generateName: choices.generateName || `${definition.name}-`,
    labels: { ...objectAt(metadata, 'labels'), ...choices.labels },
    annotations: { ...objectAt(metadata, 'annotations'), ...choices.annotations },
  });
}

function plainRunOf({ kind, name, resource }: Parameters<typeof runFrom>[0], choices: RunChoices): JsonObject {
  const workflow = { apiVersion: KINDS.Workflow.apiVersion, kind: 'Workflow' };
  switch (kind) {
    case 'WorkflowTemplate':
    case 'ClusterWorkflowTemplate': {
      const isShared = kind === 'ClusterWorkflowTemplate';
      const labels = originLabel(`${isShared ? 'cluster-' : ''}workflow-template`, name);
      const spec = { workflowTemplateRef: { name, clusterScope: isShared || undefined } };
      return { ...workflow, metadata: { labels }, spec: workflowSpec(spec, choices) };
    }
    case 'CronWorkflow': {
      const due = workflowOf(resource as unknown as CronWorkflow, Date.now(), { byHand: true });
      return { ...due, spec: workflowSpec(objectAt(due, 'spec'), choices) };
    }
    case 'Pipeline':
    case 'Task':
      if (choices.entrypoint) throw new Refusal('invalid', 'only an Argo workflow has an entrypoint');
      return {
        apiVersion: KINDS[kind].apiVersion,
        kind: `${kind}Run`,
        metadata: {},
        spec: { [`${kind.toLowerCase()}Ref`]: { name }, ...tektonArguments(kind, objectAt(resource, 'spec'), choices) },
      };
    case 'StepAction':
    case 'WorkflowEventBinding':
      throw new Refusal('invalid', `a ${kind} can't be started`);
  }
}

function workflowSpec(spec: JsonObject, { entrypoint, params }: RunChoices): JsonObject {
  return { ...spec, ...(entrypoint && { entrypoint }), ...argumentsWith('Workflow', spec, params) };
}

function tektonArguments(kind: string, spec: JsonObject, { params }: RunChoices): JsonObject {
  const required = objectsAt(spec, 'workspaces').filter(({ optional }) => optional !== true);
  return {
    params: [],
    ...argumentsWith(`${kind}Run`, {}, params, objectsAt(spec, 'params')),
    workspaces: required.map(({ name }) => ({ name, volumeClaimTemplate: CLAIM })),
  };
}

/** The metadata of a new run that is like this one. `written` is the old one's. */
export function metadataToResubmit(
  { kind, name, namespace }: Pick<RunSummary, 'kind' | 'name' | 'namespace'>,
  written: JsonObject,
): JsonObject {
  const kept = (field: string) =>
    Object.fromEntries(Object.entries(objectAt(written, field)).filter(([key]) => !OF_ONE_RUN.test(key)));
  return {
    generateName: textAt(written, 'generateName') || `${name}-`,
    namespace,
    labels: { ...kept('labels'), ...(kind === 'Workflow' && originLabel('resubmitted-from-workflow', name)) },
    annotations: kept('annotations'),
  };
}

/** A name may be longer than a label can be. */
function originLabel(key: string, name: string): JsonObject {
  return isLabelValue(name) ? { [`workflows.argoproj.io/${key}`]: name } : {};
}
