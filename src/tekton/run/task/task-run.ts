import { formatDuration, outcomeOfFault } from '../../../dialect/index.ts';
import { retry, type Outcome, type Scope } from '../../../kernel/index.ts';
import type { PodResult } from '../../../pod/index.ts';
import type { Setup } from '../../bind/call.ts';
import { bindTask, type TaskCall } from '../../bind/task.ts';
import { CANCELLED, type RunEnding } from '../../journal.ts';
import { podIdentity, type Identity } from '../../names.ts';
import { planPod } from '../../plan/pod.ts';
import { noteParams } from '../notes.ts';
import { MAX_RUNS } from '../../limits.ts';
import { sizeOfRun } from '../size.ts';
import { harvest } from './harvest.ts';
import { resourceResults } from './resource-results.ts';

const INVALID = 'TaskRunValidationFailed';

export type Running<Call> = Call & { readonly identity: Identity };

/** Runs a TaskRun in the scope's node. With `retries`, each attempt is a node of its own below it. */
export async function runTask(
  scope: Scope,
  call: Running<TaskCall>,
  prefix: string,
  setup: Setup,
): Promise<Outcome<RunEnding>> {
  const { retries = 0 } = call;
  if (retries === 0) return runAttempt(scope, call, 0, prefix, setup);
  return retry(scope, {
    attempt: (index) =>
      scope.node(
        { segment: `attempt:${index}`, name: `${scope.record.name}, attempt ${index + 1}`, kind: 'Attempt' },
        (attempt) => runAttempt(attempt, call, index, prefix, setup),
      ),
    delayMsAfter: (outcome, index) =>
      index < retries && isWorthRetrying(outcome) && ++sizeOfRun(scope).runs <= MAX_RUNS ? 0 : undefined,
  });
}

/** Input that was wrong once is wrong every time, and what was cancelled stays so. */
function isWorthRetrying({ phase, result: { reason } }: Outcome<RunEnding>): boolean {
  return phase !== 'succeeded' && reason !== CANCELLED && !(phase === 'error' && reason === INVALID);
}

async function runAttempt(scope: Scope, call: Running<TaskCall>, attempt: number, prefix: string, setup: Setup) {
  try {
    const task = bindTask(call, setup, attempt);
    noteParams(scope, call, task.bindings);
    const pod = await scope.runPod(planPod(task, podIdentity(call.identity, attempt), prefix, setup));
    const { fault, ...written } = harvest(task, pod);
    const { reason, ...outcome } = judge(pod, fault, call, scope);
    return { ...outcome, result: { reason, ...written, resourceResults: resourceResults(task, pod) } };
  } catch (caught) {
    return outcomeOfFault<RunEnding>(caught, { reason: INVALID });
  }
}

function judge(
  pod: PodResult,
  fault: string | undefined,
  call: Running<TaskCall>,
  scope: Scope,
): Omit<Outcome, 'result'> & RunEnding {
  const run = `TaskRun "${call.identity.name}"`;
  switch (pod.outcome) {
    case 'succeeded':
      return fault ? { phase: 'failed', reason: INVALID, message: fault } : { phase: 'succeeded', reason: 'Succeeded' };
    case 'failed':
      return { phase: 'failed', reason: reasonFor(pod) ?? 'StepFailed', message: pod.message };
    case 'timedOut': {
      const message = `${run} failed to finish within "${formatDuration(call.settings.timeout ?? 0)}"${pod.errorCause ? `: ${pod.message}` : ''}`;
      return { phase: 'failed', reason: 'TaskRunTimeout', message };
    }
    case 'stopped':
      return {
        phase: 'failed',
        reason: CANCELLED,
        message: `${run} was cancelled: ${scope.interruption?.message ?? 'stopped'}`,
      };
    case 'error':
      return { phase: 'error', reason: reasonFor(pod) ?? 'Failed', message: pod.message };
  }
}

const REASONS: Partial<Record<NonNullable<PodResult['errorCause']>, string>> = {
  image: 'TaskRunImagePullFailed',
  config: 'CreateContainerConfigError',
  sidecar: 'SidecarFailed',
  pod: 'PodCreationFailed',
  unschedulable: 'ExceededNodeResources',
  evicted: 'PodEvicted',
};

function reasonFor({ errorCause, containers }: PodResult): string | undefined {
  if (errorCause !== 'memory') return errorCause && REASONS[errorCause];
  return containers.find(({ blamed }) => blamed)?.role === 'sidecar' ? 'SidecarOOM' : 'StepOOM';
}
