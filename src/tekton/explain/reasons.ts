import type { Reason } from '../../dialect/explain/explanation.ts';
import { hasStarted, UNRECORDED_NOTE } from '../../dialect/explain/inquiry.ts';
import {
  containerReasons,
  failedChildren,
  fateOf,
  linkTo,
  placeAt,
  skippedChildren,
} from '../../dialect/explain/reasons.ts';
import { formatDuration } from '../../dialect/index.ts';
import { hasFailed, type NodeRecord } from '../../kernel/index.ts';
import { itemsAt, nodeAt, ORIGIN, scalarAt, spanOf, type Resource, type Span } from '../../manifests/index.ts';
import { needsOf } from '../bind/dependencies.ts';
import { attemptsOf, endingOf, lastAttemptOf, SKIPPED, TIMEOUTS, type TaskEnding } from '../journal.ts';
import { progressOf, type BoundNode } from '../recall/bound-run.ts';
import { isMissing } from '../run/pipeline/skipping.ts';
import type { PipelineTask } from '../schema/pipeline.ts';
import { guardReasons } from './guards.ts';
import type { Tracer } from './traces.ts';

/** In the order in which the run met them. */
export async function reasonsOf(bound: BoundNode, run: Resource, tracer: Tracer): Promise<Reason[]> {
  const { node, task } = bound;
  const containers = [...(task?.steps ?? []), ...(task?.sidecars ?? [])];
  const spanOfContainer = (name: string) => {
    const spec = containers.find(({ container }) => container === name)?.spec;
    return spec && (spec.name?.span ?? spanOf(spec));
  };
  const timeouts = timeoutReasons(bound, run);
  return [
    ...dependencyReasons(bound),
    ...(await guardReasons(bound, tracer)),
    ...matrixReasons(bound, tracer),
    ...(timeouts.length > 0 ? timeouts : stoppingReasons(bound)),
    ...retryReasons(bound),
    ...containerReasons(lastAttemptOf(node), spanOfContainer),
    ...stepGuardReasons(bound, tracer),
    ...(attemptsOf(node).length > 0 ? [] : failedChildren(node)),
    ...skippedChildren(node, ({ kind }) => kind === 'Condition'),
    ...toleranceReasons(bound),
  ];
}

function dependencyReasons({ node, site }: BoundNode): Reason[] {
  if (!site || node.parent !== site.owner.node) return [];
  const siblings = new Map(site.owner.node.children.map((child) => [child.name, child]));
  const { ended } = progressOf(site.pipeline.call, site.owner.node);
  const reasons = new Map<string, Reason>();
  for (const need of needsOf(site.pipeline, site.task)) {
    const other = siblings.get(need.task);
    const lacking = isMissing(need, ended);
    const decisive = holdsBack(ended.get(need.task), lacking, endingOf<TaskEnding>(node));
    const text = lacking
      ? `it needs result "${need.result}" of "${need.task}", which ${storyOf(other)} and did not write it`
      : `it waits for "${need.task}", which ${storyOf(other)}`;
    if (reasons.has(need.task) && (!decisive || reasons.get(need.task)?.decisive)) continue;
    reasons.set(need.task, {
      kind: 'dependency',
      text,
      decisive,
      place: placeAt(need.span()),
      node: other && linkTo(other),
    });
  }
  return [...reasons.values()];
}

/** Whether the task that was waited for is the one that the recorded reason speaks of. */
function holdsBack(awaited: TaskEnding | undefined, lacking: boolean, own: TaskEnding | undefined): boolean {
  if (own?.skipReason === SKIPPED.parent) return (awaited?.skipReason ?? SKIPPED.guard) !== SKIPPED.guard;
  if (own?.skipReason === SKIPPED.stopping) return awaited?.verdict === 'failed';
  return lacking && (own?.skipReason === SKIPPED.results || own?.verdict === 'invalid');
}

function storyOf(node: NodeRecord | undefined): string {
  if (!node) return 'never started';
  if (node.notes?.has(UNRECORDED_NOTE)) return 'ran';
  const { phase, message } = node.outcome ?? {};
  return message && phase !== 'succeeded' ? `${fateOf(node)} (${message})` : fateOf(node);
}

