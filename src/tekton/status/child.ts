import type { History, NodeRecord } from '../../kernel/index.ts';
import type { JsonObject } from '../../manifests/index.ts';
import { CHILD_INFO_NOTE, childNoteOf, type RunInfo } from '../journal.ts';
import { pipelineRunStatus } from './pipeline-run.ts';
import { taskRunStatus } from './task-run.ts';

/** The TaskRun or PipelineRun that a pipeline started in this node, if it did so on a cluster. */
export function childResourceOf(node: NodeRecord, history: History): JsonObject | undefined {
  const info = node.notes?.get(CHILD_INFO_NOTE) as RunInfo | undefined;
  const note = childNoteOf(node);
  if (!info || !note) return undefined;
  const { kind, name } = note;
  const { apiVersion, labels, annotations, spec, definition } = info;
  const isInline = !(spec.taskRef ?? spec.pipelineRef);
  return {
    apiVersion,
    kind,
    metadata: { name, labels, annotations },
    spec: isInline ? { ...spec, [kind === 'TaskRun' ? 'taskSpec' : 'pipelineSpec']: definition } : spec,
    status:
      kind === 'TaskRun'
        ? taskRunStatus(node, { name, version: 'v1', info: { ...info, onCluster: true } })
        : pipelineRunStatus(node, info, 'v1', history),
  };
}
