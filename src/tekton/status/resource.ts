import { formatTime, type RunIdentity } from '../../dialect/index.ts';
import type { History } from '../../kernel/index.ts';
import type { JsonObject } from '../../manifests/index.ts';
import type { RunInfo } from '../journal.ts';
import { pipelineRunStatus } from './pipeline-run.ts';
import { taskRunStatus } from './task-run.ts';

/** The TaskRun or PipelineRun, in the version that it was written in. */
export function resourceOf({ name, namespace, uid, createdAt }: RunIdentity, history: History): JsonObject {
  const { root } = history;
  const metadata = { name, namespace, uid, creationTimestamp: formatTime(createdAt) };
  if (!root) return { apiVersion: 'tekton.dev/v1', metadata, status: {} };
  const info = root.info as RunInfo;
  const { apiVersion, generateName, labels, annotations, spec } = info;
  const version = apiVersion.slice(apiVersion.indexOf('/') + 1);
  const pending = history.suspended && spec.status === 'TaskRunPending' && root.children.length === 0;
  return {
    apiVersion,
    kind: root.kind,
    metadata: { ...metadata, generateName, labels, annotations },
    spec,
    status:
      root.kind === 'TaskRun'
        ? taskRunStatus(root, { name, version, info, pending })
        : pipelineRunStatus(root, info, version, history),
  };
}