function matrixReasons({ node, site }: BoundNode, tracer: Tracer): Reason[] {
  const isEmpty = endingOf<TaskEnding>(node)?.skipReason === SKIPPED.matrix;
  if (!site?.task.matrix || (node.kind !== 'Matrix' && !isEmpty) || (node.children.length === 0 && !isEmpty)) return [];
  return [
    {
      kind: 'items',
      text: isEmpty ? 'a param of its matrix is an empty array' : `its matrix has ${node.children.length} combinations`,
      decisive: isEmpty,
      place: placeAt(spanOf(site.task, 'matrix')),
      values: tracer.references(site.task.matrix, site.owner, site.at),
    },
  ];
}

function timeoutReasons({ node, site, task }: BoundNode, run: Resource): Reason[] {
  const { skipReason = '', reason, interruptedBy = '' } = endingOf<TaskEnding>(node) ?? {};
  const isOwn = reason === 'TaskRunTimeout';
  const isLate = Object.values<string>(TIMEOUTS).includes(interruptedBy) || skipReason.includes('timeout has been');
  if (!isOwn && !isLate && reason !== 'PipelineRunTimeout') return [];
  const span = limitOf(run, isOwn ? site?.task : undefined);
  const limit = isOwn && task?.call.settings.timeout;
  const text = limit ? `it ran past its timeout of ${formatDuration(limit)}` : (node.outcome?.message ?? '');
  return [
    { kind: 'timeout', text: span ? text : `${text}, the default limit`, decisive: true, place: span && placeAt(span) },
  ];
}

/** Where the task's own timeout is written or, given no task, the run's. */
function limitOf({ node }: Resource, task: PipelineTask | undefined): Span | undefined {
  if (!task) return nodeAt(node, 'spec', 'timeouts') ?? nodeAt(node, 'spec', 'timeout');
  const settings = itemsAt(node, 'spec', 'taskRunSpecs').find(
    (each) => scalarAt(each, 'pipelineTaskName') === task.name.value,
  );
  return nodeAt(settings, 'timeout') ?? nodeAt(task[ORIGIN], 'timeout');
}

/** What else ended the node, or kept it from starting, from outside. */
function stoppingReasons({ node, site }: BoundNode): Reason[] {
  const { skipReason = '', reason = '', interruptedBy } = endingOf<TaskEnding>(node) ?? {};
  const [first] = (site?.owner.node.children ?? [])
    .filter((other) => other !== node && hasFailed(other) && endingOf<TaskEnding>(other)?.verdict !== 'ignored')
    .sort((a, b) => (a.finishedAt ?? 0) - (b.finishedAt ?? 0));
  if (first && (skipReason === SKIPPED.stopping || !hasStarted(node))) {
    const text = `"${first.name}" ${fateOf(first)}, and after a failure no other task starts`;
    return [{ kind: 'interrupted', text, decisive: true, node: linkTo(first) }];
  }
  const wasAsked =
    interruptedBy !== undefined || reason.includes('Cancelled') || skipReason.startsWith('PipelineRun was');
  return wasAsked ? [{ kind: 'interrupted', text: node.outcome?.message ?? '', decisive: true }] : [];
}

function retryReasons({ node, site, task, evidence }: BoundNode): Reason[] {
  const attempts = attemptsOf(node);
  const count = attempts.length || itemsAt(evidence?.status, 'retriesStatus').length + 1;
  if (count < 2) return [];
  const text = `it took ${count} of its ${(task?.call.retries ?? site?.task.retries ?? count - 1) + 1} attempts`;
  const [first] = attempts;
  return [{ kind: 'retry', text, place: site && placeAt(spanOf(site.task, 'retries')), node: first && linkTo(first) }];
}

function stepGuardReasons(bound: BoundNode, tracer: Tracer): Reason[] {
  const { pod } = lastAttemptOf(bound.node);
  return (bound.task?.steps ?? [])
    .filter(({ container }) => pod?.containers.some(({ name, state }) => name === container && state === 'guarded'))
    .map(({ name, spec, bindingsOf }) => ({
      kind: 'when',
      text: `step "${name}" was skipped by its own "when"`,
      place: placeAt(spanOf(spec, 'when')),
      values: tracer.references(spec.when, bound, bindingsOf()),
    }));
}

function toleranceReasons({ node, site }: BoundNode): Reason[] {
  if (!site || endingOf<TaskEnding>(node)?.verdict !== 'ignored') return [];
  return [
    { kind: 'exit', text: 'the pipeline went on, as "onError" asks', place: placeAt(spanOf(site.task, 'onError')) },
  ];
}
