// Container, script and containerSet templates.
import { formatDuration, outcomeOfFault } from '../../../dialect/index.ts';
import type { Scope } from '../../../kernel/index.ts';
import { DiagnosticError } from '../../../manifests/index.ts';
import type { ContainerResult, PodPlan, PodResult } from '../../../pod/index.ts';
import type { NodeOutcome } from '../../model/journal.ts';
import { DAEMON_RETIRED } from '../boundary.ts';
import type { Activation } from '../context.ts';
import { whyEnding } from '../draining.ts';
import { collectOutputs, declareOutputs } from '../pod/outputs.ts';
import { pathsOf } from '../pod/paths.ts';
import { planPod, writtenMetadata } from '../pod/plan.ts';

export async function runPodTemplate(scope: Scope, bound: Activation): Promise<NodeOutcome> {
  const activation = { ...bound, bindings: { ...bound.bindings, paths: pathsOf(bound) } };
  const declared = declareOutputs(scope, activation);
  const plan = planPod(activation, declared);
  if (activation.template.containerSet)
    scope.note(
      'containers',
      plan.containers.map(({ name, after }) => ({ name, after })),
    );
  const labels = writtenMetadata(activation, 'labels').map(([name, value]) => ({ name, value }));
  if (labels.length > 0) scope.note('podLabels', labels);
  const { run, release } = activation;
  // The workflow's limit binds the pod and not its node, which could otherwise keep a place while it waits for a lock.
  const pod = await scope.runPod(plan, {
    limiters: run.pods && [run.pods],
    admit: () => whyEnding(scope, activation) === undefined,
    onReady: release && ((ip) => release({ ip })),
  });
  const { ip } = scope.record;
  const { outputs, missing } = collectOutputs(scope, activation, declared, pod);
  const verdict = verdictOn(pod, plan, scope, activation);
  if (verdict.phase !== 'succeeded' || !missing || plan.daemon)
    return { ...verdict, result: { outputs, ip, host: pod.host } };
  const message = `the step did not write ${missing.path}, the output "${missing.name.value}"`;
  const fault = new DiagnosticError(
    'absent-value',
    missing.name.span,
    message,
    'write the file, or set valueFrom.default',
  );
  return outcomeOfFault(fault, { outputs });
}

// What a sidecar exits with when it is told to stop.
const KILLED = new Set([137, 143]);
/** These say more than the exit code of a container that they killed. */
const CLUSTERS_DOING = new Set(['memory', 'evicted', 'deleted', 'unschedulable', 'pod']);

function verdictOn(
  pod: PodResult,
  plan: PodPlan,
  scope: Scope,
  activation: Activation,
): Pick<NodeOutcome, 'phase' | 'message'> {
  const exitedBadly = ({ role, state, exitCode = 0 }: ContainerResult) =>
    state === 'exited' && exitCode !== 0 && !(role === 'sidecar' && KILLED.has(exitCode));
  const bad = pod.containers.filter(exitedBadly);
  const blamed = bad.find(({ blamed }) => blamed) ?? bad.find(({ role }) => role !== 'sidecar') ?? bad[0];
  if (pod.outcome === 'stopped') {
    return scope.interruption === DAEMON_RETIRED
      ? { phase: 'succeeded' }
      : { phase: 'failed', message: whyEnding(scope, activation) };
  }
  if (pod.errorCause && CLUSTERS_DOING.has(pod.errorCause)) {
    return { phase: pod.outcome === 'error' ? 'error' : 'failed', message: pod.message };
  }
  if (pod.outcome === 'timedOut') {
    return {
      phase: 'failed',
      message: `Pod was active on the node longer than the specified deadline of ${formatDuration(plan.timeoutMs ?? 0)}`,
    };
  }
  if (blamed) return { phase: 'failed', message: `${blamed.name}: Error (exit code ${blamed.exitCode})` };
  if (pod.outcome !== 'succeeded') return { phase: pod.outcome, message: pod.message };
  return plan.daemon
    ? { phase: 'failed', message: 'the daemon exited while it was still needed' }
    : { phase: 'succeeded' };
}
