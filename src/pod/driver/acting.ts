// A container that is mocked acts its part instead of running. All else about its pod follows the usual rules.
import { onAbort } from '../../system/index.ts';
import type { ArtifactLocation } from '../artifacts.ts';
import type { ContainerLog, PodAttempt } from '../contract.ts';
import { PlanError } from '../errors.ts';
import type { ContainerPlan } from '../plan.ts';
import type { ContainerResult } from '../result.ts';
import type { Supervision } from './supervise.ts';

/** What a container does in place of running. With no fields, it succeeds at once and writes nothing. */
export interface Act {
  /** A sidecar or a daemon that has none serves until it is stopped. */
  readonly exitCode?: number;
  /** `Infinity` hangs: the container never ends by itself, nor gets ready. */
  readonly durationMs?: number;
  /** The container can't be started, for this reason. */
  readonly error?: string;
  readonly stdout?: string;
  readonly stderr?: string;
  /** Stands for standard output where that is captured, and is not logged. */
  readonly unloggedStdout?: string;
  readonly outputs?: ReadonlyMap<string, string>;
  /** What it writes to the outputs of the pod as a whole. */
  readonly podOutputs?: ReadonlyMap<string, string>;
  /** Where each of the artifacts that it makes can be found, if not where the plan would have saved it. */
  readonly artifacts?: ReadonlyMap<string, ArtifactLocation | undefined>;
}

/** The clock that acts take their time from. */
export interface ActClock {
  now(): number;
  /** Returns how to cancel. */
  at(time: number, callback: () => void): () => void;
}

export interface Script {
  readonly clock: ActClock;
  /** By container. */
  readonly acts: ReadonlyMap<string, Act>;
}

/** Of SIGTERM and SIGKILL. */
const EXIT_CODES = { stopped: 143, timedOut: 137 };

export async function actOut(
  container: ContainerPlan,
  role: ContainerResult['role'],
  { act, clock, attempt }: { readonly act: Act; readonly clock: ActClock; readonly attempt: PodAttempt },
  { stop, onReady }: Supervision,
): Promise<ContainerResult> {
  if (act.error !== undefined) throw new PlanError('config', act.error);
  const { name, label, timeoutMs = Infinity } = container;
  const startedAt = clock.now();
  attempt.onContainerStart(container);
  if (act.stdout !== undefined || act.stderr !== undefined) await print(act, attempt.openLog(container));

  const serves = onReady !== undefined && act.exitCode === undefined;
  const durationMs = serves ? Infinity : withTries(act, container);
  if (durationMs > 0 && act.durationMs !== Infinity) onReady?.();
  const lastsMs = Math.min(durationMs, timeoutMs);
  if (lastsMs > 0) await waitUntil(startedAt + lastsMs, clock, stop);

  const state = stop.aborted ? 'stopped' : durationMs > timeoutMs ? 'timedOut' : 'exited';
  const exitCode = state === 'exited' ? (act.exitCode ?? 0) : EXIT_CODES[state];
  const { stdout, outputs, artifacts } = state === 'exited' ? productsOf(act, container) : {};
  return {
    name,
    label,
    role,
    state,
    exitCode,
    mocked: true,
    startedAt,
    finishedAt: clock.now(),
    stdout,
    outputs,
    artifacts,
  };
}

/** Every try of a container goes the same way. */
function withTries({ durationMs = 0, exitCode }: Act, { retry }: ContainerPlan): number {
  return exitCode && retry?.retries ? durationMs + retry.retries * (retry.delayMs + durationMs) : durationMs;
}

async function print(act: Act, log: ContainerLog): Promise<void> {
  for (const stream of ['stderr', 'stdout'] as const) {
    const text = act[stream];
    if (text) await log.write(stream, Buffer.from(text));
  }
  log.end();
}

function waitUntil(time: number, clock: ActClock, stop: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    if (stop.aborted) return resolve();
    const wake = (): void => {
      cancel?.();
      stopListening();
      resolve();
    };
    const cancel = time === Infinity ? undefined : clock.at(time, wake);
    const stopListening = onAbort(stop, wake);
  });
}

function productsOf(act: Act, container: ContainerPlan): Pick<ContainerResult, 'stdout' | 'outputs' | 'artifacts'> {
  return {
    stdout: container.captureStdout ? (act.stdout ?? act.unloggedStdout ?? '') : undefined,
    outputs: container.outputs?.flatMap(({ name }) => {
      const value = act.outputs?.get(name);
      return value === undefined ? [] : { name, value };
    }),
    artifacts: container.artifacts?.flatMap(({ name, to }) =>
      act.artifacts?.has(name) ? { name, location: act.artifacts.get(name) ?? to } : [],
    ),
  };
}
