import { PlanError, type ContainerResult, type PodAttempt, type PodPlan, type PodResult } from '../../pod/index.ts';
import { backoffMs, KILLED, onAbort, pause, startTimer } from '../../system/index.ts';
import { watchStart } from './holdup.ts';
import { AGENT, containersOf, FOLDERS } from './layout.ts';
import { execIn } from './link/exec.ts';
import { Hearing } from './link/hearing.ts';
import type { Knocking } from './link/knocking.ts';
import { Link } from './link/link.ts';
import { carry } from './link/transfers.ts';
import { dnsLabel, NODE_LABEL } from './names.ts';
import { hasEnded, statusesOf, type PodState, type PodWatch } from './pod-watch.ts';
import type { Assignment } from './protocol.ts';
import { resultOf, type Verdict } from './result.ts';
import type { ClusterSetup } from './setup.ts';
import { DELETED, troubleOf, type Trouble } from './trouble.ts';

export interface SessionSetup {
  readonly setup: ClusterSetup;
  readonly watch: PodWatch;
  readonly knocking: Knocking;
  readonly pod: PodState;
  readonly plan: PodPlan;
  readonly attempt: PodAttempt;
  readonly isAdopted: boolean;
  readonly assignment: () => Promise<Assignment>;
}

/** How long the agent and the pod's status each wait for the other's side of a bad ending. */
const OTHER_SIDE_MS = 4000;
/** Beyond the grace period, for a stopped pod to save what it has and report. */
const STOP_PATIENCE_MS = 15_000;

/** The engine's dealings with one pod, from its creation or adoption until it is let go. */
export class Session {
  pod: PodState;
  /** Its containers have all ended, and its agent waits only to be released. */
  endsItself = false;
  readonly #given: SessionSetup;
  readonly #over = new AbortController();
  readonly #greeted = new AbortController();
  readonly #link: Link;
  readonly #hearing: Hearing;
  readonly #goneTold = new Set<string>();
  #linked: Promise<void> = Promise.resolve();
  #trouble: Trouble | undefined;
  #placedAt: number | undefined;
  /** The first may be of a try that was made before the agent ran. */
  #failuresWhileUp = 0;
  /** Aborted, and replaced, whenever anything changes. */
  #change = new AbortController();

