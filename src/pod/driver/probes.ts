import { openHttp } from '../../http/index.ts';
import { errorMessage, MachineError, pause, withTimeLimit } from '../../system/index.ts';
import { PlanError } from '../errors.ts';
import type { ContainerPlan, Probe } from '../plan.ts';
import type { Container, Pod } from '../runtime.ts';

/** Pipelines written for slow engines count on a server having come up by the time its client does. */
const HEAD_START_MS = 300;
const QUIET_WAIT_MS = 3000;
const SHORTEST_POLL_MS = 5;

interface Probed {
  readonly pod: Pod;
  readonly running: Container;
  readonly startedAt: number;
  /** Aborted when the container ends or is told to. */
  readonly signal: AbortSignal;
}

/** Rejects with a `PlanError` once the startup probe has had the time that Kubernetes would give it. */
export async function awaitStartup({ name, startupProbe: probe }: ContainerPlan, probed: Probed): Promise<void> {
  if (!probe) return;
  const allowedMs = probe.initialDelayMs + probe.failureThreshold * probe.periodMs;
  const problem = await poll(probe, probed, probed.startedAt + allowedMs);
  if (problem === undefined) return;
  throw new PlanError('sidecar', `"${name}" did not pass its startup probe within ${allowedMs / 1000}s: ${problem}`);
}

/** As on Kubernetes, a readiness probe may take as long as the pod has. */
export async function awaitReadiness(
  { name, startupProbe, readinessProbe }: ContainerPlan,
  probed: Probed,
  onWaiting?: (reason?: string) => void,
): Promise<void> {
  if (readinessProbe) {
    const problem = await poll(
      readinessProbe,
      probed,
      probed.startedAt + readinessProbe.initialDelayMs + QUIET_WAIT_MS,
    );
    if (problem === undefined) return;
    onWaiting?.(`waiting for "${name}" to be ready: ${problem}`);
    await poll(readinessProbe, probed, Infinity);
    onWaiting?.();
  } else if (!startupProbe) await pause(HEAD_START_MS, probed.signal);
}

/** Gives the last problem if the deadline passes. Polls slow down as time goes on, until they are a period apart. */
async function poll(probe: Probe, probed: Probed, deadline: number): Promise<string | undefined> {
  const { signal } = probed;
  const since = probed.startedAt + probe.initialDelayMs;
  await pause(since - Date.now(), signal);
  let successes = 0;
  while (!signal.aborted) {
    const problem = await tryOnce(probe, probed);
    successes = problem === undefined ? successes + 1 : 0;
    if (signal.aborted || successes >= Math.max(1, probe.successThreshold)) break;
    if (problem !== undefined && Date.now() >= deadline) return problem;
    const eagerMs = problem === undefined ? Infinity : (Date.now() - since) / 8;
    await pause(Math.max(SHORTEST_POLL_MS, Math.min(probe.periodMs, eagerMs)), signal);
  }
  return undefined;
}

function tryOnce({ check, timeoutMs }: Probe, probed: Probed): Promise<string | undefined> {
  return withTimeLimit(timeoutMs, probed.signal, async (signal) => {
    try {
      const problem = await runCheck(check, probed, signal);
      return signal.aborted ? errorMessage(signal.reason) : problem;
    } catch (error) {
      if (error instanceof MachineError) throw error;
      return errorMessage(signal.aborted ? signal.reason : error);
    }
  });
}

async function runCheck(
  check: Probe['check'],
  { pod, running }: Probed,
  signal: AbortSignal,
): Promise<string | undefined> {
  if (check.kind === 'exec') {
    const exitCode = await running.exec(check.command, signal);
    return exitCode === 0 ? undefined : `its command exited with code ${exitCode}`;
  }
  const host = check.host || pod.ip;
  const connect = (): ReturnType<Pod['connect']> => pod.connect(host, check.port, signal);
  if (check.kind === 'tcp') {
    (await connect()).destroy();
    return undefined;
  }
  const url = `${check.scheme}://${host.includes(':') ? `[${host}]` : host}:${check.port}/${check.path.replace(/^\//, '')}`;
  const request = { url, headers: check.headers, insecure: true, direct: true, followRedirects: false };
  const { statusCode = 0 } = (await openHttp(connect, request, signal)).destroy();
  return statusCode >= 200 && statusCode < 400 ? undefined : `the server answered ${statusCode}`;
}
