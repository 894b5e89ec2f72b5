import type { RunLocks } from '../../engine/lock-table.ts';
import type { Limiter } from '../../kernel/index.ts';
import { backoffMs, errorMessage, onAbort, pause } from '../../system/index.ts';
import { NotAtHand } from '../input/lookups.ts';
import type { ControlledKind } from '../kinds/kind.ts';
import type { Term } from '../settings.ts';
import { recordEvent } from '../status/events.ts';
import { endPods } from './pods.ts';
import { Requests } from './requests.ts';
import type { Summary } from './summary.ts';
import type { Tended } from './tended.ts';
import { takeTurn, type Verdict } from './turn.ts';

const FIRST_WAIT_MS = 500;
const LONGEST_WAIT_MS = 300_000;
/** A turn that lasted this long was held up by a new fault, and not by the last one again. */
const HEALTHY_TURN_MS = 60_000;

/** Sees one run through, whatever halts it on the way. Nothing that befalls it reaches another run. */
export class Tender {
  readonly requests: Requests;
  /** Resolves once the run has taken back the locks that it held, or has failed to for now. */
  readonly restored: Promise<void>;
  /** Never rejects. Gives nothing if the run is gone or the term is over. */
  readonly done: Promise<Verdict | undefined>;
  readonly #gone = new AbortController();
  readonly #leaving = new AbortController();

  /** `readers` bounds how many journals are being read at once. */
  constructor(shared: Term, kind: ControlledKind, summary: Summary, locks: RunLocks, readers: Limiter) {
    const { name, namespace } = summary.metadata;
    const term = { ...shared, log: shared.log.child({ kind: kind.kind, namespace, name }) };
    this.requests = new Requests(summary);
    this.update(summary);
    let markRestored = () => {};
    this.restored = new Promise((resolve) => (markRestored = resolve));
    const { signal } = this.#gone;
    const unlink = onAbort(term.signal, () => this.#gone.abort(term.signal.reason));
    onAbort(signal, () => this.#leaving.abort());
    const reading = async <T>(work: () => Promise<T>) => {
      const hasPlace = await readers.acquire(signal);
      return work().finally(() => {
        if (hasPlace) readers.release();
        markRestored();
      });
    };
    const run = {
      kind,
      locks,
      signal,
      reading,
      requests: this.requests,
      wanted: new Set<string>(),
      leaving: this.#leaving.signal,
    };
    this.done = tend(term, run).finally(() => {
      unlink();
      markRestored();
    });
  }

  update(summary: Summary): void {
    this.requests.update(summary);
    if (!summary.metadata.deletionTimestamp) return;
    if (summary.hasFinalizer) this.#leaving.abort();
    else this.abandon();
  }

  /** For a run that has been deleted. */
  abandon(): void {
    this.#gone.abort(new Error('the run was deleted'));
  }
}

async function tend(term: Term, run: Tended): Promise<Verdict | undefined> {
  const { log, metrics } = term;
  for (let failures = 0; !run.signal.aborted;) {
    const startedAt = Date.now();
    try {
      const verdict = await takeTurn(term, run);
      if (run.signal.aborted) break;
      run.locks.releaseAll();
      return verdict;
    } catch (error) {
      if (run.signal.aborted || error instanceof NotAtHand) continue;
      failures = Date.now() - startedAt > HEALTHY_TURN_MS ? 1 : failures + 1;
      const waitMs = Math.round(backoffMs(failures - 1, FIRST_WAIT_MS, LONGEST_WAIT_MS));
      const message = errorMessage(error);
      metrics.halts.inc();
      const stack = error instanceof TypeError ? error.stack : undefined;
      log.error({ error: message, stack, retryInMs: waitMs }, 'the run is held up');
      recordEvent(term, run.requests.summary, { type: 'Warning', reason: 'HeldUp', message });
      await pause(waitMs, run.signal);
    }
  }
  if (term.signal.aborted) return undefined;
  // Kubernetes would collect the pods too, but the locks must outlast them.
  await endPods(term, run.requests.summary, term.signal).catch((error: unknown) =>
    log.warn({ error: errorMessage(error) }, "a deleted run's pods are left to Kubernetes"),
  );
  run.locks.releaseAll();
  return undefined;
}
