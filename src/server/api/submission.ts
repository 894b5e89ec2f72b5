import type { JsonObject } from '../../manifests/index.ts';
import { baseOf } from '../definitions.ts';
import { bodyOf } from '../http/body.ts';
import { flagAt, listAt, objectAt, pairsOf, textAt, withMetadata } from '../json.ts';
import { KINDS, type DefinitionKind, type RunKind } from '../kinds.ts';
import { untakenParameters } from '../parameters.ts';
import { Refusal } from '../refusal.ts';
import { runFrom } from '../run-from.ts';
import { namespaceOf, type Call } from './request.ts';
import { warnOf } from './response.ts';

/** What each kind of run can be started from, with its short name. */
const SOURCES: Readonly<Record<RunKind, readonly (readonly [DefinitionKind, string?])[]>> = {
  Workflow: [
    ['WorkflowTemplate', 'wftmpl'],
    ['ClusterWorkflowTemplate', 'cwftmpl'],
    ['CronWorkflow', 'cronwf'],
  ],
  PipelineRun: [['Pipeline']],
  TaskRun: [['Task']],
};

/** The run that a request to `submit` asks for. */
export async function submissionOf(c: Call, runKind: RunKind): Promise<{ resource: JsonObject; dryRun: boolean }> {
  const body = await bodyOf(c);
  const written = textAt(body, 'resourceKind').toLowerCase();
  const [kind] =
    SOURCES[runKind].find(([kind, short]) => [kind.toLowerCase(), KINDS[kind].plural, short].includes(written)) ?? [];
  if (!kind)
    throw new Refusal('invalid', `resourceKind must be ${SOURCES[runKind].map(([name]) => name).join(' or ')}`);
  const options = objectAt(body, 'submitOptions');
  if (listAt(options, 'artifacts').length > 0)
    throw new Refusal('unsupported', 'artifacts can\'t be uploaded; create a Workflow with "arguments.artifacts"');

  const mapAt = (key: string) => Object.fromEntries(pairsOf(textAt(options, key).split(',').filter(Boolean), key));
  const { definitions } = c.var.backend;
  const definition = await definitions.get(kind, namespaceOf(c), textAt(body, 'resourceName'));
  const params = pairsOf(listAt(options, 'parameters'), 'parameters');
  warnOf(c, untakenParameters(params, [definition, (await baseOf(definitions, definition)) ?? []].flat()));
  const run = runFrom(definition, {
    params,
    entrypoint: textAt(options, 'entryPoint'),
    name: textAt(options, 'name'),
    generateName: textAt(options, 'generateName'),
    labels: mapAt('labels'),
    annotations: mapAt('annotations'),
  });
  const owner = options.ownerReference ? { ownerReferences: [options.ownerReference] } : {};
  const spec = { ...objectAt(run, 'spec'), ...settingsIn(options, runKind) };
  return {
    resource: withMetadata({ ...run, spec }, { namespace: namespaceOf(c), ...owner }),
    dryRun: flagAt(options, 'dryRun') || flagAt(options, 'serverDryRun'),
  };
}

function settingsIn(options: JsonObject, runKind: RunKind): JsonObject {
  const { serviceAccount, podPriorityClassName, priority } = options;
  const account = serviceAccount ? { serviceAccountName: serviceAccount } : undefined;
  return {
    ...(runKind === 'PipelineRun' ? account && { taskRunTemplate: account } : account),
    ...(podPriorityClassName ? { podPriorityClassName } : {}),
    ...(typeof priority === 'number' && { priority }),
  };
}
