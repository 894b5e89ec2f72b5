import { nonEmpty } from '../../dialect/index.ts';
import { childrenInOrder } from '../../dialect/node-paths.ts';
import type { History, NodeRecord } from '../../kernel/index.ts';
import type { JsonObject } from '../../manifests/index.ts';
import { childNoteOf, endingOf, FINALLY_FACT, TIMEOUTS, type RunInfo, type TaskEnding } from '../journal.ts';
import { tallyOf } from '../run/pipeline/verdict.ts';
import { conditionOf, provenanceOf, timeOf } from './condition.ts';
import { taskRunStatus } from './task-run.ts';

export function pipelineRunStatus(root: NodeRecord, info: RunInfo, version: string, history: History): JsonObject {
  const started = new Map(root.children.map((node) => [node.name, node]));
  const tasks = info.members.flatMap((name) => started.get(name) ?? []);
  const endings = tasks.flatMap((node) => endingOf<TaskEnding>(node) ?? []);
  const skipped = tasks.flatMap((node) => {
    const { skipReason: reason, guards } = endingOf<TaskEnding>(node) ?? {};
    return reason ? { name: node.name, reason, whenExpressions: guards } : [];
  });
  const children = tasks.flatMap((task) =>
    (task.kind === 'Matrix' ? childrenInOrder(task) : [task]).flatMap((node) => {
      const note = childNoteOf(node);
      return note ? { ...note, node, pipelineTaskName: task.name } : [];
    }),
  );
  const references = children.map(({ kind, name, displayName, pipelineTaskName, guards }) => {
    const apiVersion = kind === 'CustomRun' ? 'tekton.dev/v1beta1' : info.apiVersion;
    return { apiVersion, kind, name, displayName, pipelineTaskName, whenExpressions: guards };
  });
  const embedded = () =>
    children.map(
      ({ name, node, pipelineTaskName }) =>
        [name, { pipelineTaskName, status: taskRunStatus(node, { name, version }) }] as const,
    );
  return {
    ...conditionOf(root, runningReason(history, endings, info), tallyOf(endings, info.members.length - endings.length)),
    finallyStartTime: timeOf(root.facts?.get(FINALLY_FACT) as number | undefined),
    ...(version === 'v1alpha1'
      ? { taskRuns: Object.fromEntries(embedded()) }
      : { childReferences: nonEmpty(references) }),
    skippedTasks: nonEmpty(skipped),
    [version === 'v1' ? 'results' : 'pipelineResults']: nonEmpty(
      endingOf(root)?.results?.map(({ name, value }) => ({ name, value })),
    ),
    pipelineSpec: info.definition,
    provenance: provenanceOf(info.origin),
  };
}

function runningReason({ signals, suspended, root }: History, endings: readonly TaskEnding[], info: RunInfo): string {
  const hasFinally = Array.isArray(info.definition.finally) && info.definition.finally.length > 0;
  if (hasFinally && endings.some(({ interruptedBy }) => interruptedBy === TIMEOUTS.tasks))
    return 'PipelineRunTimeoutRunningFinally';
  if (signals.some(({ kind }) => kind === 'stop' || kind === 'terminate')) return 'CancelledRunningFinally';
  if (signals.some(({ kind }) => kind === 'drain')) return 'StoppedRunningFinally';
  if (suspended && root?.children.length === 0) return 'PipelineRunPending';
  return !hasFinally && endings.some(({ verdict }) => verdict === 'failed' || verdict === 'invalid')
    ? 'PipelineRunStopping'
    : 'Running';
}
