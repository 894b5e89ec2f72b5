import { requireSupported } from '../../../dialect/index.ts';
import { withLocks, type Scope } from '../../../kernel/index.ts';
import { DiagnosticError, type Text } from '../../../manifests/index.ts';
import type { NodeOutcome } from '../../model/journal.ts';
import { durationMs, naturalNumber } from '../../model/settings.ts';
import type { Bindings } from '../../references/bindings.ts';
import { configMapValue } from '../../references/parameters.ts';
import { resolveSetting, resolveString } from '../../references/resolve.ts';
import type { Template } from '../../schema/template.ts';
import type { Run } from '../context.ts';
import { catchingFaults, failed, messageOf } from '../outcomes.ts';

/** Runs `body` holding every mutex and semaphore, under the names that upstream gives them. */
export async function synchronized(
  scope: Scope,
  run: Run,
  { synchronization, timeout }: Pick<Template, 'synchronization' | 'timeout'>,
  bindings: Bindings,
  body: () => Promise<NodeOutcome>,
): Promise<NodeOutcome> {
  if (!synchronization) return body();
  const nameOf = (namespace: Text | undefined, kind: string, ...parts: Text[]) =>
    [
      namespace ? resolveString(namespace, bindings) : run.identity.namespace,
      kind,
      ...parts.map((part) => resolveString(part, bindings)),
    ].join('/');
  const limits = new Map<string, number>();
  for (const { namespace, database, name } of synchronization.mutexes) {
    limits.set(nameOf(namespace, database ? 'Database' : 'Mutex', name), 1);
  }
  for (const { namespace, configMapKeyRef: ref, database } of synchronization.semaphores) {
    requireSupported(database);
    if (!ref) continue;
    const size = configMapValue(ref, bindings, run.config);
    if (size instanceof DiagnosticError) throw size;
    limits.set(nameOf(namespace, 'ConfigMap', ref.name, ref.key), naturalNumber(size.trim(), ref.key.span));
  }
  const locks = await scope.decide('locks', () => [...limits].map(([name, limit]) => ({ name, limit })));
  const maxWaitMs = resolveSetting(timeout, durationMs, bindings) || undefined;
  const request = { locks, priority: run.workflow.spec.priority ?? 0, maxWaitMs };
  return (
    (await withLocks(scope, request, () => catchingFaults(body))) ?? failed(messageOf(scope.interruption) ?? 'timeout')
  );
}
