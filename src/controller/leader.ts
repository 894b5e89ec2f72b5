// Leader election on a Lease, which other Kubernetes clients can read.
import { isAlreadyThere, isConflict, type KubeObject, type Resources } from '../kubernetes/index.ts';
import { onAbort, pause, withTimeLimit } from '../system/index.ts';

export const LEASES = { apiVersion: 'coordination.k8s.io/v1', plural: 'leases' };

export interface Lease extends KubeObject {
  readonly spec?: {
    readonly holderIdentity?: string;
    readonly leaseDurationSeconds?: number;
    readonly acquireTime?: string;
    readonly leaseTransitions?: number;
  };
}

export interface Candidacy {
  readonly leases: Resources<Lease>;
  readonly name: string;
  readonly identity: string;
  readonly durationSeconds: number;
  readonly signal: AbortSignal;
  /** Called after each try to get or keep the Lease, with the error if the API server gave no clear answer. */
  readonly onContact: (error?: unknown) => void;
}

export interface Leadership {
  readonly signal: AbortSignal;
  /** Throws once the term is over. It reads the clock, since a process that was frozen runs its timers late. */
  assertHeld(): void;
}

/** Calls `lead` for each term that is won, until the signal is aborted. It must end soon after its own signal is. */
export async function campaign(candidacy: Candidacy, lead: (leadership: Leadership) => Promise<void>): Promise<void> {
  const { signal, durationSeconds } = candidacy;
  const periodMs = (durationSeconds * 1000) / 8;
  // Others wait for the whole duration, so a third of it is left for writes under way to land or fail.
  const safeMs = (durationSeconds * 2000) / 3;
  const ballot = new Ballot(candidacy);
  while (!signal.aborted) {
    let renewedAt = performance.now();
    if ((await ballot.cast(safeMs)) !== 'held') {
      await pause(periodMs, signal);
      continue;
    }
    const term = new AbortController();
    const unlink = onAbort(signal, () => term.abort(new Error('the controller is stopping')));
    const depose = () => term.abort(new Error('the controller is no longer the leader'));
    const leftMs = () => renewedAt + safeMs - performance.now();
    const assertHeld = () => {
      if (leftMs() <= 0) depose();
      term.signal.throwIfAborted();
    };
    const renew = async () => {
      for (
        await pause(periodMs, term.signal);
        !term.signal.aborted;
        await pause(Math.min(periodMs, leftMs()), term.signal)
      ) {
        const askedAt = performance.now();
        const answer = leftMs() > 0 ? await ballot.cast(leftMs()) : 'taken';
        if (answer === 'held') renewedAt = askedAt;
        if (answer === 'taken') depose();
      }
    };
    await Promise.all([lead({ signal: term.signal, assertHeld }).finally(depose), renew()]).finally(unlink);
  }
  await ballot.withdraw();
}

class Ballot {
  readonly #candidacy: Candidacy;
  /** The holder's clock may be wrong, so a Lease expires when this process has seen no change for its duration. */
  #seen: { readonly version: string; readonly at: number } | undefined;
  #own: Lease | undefined;

  constructor(candidacy: Candidacy) {
    this.#candidacy = candidacy;
  }

  async cast(limitMs: number): Promise<'held' | 'taken' | 'unknown'> {
    try {
      const won = await withTimeLimit(limitMs, new AbortController().signal, (signal) => this.#take(signal));
      this.#candidacy.onContact();
      return won ? 'held' : 'taken';
    } catch (error) {
      this.#own = undefined;
      if (!isConflict(error) && !isAlreadyThere(error)) this.#candidacy.onContact(error);
      return 'unknown';
    }
  }

  /** Spares the next leader the wait. */
  async withdraw(): Promise<void> {
    const { leases, name, onContact } = this.#candidacy;
    if (!this.#own) return;
    const released = { ...this.#own, spec: { ...this.#own.spec, holderIdentity: undefined } };
    await leases.replace(name, released, { signal: AbortSignal.timeout(3000) }).catch(onContact);
  }

  async #take(signal: AbortSignal): Promise<boolean> {
    const { leases, name, identity, durationSeconds } = this.#candidacy;
    const options = { signal, patienceMs: 0 };
    const lease = this.#own ?? (await leases.find(name, options));
    const { holderIdentity, acquireTime, leaseTransitions = 0 } = lease?.spec ?? {};
    const isOwn = holderIdentity === identity;
    if (lease && holderIdentity && !isOwn && !this.#hasExpired(lease)) return false;
    // A MicroTime needs all six digits.
    const now = new Date().toISOString().replace('Z', '000Z');
    const spec = {
      holderIdentity: identity,
      leaseDurationSeconds: durationSeconds,
      renewTime: now,
      acquireTime: isOwn ? acquireTime : now,
      leaseTransitions: leaseTransitions + Number(lease !== undefined && !isOwn),
    };
    this.#own = await (lease
      ? leases.replace(name, { ...lease, spec }, options)
      : leases.create({ metadata: { name }, spec }, options));
    return true;
  }

  #hasExpired({ metadata: { resourceVersion: version }, spec }: Lease): boolean {
    if (this.#seen?.version !== version) this.#seen = { version, at: performance.now() };
    return performance.now() - this.#seen.at > (spec?.leaseDurationSeconds ?? 0) * 1000;
  }
}
