// On a cluster, each run that a pipeline starts is an object of its own. This is what such an object is made from.
import { formatDuration, nonEmpty } from '../../../dialect/index.ts';
import type { Scope } from '../../../kernel/index.ts';
import { ORIGIN, toJson, type JsonObject } from '../../../manifests/index.ts';
import type { Setup } from '../../bind/call.ts';
import type { OutermostCall } from '../../bind/outermost.ts';
import { workspacesAsJson } from '../../bind/workspaces.ts';
import { CHILD_INFO_NOTE, type RunInfo } from '../../journal.ts';
import type { PipelineTask } from '../../schema/pipeline.ts';
import type { Bindings } from '../../variables/bindings.ts';
import { dataSoFar } from '../../variables/value.ts';
import { membersOf } from '../run-info.ts';

export function noteChildInfo(scope: Scope, child: OutermostCall, task: PipelineTask, setup: Setup): void {
  const { onCluster, withoutController } = setup.options;
  if (!onCluster || withoutController || scope.record.notes?.has(CHILD_INFO_NOTE)) return;
  const { definition } = child.call;
  const { metadata, bindings, ...members } = membersOf(child, setup);
  const written = task.taskRef ?? task.pipelineRef;
  const name = written?.name && !written.resolver ? definition.resource.name?.value : written?.name?.value;
  const ref = written && { ...toJson(written[ORIGIN]), name };
  const info: RunInfo = {
    apiVersion: 'tekton.dev/v1',
    labels: Object.fromEntries(metadata.labels),
    annotations: Object.fromEntries(metadata.annotations),
    spec: { [child.kind === 'TaskRun' ? 'taskRef' : 'pipelineRef']: ref, ...argumentsOf(child, bindings) },
    definition: toJson(definition.spec[ORIGIN]),
    origin: definition.origin,
    ...members,
  };
  scope.note(CHILD_INFO_NOTE, info);
}

function argumentsOf({ kind, call }: OutermostCall, at: Bindings): JsonObject {
  const params = [...call.params.keys()].map((name) => ({ name, value: dataSoFar(at.params.get(name)) ?? '' }));
  const workspaces = workspacesAsJson(call.workspaces, at, (written) => toJson(written[ORIGIN]));
  const given = { params: nonEmpty(params), workspaces };
  if (kind === 'PipelineRun') return given;
  const { serviceAccountName, timeout, podTemplate } = call.settings;
  return {
    ...given,
    serviceAccountName: serviceAccountName?.value ?? 'default',
    timeout: timeout === undefined ? undefined : formatDuration(timeout),
    retries: call.retries || undefined,
    podTemplate: podTemplate && toJson(podTemplate[ORIGIN]),
  };
}
