import { onAbort, startTimer } from '../../system/index.ts';
import type { LivePod } from './live-pod.ts';
import type { ContainerPlan } from '../plan.ts';
import { awaitReadiness, awaitStartup } from './probes.ts';
import type { Container } from '../runtime.ts';

/** How a container is told to stop, and who waits for it to be ready. */
export interface Supervision {
  /** Awaited before its outputs are read, which the containers beside it may still be writing. */
  readonly othersEnded?: () => Promise<void>;
  readonly stop: AbortSignal;
  readonly graceMs: number;
  readonly onReady?: () => void;
}

export interface Exit {
  readonly state: 'exited' | 'timedOut' | 'stopped';
  readonly exitCode: number;
  /** Why a probe had it killed. */
  readonly fault?: unknown;
}

/** Watches a started container until it has ended: probes it, times it, and stops it when told to. */
export async function supervise(
  running: Container,
  container: ContainerPlan,
  live: LivePod,
  { stop, graceMs, onReady }: Supervision,
): Promise<Exit> {
  let state: Exit['state'] = 'exited';
  let fault: unknown;
  const probing = onReady || container.startupProbe ? new AbortController() : undefined;
  const undo: (() => void)[] = [];
  const kill = (): void => running.kill('SIGKILL');
  const endAs = (ending: Exit['state']): void => {
    if (state === 'exited') state = ending;
    probing?.abort();
  };

  const stopListening = onAbort(stop, () => {
    endAs('stopped');
    running.kill('SIGTERM');
    undo.push(startTimer(graceMs, kill), onAbort(live.attempt.hurry, kill));
  });
  undo.push(stopListening);
  if (container.timeoutMs !== undefined) {
    const cancel = startTimer(container.timeoutMs, () => {
      endAs('timedOut');
      kill();
    });
    undo.push(cancel);
  }
  const probe = async (signal: AbortSignal): Promise<void> => {
    const probed = { pod: live.pod, running, startedAt: Date.now(), signal };
    try {
      await awaitStartup(container, probed);
      if (onReady) await awaitReadiness(container, probed, live.attempt.onWaiting);
      if (!signal.aborted) onReady?.();
    } catch (error) {
      fault = error;
      endAs('stopped');
      kill();
    }
  };
  const probes = probing && probe(probing.signal);

  try {
    const exitCode = await running.exited;
    return { state, exitCode, fault };
  } finally {
    for (const step of undo) step();
    probing?.abort();
    await probes;
  }
}
