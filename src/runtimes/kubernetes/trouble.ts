// Reading a pod's status for what keeps it from running, or has ended it from outside.
import type { PodResult } from '../../pod/index.ts';
import { AGENT, FORSAKEN_CODE, INSTALLER } from './layout.ts';
import { hasEnded, statusesOf, type ContainerStatus, type PodState } from './pod-watch.ts';

export interface Trouble extends Required<Pick<PodResult, 'outcome' | 'errorCause' | 'message'>> {
  /** As the pod names it. */
  readonly container?: string;
}

export const DELETED: Trouble = { outcome: 'error', errorCause: 'deleted', message: 'pod deleted' };

const FORSAKEN: Trouble = {
  outcome: 'error',
  errorCause: 'pod',
  message: "the pod's agent can't be reached through pods/exec",
};

const BAD_IMAGE = new Set(['ImagePullBackOff', 'InvalidImageName', 'ErrImageNeverPull', 'ImageInspectError']);
const HOPELESS_PULL = /not found|manifest unknown|unauthorized|denied|no match for platform/i;
const BAD_CONFIG = new Set(['CreateContainerConfigError', 'CreateContainerError', 'RunContainerError']);
/** The kubelet says these when it is only slow. */
const PASSING = /failed to sync|deadline exceeded|is reserved for/;
const NEVER_RAN = new Set(['StartError', 'ContainerCannotRun']);

/** Causes come before their effects: a pod that is evicted is also deleted, and its containers are killed. */
export function troubleOf(pod: PodState, isGone: boolean): Trouble | undefined {
  const { reason, message, conditions = [] } = pod.status ?? {};
  const disruption = conditions.find(({ type, status }) => type === 'DisruptionTarget' && status === 'True');
  const isLeaving = isGone || pod.metadata.deletionTimestamp !== undefined;
  if (reason === 'Evicted' || (disruption && (isLeaving || hasEnded(pod)))) {
    const why = message ?? disruption?.message ?? disruption?.reason;
    return { outcome: 'failed', errorCause: 'evicted', message: `the pod was evicted: ${why}` };
  }
  if (isLeaving) return DELETED;
  if (pod.status?.phase === 'Failed' && reason) {
    return { outcome: 'failed', errorCause: 'pod', message: `the pod failed (${reason}): ${message ?? ''}` };
  }
  const statuses = statusesOf(pod);
  for (const check of [imageTrouble, memoryTrouble, helperTrouble, startTrouble]) {
    for (const status of statuses) {
      const trouble = check(status, statuses);
      if (trouble) return trouble;
    }
  }
  return undefined;
}

function imageTrouble({ name, image, state }: ContainerStatus): Trouble | undefined {
  const { reason = '', message = '' } = state?.waiting ?? {};
  if (!BAD_IMAGE.has(reason) && !(reason === 'ErrImagePull' && HOPELESS_PULL.test(message))) return undefined;
  const way = name === AGENT || name === INSTALLER ? '; map it with --image, or name your own with --agent-image' : '';
  const text = `the cluster can't pull ${image} for "${name}": ${message || reason}${way}`;
  return { outcome: 'error', errorCause: 'image', message: text, container: name };
}

function memoryTrouble({ name, state }: ContainerStatus): Trouble | undefined {
  const { reason, exitCode } = state?.terminated ?? {};
  // The kernel may have killed only a child, which the command survived.
  if (reason !== 'OOMKilled' || exitCode === 0) return undefined;
  return {
    outcome: 'failed',
    errorCause: 'memory',
    message: `${name}: OOMKilled (exit code ${exitCode})`,
    container: name,
  };
}

function helperTrouble({ name, image, state }: ContainerStatus): Trouble | undefined {
  const { exitCode, message } = state?.terminated ?? {};
  if (exitCode === undefined || (name !== AGENT && (name !== INSTALLER || exitCode === 0))) return undefined;
  if (name === AGENT && exitCode === FORSAKEN_CODE) return FORSAKEN;
  const needs = name === AGENT ? 'Node.js 20.19 or later' : 'a static busybox';
  const said = message?.trim() ? `: ${message.trim()}` : '';
  const text = `"${name}", which windlass adds to the pod, ended with code ${exitCode}${said}. Its image (${image}) must have ${needs}`;
  return { outcome: 'error', errorCause: 'pod', message: text };
}

function startTrouble({ name, state }: ContainerStatus, all: readonly ContainerStatus[]): Trouble | undefined {
  const { reason = '', message = '' } = state?.waiting ?? state?.terminated ?? {};
  if (!(BAD_CONFIG.has(reason) && !PASSING.test(message)) && !NEVER_RAN.has(reason)) return undefined;
  // Without the shim nothing can start, and why it is missing says more.
  const installer = all.find((status) => status.name === INSTALLER)?.state?.waiting;
  if (installer?.reason === 'ErrImagePull') return undefined;
  return {
    outcome: 'error',
    errorCause: 'config',
    message: `"${name}" can't start: ${message || reason}`,
    container: name,
  };
}

/** Its agent gave up waiting for an engine before anything had run. */
export const isForsaken = (pod: PodState): boolean => troubleOf(pod, false) === FORSAKEN;

/** Why the scheduler finds no node, and whether that passes by itself as other pods end or a volume is made. */
export function unschedulable({
  spec,
  status,
}: PodState): { readonly why: string; readonly isQueued: boolean } | undefined {
  const condition = status?.conditions?.find(({ type, status: value }) => type === 'PodScheduled' && value === 'False');
  if (!condition || spec.nodeName) return undefined;
  const why = (condition.message ?? condition.reason ?? '').replace(/\.? (no new claims|preemption:).*/s, '');
  return { why, isQueued: condition.reason !== 'Unschedulable' || /Too many pods|free ports/.test(why) };
}
