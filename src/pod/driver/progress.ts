import { MachineError } from '../../system/index.ts';
import { containerResults } from '../containers.ts';
import { PlanError } from '../errors.ts';
import type { PodPlan } from '../plan.ts';
import type { ContainerResult, PodResult } from '../result.ts';

type Verdict = Omit<PodResult, 'containers'>;

/** How far a pod has come and, once anything decides it, how it ends. The first cause stands. */
export class PodProgress {
  readonly ended = new Map<string, ContainerResult>();
  /** Sidecars, or a daemon's containers, that the pod is waiting for. */
  readonly unready = new Set<string>();
  readonly #halt = new AbortController();
  #verdict: Verdict | undefined;
  #culprit: string | undefined;
  #crash: { readonly error: unknown } | undefined;

  /** Aborted when all of the pod's containers must stop. */
  get stop(): AbortSignal {
    return this.#halt.signal;
  }

  /** Notes how the pod ends, and lets its other containers go on. */
  decide(verdict: Verdict, culprit?: string): void {
    if (this.#verdict) return;
    this.#verdict = verdict;
    this.#culprit = culprit;
  }

  halt(verdict: Verdict, culprit?: string): void {
    this.decide(verdict, culprit);
    this.#halt.abort();
  }

  timeOut(timeoutMs: number): void {
    const [waitedFor] = this.unready;
    const detail = waitedFor === undefined ? '' : `, and "${waitedFor}" was still not ready`;
    this.halt({ outcome: 'timedOut', message: `the pod ran past its timeout of ${timeoutMs / 1000}s${detail}` });
  }

  /** Halts the pod for something thrown. Only a `PlanError` is the pod's own; any other comes out of `result`. */
  fail(error: unknown, culprit?: string): void {
    if (error instanceof PlanError) {
      this.halt({ outcome: 'error', message: error.message, errorCause: error.about }, culprit);
    } else if (error instanceof MachineError || !this.stop.aborted) {
      // Once the pod is stopping, work that was cut short rejects in ways of its own.
      this.crash(error);
    }
  }

  crash(error: unknown): void {
    this.#crash ??= { error };
    this.#halt.abort();
  }

  result(plan: PodPlan): PodResult {
    if (this.#crash) throw this.#crash.error;
    const containers = containerResults(plan, (skipped) => {
      const result = this.ended.get(skipped.name) ?? skipped;
      return result.name === this.#culprit ? { ...result, blamed: true } : result;
    });
    return { ...(this.#verdict ?? { outcome: 'succeeded' }), containers };
  }
}
