import type { ContainerResult, PodAttempt, PodPlan, PodResult } from '../pod/index.ts';
import { frozen, type Execution } from './execution.ts';
import type { NodeRecord } from './history.ts';

/** Runs the one pod of a node, or answers from the journal. */
export async function runPod(
  execution: Execution,
  node: NodeRecord,
  plan: PodPlan,
  signal: AbortSignal,
  onReady?: (ip: string) => void,
): Promise<PodResult> {
  if (node.pod) {
    if (node.ip !== undefined) onReady?.(node.ip);
    return node.pod;
  }
  const { driver, jobs } = execution.setup;
  // What started after a daemon was ready can be re-entered only when it is ready again.
  const letReplayEnd = node.ip === undefined ? undefined : execution.barrier.hold();
  const counted = !plan.daemon && (await jobs.acquire(signal));
  const attempt = attemptOf(execution, node, plan, signal, (ip) => {
    onReady?.(ip);
    letReplayEnd?.();
  });
  const result = await execution.effect(async () => {
    const ended = signal.aborted ? neverStarted(plan, attempt.finished) : await driver.run(plan, attempt);
    // A pod that the halt cut short runs again on resume.
    if (ended.outcome !== 'stopped' || !execution.halted.aborted) {
      execution.record({ type: 'pod', key: node.key, result: ended });
    }
    return ended;
  });
  letReplayEnd?.();
  // The next pod doesn't wait for this one's files to go, but they can't pile up past the limit either.
  void execution.effect(() => driver.remove(node.key)).then(() => counted && jobs.release());
  return result && !execution.halted.aborted ? result : frozen();
}

function attemptOf(
  execution: Execution,
  node: NodeRecord,
  plan: PodPlan,
  signal: AbortSignal,
  onReady: (ip: string) => void,
): PodAttempt {
  const { key } = node;
  const { setup } = execution;
  const endsWithItsPod = plan.initContainers.length + plan.sidecars.length + plan.containers.length === 1;
  return {
    id: key,
    signal,
    hurry: execution.control.terminated,
    finished: [...(node.containers?.values() ?? [])].flatMap(({ result }) => result ?? []),
    openLog: (container) => setup.openLog(key, container),
    onContainerStart: ({ name, label }) =>
      execution.record({ type: 'container', key, name, label, at: setup.clock.now() }),
    async onContainerEnd(result) {
      if (endsWithItsPod) return;
      execution.record({ type: 'containerEnd', key, result });
      await execution.committed();
    },
    onReady(ip) {
      execution.record({ type: 'ready', key, ip });
      onReady(ip);
    },
  };
}

function neverStarted(plan: PodPlan, finished: readonly ContainerResult[]): PodResult {
  const roles = [
    ['init', plan.initContainers],
    ['sidecar', plan.sidecars],
    ['main', plan.containers],
  ] as const;
  const containers = roles.flatMap(([role, plans]) =>
    plans.map(
      ({ name, label }): ContainerResult =>
        finished.find((result) => result.name === name) ?? { name, label, role, state: 'skipped' },
    ),
  );
  return { outcome: 'stopped', containers };
}
