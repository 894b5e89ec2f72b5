import { isList, isObject, type Json, type JsonObject } from '../manifests/index.ts';
import { workflowOf, type CronWorkflow } from '../schedule/index.ts';
import type { Definition } from './backend.ts';
import { objectAt, objectsAt, textAt, withMetadata } from './json.ts';
import { KINDS } from './kinds.ts';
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
      const labels = { [`workflows.argoproj.io/${isShared ? 'cluster-' : ''}workflow-template`]: name };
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
        spec: { [`${kind.toLowerCase()}Ref`]: { name }, ...tektonArguments(objectAt(resource, 'spec'), choices) },
      };
    case 'StepAction':
    case 'WorkflowEventBinding':
      throw new Refusal('invalid', `a ${kind} can't be started`);
  }
}

function workflowSpec(spec: JsonObject, { entrypoint, params = new Map() }: RunChoices): JsonObject {
  const given = objectAt(spec, 'arguments');
  const kept = objectsAt(given, 'parameters').filter((parameter) => !params.has(textAt(parameter, 'name')));
  const parameters = [...kept, ...[...params].map(([name, value]) => ({ name, value }))];
  return {
    ...spec,
    ...(entrypoint && { entrypoint }),
    ...(params.size > 0 && { arguments: { ...given, parameters } }),
  };
}

function tektonArguments(spec: JsonObject, { params = new Map() }: RunChoices): JsonObject {
  const declared = new Map(objectsAt(spec, 'params').map((param) => [textAt(param, 'name'), param]));
  const required = objectsAt(spec, 'workspaces').filter(({ optional }) => optional !== true);
  return {
    params: [...params].map(([name, text]) => ({ name, value: valueFor(declared.get(name), text) })),
    workspaces: required.map(({ name }) => ({ name, volumeClaimTemplate: CLAIM })),
  };
}

/** Text that isn't JSON stays text, for the check to point at. */
function valueFor(param: JsonObject = {}, text: string): Json {
  const isStructured = param.type
    ? param.type !== 'string'
    : isList(param.default) || isObject(param.default) || isObject(param.properties);
  try {
    return isStructured ? (JSON.parse(text) as Json) : text;
  } catch {
    return text;
  }
}