  constructor(given: SessionSetup) {
    const { setup, pod, plan, attempt, assignment } = (this.#given = given);
    const [exec, signal] = [execIn(setup, pod.metadata.name), this.#over.signal];
    this.pod = pod;
    this.#hearing = new Hearing(plan, attempt, given.isAdopted, {
      onTransfer: (transfer, to) =>
        void carry(transfer, plan, { repository: setup.repository, exec }, signal).then((answer) =>
          this.#link.tell({ type: 'answer', to, ...answer }),
        ),
      onResult: () => this.#changed(),
    });
    const awaitChance = (failures: number) => this.#awaitChance(failures);
    const onGreeted = (): void => {
      if (!this.#greeted.signal.aborted) given.knocking.answeredAfter(Date.now() - (this.#placedAt ?? 0));
      this.#greeted.abort();
    };
    this.#link = new Link({
      exec,
      folders: FOLDERS,
      assignment,
      onEvent: this.#hearing.hear,
      awaitChance,
      onGreeted,
      signal,
    });
  }

  /** Resolves when the pod has ended or, on a halt, at once. */
  async attend(): Promise<PodResult> {
    const { watch, plan, attempt } = this.#given;
    const node = this.pod.metadata.labels?.[NODE_LABEL] ?? '';
    const stopFollowing = watch.follow(node, (pod, isGone) => this.#see(pod, isGone));
    onAbort(this.#over.signal, stopFollowing);
    for (const pod of watch.pods(node)) this.#see(pod, false);

    const ended = new AbortController();
    try {
      const verdict = await new Promise<Verdict | undefined>((resolve, reject) => {
        this.#linked = this.#link.keepUp().catch(reject);
        this.#awaitEnding().then(resolve, reject);
        this.#watchStart(ended.signal).catch(reject);
        onAbortUntil(ended.signal, attempt.signal, () => this.#stop(resolve, ended.signal));
        onAbortUntil(ended.signal, attempt.hurry, () => this.#link.tell({ type: 'hurry' }));
      }).catch((error: unknown): Verdict => {
        if (error instanceof PlanError) return { outcome: 'error', errorCause: error.about, message: error.message };
        throw error;
      });
      const { report } = this.#hearing;
      this.endsItself =
        report?.endsItself === true && this.#trouble?.errorCause !== 'pod' && !this.pod.metadata.deletionTimestamp;
      return { ...resultOf(plan, report?.result, verdict, this.#hearing), host: this.pod.spec.nodeName };
    } finally {
      ended.abort();
      this.#hearing.end();
    }
  }

  /** Lets the agent exit. Gives whether it heard. */
  async release(patienceMs: number): Promise<boolean> {
    this.#link.tell({ type: 'release' });
    const cancel = startTimer(patienceMs, () => this.hangUp());
    await this.#linked.finally(cancel);
    const wasHeard = !this.#over.signal.aborted;
    this.hangUp();
    return wasHeard;
  }

  hangUp(): void {
    this.#over.abort();
    this.#changed();
  }

  /** Gives what overrules or stands in for the agent's report, if anything does. */
  async #awaitEnding(): Promise<Verdict | undefined> {
    const hearing = this.#hearing;
    await this.#until(() => hearing.report !== undefined || this.#trouble !== undefined);
    if (!hearing.report && this.#link.isAssigned && this.#link.problem === undefined) {
      this.#link.tell({ type: 'stop' });
      await this.#until(() => hearing.report !== undefined, OTHER_SIDE_MS);
    }
    const result = hearing.report?.result;
    if (!result) return this.#trouble;
    if (result.outcome === 'stopped' && !this.#given.attempt.signal.aborted) {
      await this.#until(() => this.#trouble !== undefined, OTHER_SIDE_MS);
      return this.#trouble ?? DELETED;
    }
    // Only the status tells a container that ran out of memory, or was evicted, from one that killed itself.
    const killed = result.containers.find(
      ({ blamed, state, exitCode }) => blamed && state === 'exited' && exitCode === KILLED,
    );
    if (killed) await this.#until(() => this.#trouble !== undefined || this.#hasTerminated(killed), OTHER_SIDE_MS);
    return killed || result.errorCause === 'config' ? this.#trouble : undefined;
  }

  #stop(settle: (verdict: Verdict) => void, ended: AbortSignal): void {
    const { plan, attempt, isAdopted } = this.#given;
    const giveUp = (): void => settle({ outcome: 'stopped' });
    const hasBegun = this.#link.isAssigned ?? (isAdopted && this.pod.spec.nodeName !== undefined);
    if (isHalt(attempt.signal) || !hasBegun) {
      this.hangUp();
      return giveUp();
    }
    this.#link.tell({ type: 'stop' });
    // An agent that can be reached will report, however long it takes to save what a step left.
    const limit = (ms: number): void => {
      const cancel = startTimer(ms, () => (this.#link.problem ? giveUp() : limit(ms)));
      onAbort(ended, cancel);
    };
    limit((plan.gracePeriodMs ?? 30_000) + STOP_PATIENCE_MS);
    onAbortUntil(ended, attempt.hurry, () => limit(OTHER_SIDE_MS));
  }

  async #watchStart(ended: AbortSignal): Promise<void> {
    const { plan, setup, watch, attempt } = this.#given;
    onAbort(ended, () => this.#greeted.abort());
    const pod = () => this.pod;
    const othersRun = () => watch.pods().some((other) => other.spec.nodeName !== undefined && !hasEnded(other));
    const unreachable = () => (this.#failuresWhileUp > 1 ? this.#link.problem : undefined);
    const onWaiting = (reason?: string) => attempt.onWaiting?.(reason);
    const trouble = await watchStart({ plan, setup, pod, othersRun, unreachable, onWaiting }, this.#greeted.signal);
    this.#trouble ??= trouble;
    this.#changed();
  }

  #see(pod: PodState, isGone: boolean): void {
    if (pod.metadata.uid !== this.pod.metadata.uid) return;
    this.pod = pod;
    this.#trouble ??= troubleOf(pod, isGone);
    const ended = new Map(statusesOf(pod).map(({ name, state }) => [name, state?.terminated]));
    containersOf(this.#given.plan).forEach(({ name }, index) => {
      const ending = ended.get(dnsLabel(name));
      if (!ending || this.#hearing.started.size > 0 || this.#goneTold.has(name)) return;
      this.#goneTold.add(name);
      const why = `"${name}" ended before its turn, with code ${ending.exitCode}: ${ending.message ?? ending.reason}`;
      this.#link.tell({ type: 'gone', index, why });
    });
    if (isGone) this.hangUp();
    else this.#changed();
  }

  async #awaitChance(failures: number): Promise<void> {
    await this.#until(() => this.pod.spec.nodeName !== undefined);
    this.#placedAt ??= Date.now();
    if (failures > 0 && this.#isAgentUp()) this.#failuresWhileUp++;
    if (this.#isAgentUp() || this.#greeted.signal.aborted)
      return pause(failures && backoffMs(failures, 100, 5000), this.#over.signal);
    await this.#given.knocking.wait(Date.now() - this.#placedAt, failures === 0, (ms) =>
      this.#until(() => this.#isAgentUp(), ms),
    );
  }

  #isAgentUp(): boolean {
    return statusesOf(this.pod).some(({ name, state }) => name === AGENT && state?.running);
  }

  #hasTerminated(container: ContainerResult): boolean {
    return statusesOf(this.pod).some(({ name, state }) => name === dnsLabel(container.name) && state?.terminated);
  }

  async #until(holds: () => boolean, limitMs = Infinity): Promise<void> {
    const deadline = Date.now() + limitMs;
    while (!holds() && !this.#over.signal.aborted && Date.now() < deadline) {
      await pause(deadline - Date.now(), this.#change.signal);
    }
  }

  #changed(): void {
    const before = this.#change;
    this.#change = new AbortController();
    before.abort();
  }
}

/** The engine is going away, and another may take over. */
function isHalt(signal: AbortSignal): boolean {
  return signal.aborted && (signal.reason as { cause?: unknown } | undefined)?.cause === 'halt';
}

/** Listens to `signal` only until `ended` is aborted. */
function onAbortUntil(ended: AbortSignal, signal: AbortSignal, listener: () => void): void {
  onAbort(ended, onAbort(signal, listener));
}
