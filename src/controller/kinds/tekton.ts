import { formatTime } from '../../dialect/index.ts';
import { listAt, textAt, type Diagnostic, type Json, type JsonObject } from '../../manifests/index.ts';
import { MANAGED_BY } from '../names.ts';
import type { ControlledKind, Standing } from './kind.ts';

const ENDINGS = new Map<string | undefined, Standing['ending']>([
  ['Cancelled', 'terminate'],
  ['PipelineRunCancelled', 'terminate'],
  ['CancelledRunFinally', 'stop'],
  ['StoppedRunFinally', 'drain'],
  ['TaskRunCancelled', 'stop'],
]);

type Reasons = readonly (readonly [code: string, message: RegExp, reason: string])[];
const ANY = /^/;
const UNFETCHED = ['missing-definition', 'unfetched-definition'];

/** The first that matches a diagnostic gives upstream's reason for it. */
const PIPELINE_REASONS: Reasons = [
  ['missing-argument', /^PipelineRun .* param "/, 'ParameterMissing'],
  ['missing-argument', /^PipelineRun .* workspace "/, 'InvalidWorkspaceBindings'],
  ['missing-argument', /is handed an optional one/, 'RequiredWorkspaceMarkedOptional'],
  ['missing-argument', /^param .* lacks/, 'ObjectParameterMissKeys'],
  ['wrong-type', /^param .* takes/, 'ParameterTypeMismatch'],
  ['not-in-enum', ANY, 'InvalidParamValue'],
  ['cycle', ANY, 'PipelineInvalidGraph'],
  ['missing-definition', /^Pipeline "/, 'CouldntGetPipeline'],
  ['missing-definition', ANY, 'CouldntGetTask'],
];
const TASK_REASONS: Reasons = [['not-in-enum', ANY, 'InvalidParamValue']];

function reasonFor(kind: string, { code, message, span }: Diagnostic): string {
  const reasons = kind === 'TaskRun' ? TASK_REASONS : PIPELINE_REASONS;
  const listed = reasons.find(([known, pattern]) => known === code && pattern.test(message))?.[2];
  if (listed) return listed;
  const isUnfetched = UNFETCHED.includes(code) || message.startsWith("can't fetch ");
  if (kind === 'TaskRun') return isUnfetched ? 'TaskRunResolutionFailed' : 'TaskRunValidationFailed';
  if (!isUnfetched) return 'PipelineValidationFailed';
  const before = span.source.text.slice(0, span.start);
  return before.lastIndexOf('pipelineRef') > before.lastIndexOf('taskRef') ? 'CouldntGetPipeline' : 'CouldntGetTask';
}

function conditionOf(status: JsonObject | undefined): Json | undefined {
  return listAt(status, 'conditions').find((condition) => textAt(condition, 'type') === 'Succeeded');
}

function tektonKind(kind: 'PipelineRun' | 'TaskRun'): ControlledKind {
  const required = kind === 'TaskRun' ? { podName: '' } : {};
  return {
    kind,
    group: 'tekton.dev',
    type: { apiVersion: 'tekton.dev/v1', plural: `${kind.toLowerCase()}s` },
    statusSubresource: 'status',
    isOurs({ metadata, spec }, instanceId) {
      if (metadata.ownerReferences?.some((owner) => owner.kind === 'PipelineRun' && owner.controller)) return false;
      const manager = textAt(spec, 'managedBy');
      if (instanceId !== undefined) return manager === `${MANAGED_BY}-${instanceId}`;
      return [undefined, 'tekton.dev/pipeline', MANAGED_BY].includes(manager);
    },
    standingOf({ spec, status }) {
      const verdict = textAt(conditionOf(status), 'status');
      const at = Date.parse(textAt(status, 'completionTime') ?? '') || 0;
      const end = verdict === 'True' || verdict === 'False' ? { succeeded: verdict === 'True', at } : undefined;
      const asked = textAt(spec, 'status');
      const hasBegun = end !== undefined || textAt(status, 'startTime') !== undefined;
      return { hasBegun, end, isPending: asked === `${kind}Pending`, ending: ENDINGS.get(asked) };
    },
    accountOf: ({ spec }) =>
      textAt(spec, 'serviceAccountName') ?? textAt(spec, 'taskRunTemplate', 'serviceAccountName') ?? 'default',
    pendingStatus({ metadata: { name, creationTimestamp: lastTransitionTime } }) {
      const [reason, message] = [`${kind}Pending`, `${kind} "${name}" is pending`];
      return {
        ...required,
        conditions: [{ type: 'Succeeded', status: 'Unknown', reason, message, lastTransitionTime }],
      };
    },
    failure({ status }, message, cause) {
      const now = formatTime(Date.now());
      const reason = cause ? reasonFor(kind, cause) : 'Failed';
      const conditions = [{ type: 'Succeeded', status: 'False', reason, message, lastTransitionTime: now }];
      return { status: { ...required, startTime: now, ...status, conditions, completionTime: now } };
    },
    eventOf(status) {
      const condition = conditionOf(status);
      const message = textAt(condition, 'message') ?? '';
      const verdict = textAt(condition, 'status');
      if (verdict === 'True') return { type: 'Normal', reason: 'Succeeded', message };
      if (verdict === 'False') return { type: 'Warning', reason: 'Failed', message };
      return status.startTime ? { type: 'Normal', reason: 'Started', message: '' } : undefined;
    },
    thin(status, most) {
      const last = (field: string) => (status[field] ? listAt(status, field).slice(-most) : undefined);
      const lists = ['childReferences', 'skippedTasks', 'retriesStatus', 'results', 'steps'];
      const thinned = Object.fromEntries(lists.map((field) => [field, last(field)]));
      return { ...status, ...thinned, taskSpec: undefined, pipelineSpec: undefined, artifacts: undefined };
    },
  };
}

export const PIPELINE_RUN = tektonKind('PipelineRun');
export const TASK_RUN = tektonKind('TaskRun');
