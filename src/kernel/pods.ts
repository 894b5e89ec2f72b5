import { containerResults, type ContainerResult, type PodAttempt, type PodPlan, type PodResult } from '../pod/index.ts';
import { frozen, type Execution } from './execution.ts';
import type { NodeRecord } from './history.ts';
import type { Limiter } from './limiter.ts';

export interface PodOptions {
  /** For a daemon, which runs until the scope is interrupted. */
  readonly onReady?: (ip: string) => void;
  /** The pod needs a place in each, besides one of the engine's jobs. A daemon needs none. */
  readonly limiters?: readonly Limiter[];
  /** Asked when the turn of a pod that has never started comes. One that is refused ends as stopped. */
  readonly admit?: () => boolean;
}

/** Runs the one pod of a node, or answers from the journal. */
export async function runPod(
  execution: Execution,
  node: NodeRecord,
  plan: PodPlan,
  signal: AbortSignal,
  { onReady, limiters = [], admit }: PodOptions,
): Promise<PodResult> {
  if (node.pod) {
    if (node.ip !== undefined) onReady?.(node.ip);
    return node.pod;
  }
  const { mocks } = execution;
  const { driver, jobs } = execution.setup;
  // What started after a daemon was ready can be re-entered only when it is ready again.
  const letReplayEnd = node.ip === undefined ? undefined : execution.barrier.hold();
  const places = await waitForPlaces(execution, node, plan.daemon ? [] : [...limiters, jobs], signal);
  const attempt = attemptOf(execution, node, plan, signal, (ip) => {
    onReady?.(ip);
    letReplayEnd?.();
  });
  const result = await execution.effect(async () => {
    const isRefused = signal.aborted || (!hasStarted(node) && admit?.() === false);
    const ended = isRefused
      ? neverStarted(plan, attempt.finished)
      : await (mocks?.runPod(node, plan, attempt, driver) ?? driver.run(plan, attempt));
    const remark = mocks?.remarkOn(ended);
    if (remark) execution.record({ type: 'note', key: node.key, name: 'remark', value: remark });
    // A pod that the halt cut short runs again on resume.
    if (ended.outcome !== 'stopped' || !execution.halted.aborted) {
      execution.record({ type: 'pod', key: node.key, result: ended });
    }
    return ended;
  });
  letReplayEnd?.();
  // The next pod doesn't wait for this one's files to go, but they can't pile up past the limit either.
  void execution.effect(() => driver.remove(node.key)).then(() => places.forEach((limiter) => limiter.release()));
  return result && !execution.halted.aborted ? result : frozen();
}

const POD_NAME = 'podName';

/** The name of a node's pod in a cluster, once there is one. */
export function realPodOf({ notes }: NodeRecord): string | undefined {
  return notes?.get(POD_NAME) as string | undefined;
}

const hasStarted = (node: NodeRecord) => node.containers !== undefined || node.ip !== undefined;

/** Pods that were running before a resume queue ahead of those that weren't, and go on in a suspended run. */
async function waitForPlaces(
  execution: Execution,
  node: NodeRecord,
  limiters: readonly Limiter[],
  signal: AbortSignal,
) {
  const wasRunning = hasStarted(node);
  const places: Limiter[] = [];
  if (!wasRunning) await execution.barrier.passed;
  for (const limiter of limiters) if (await limiter.acquire(signal)) places.push(limiter);
  if (!wasRunning) await execution.control.unsuspended(signal);
  return places;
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
    generation: node.generation,
    signal,
    hurry: execution.control.terminated,
    finished: [...(node.containers?.values() ?? [])].flatMap(({ result }) => result ?? []),
    openLog: (container) => setup.openLog(key, container, node.generation),
    onContainerStart: ({ name, label }) =>
      execution.record({ type: 'container', key, name, label, at: setup.clock.now() }),
    async onContainerEnd(result) {
      if (endsWithItsPod) return;
      execution.record({ type: 'containerEnd', key, result });
      await execution.committed();
    },
    onPlaced(name) {
      if (realPodOf(node) !== name) execution.record({ type: 'note', key, name: POD_NAME, value: name });
    },
    onWaiting: (reason) => execution.record({ type: 'wait', key, reason }),
    onReady(ip) {
      execution.record({ type: 'ready', key, ip });
      onReady(ip);
    },
  };
}

function neverStarted(plan: PodPlan, finished: readonly ContainerResult[]): PodResult {
  const containers = containerResults(plan, (skipped) => finished.find(({ name }) => name === skipped.name) ?? skipped);
  return { outcome: 'stopped', containers };
}
