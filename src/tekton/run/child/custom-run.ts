// A custom task: a CustomRun is made for it, and some other controller answers.
import { formatDuration, kubernetesFields } from '../../../dialect/index.ts';
import { withDeadline, type Outcome, type Scope } from '../../../kernel/index.ts';
import { nodeAt, ORIGIN, toJson, type JsonObject } from '../../../manifests/index.ts';
import { childMetadata } from '../../bind/metadata.ts';
import { paramsOf, settingsOf, workspacesOf, type Child } from '../../bind/pipeline-task.ts';
import { workspacesAsJson } from '../../bind/workspaces.ts';
import type { RunEnding } from '../../journal.ts';
import { resolverFor } from '../../variables/resolver.ts';
import { dataSoFar } from '../../variables/value.ts';
import type { Running } from '../task/task-run.ts';

/** Its controller does the retries. It is told of the timeout too, but not relied on to keep it. */
export function runCustomTask(scope: Scope, child: Running<Child>): Promise<Outcome<RunEnding>> {
  const object = customRunOf(child);
  const { name } = child.identity;
  const mark = `${scope.record.key}/${scope.record.startedAt}`;
  const timeoutMs = settingsOf(child).timeout || undefined;
  const afterMs = timeoutMs && timeoutMs * ((child.task.retries ?? 0) + 1);
  const message = `CustomRun "${name}" failed to finish within "${formatDuration(afterMs ?? 0)}"`;
  return withDeadline(scope, { afterMs, cause: 'custom-run', message }, (limited) =>
    limited.perform(
      'answer',
      async ({ cluster }, signal) => {
        const { answerTo } = await import('./custom-run-answer.ts');
        return answerTo(cluster, { name, object, mark, interruption: () => limited.interruption }, signal);
      },
      () => object,
    ),
  );
}

function customRunOf(child: Running<Child>): JsonObject {
  const { pipeline, task, at, identity } = child;
  const { labels, annotations } = childMetadata(pipeline, task);
  const { serviceAccountName, timeout } = settingsOf(child);
  const resolve = resolverFor(() => at);
  const workspaces = workspacesAsJson(
    workspacesOf(child),
    at,
    (binding) => kubernetesFields(binding, resolve) as JsonObject,
  );
  const written = task.taskSpec?.[ORIGIN];
  const embedded = ['apiVersion', 'kind', 'metadata', 'spec'].flatMap((field) => {
    const node = nodeAt(written, field);
    return node ? [[field, toJson(node)] as const] : [];
  });
  return {
    apiVersion: 'tekton.dev/v1beta1',
    kind: 'CustomRun',
    metadata: { name: identity.name, labels: Object.fromEntries(labels), annotations: Object.fromEntries(annotations) },
    spec: {
      customRef: task.taskRef && (kubernetesFields(task.taskRef, resolve) as JsonObject),
      customSpec: written && Object.fromEntries(embedded),
      params: [...paramsOf(child)].map(([name, given]) => ({ name, value: dataSoFar(given.value(at)) ?? '' })),
      workspaces,
      serviceAccountName: serviceAccountName?.value ?? 'default',
      timeout: timeout === undefined ? undefined : formatDuration(timeout),
      retries: task.retries || undefined,
    },
  };
}
