import type { LockTable } from '../../engine/lock-table.ts';
import { Limiter, systemClock } from '../../kernel/index.ts';
import { isConflict } from '../../kubernetes/index.ts';
import { errorMessage } from '../../system/index.ts';
import type { ControlledKind } from '../kinds/kind.ts';
import type { Term } from '../settings.ts';
import { needsWork, type Summary } from './summary.ts';
import { Tender } from './tender.ts';

const READERS = 8;
const RETRY_MS = 30_000;

/** Gives each run that needs work a tender, and deletes finished runs when their time is up. All is kept by uid. */
export class RunTable {
  readonly #term: Term;
  readonly #locks: LockTable;
  readonly #readers = new Limiter(READERS);
  readonly #tenders = new Map<string, Tender>();
  /** The watch may still bring older versions of a settled run, and brings every step of a foreign one. */
  readonly #closed = new Set<string>();
  /** Those whose retry or deletion was asked for while they had a tender, which may have been too far on to see it. */
  readonly #reopened = new Set<string>();
  readonly #expiries = new Map<string, () => void>();
  /** Requests to cancel a part, until they are handed to its run's tender, which may not be there yet. */
  readonly #cancelledParts = new Map<string, Summary>();

  constructor(term: Term, locks: LockTable) {
    this.#locks = locks;
    this.#term = term;
  }

  onChange(kind: ControlledKind, summary: Summary, before?: Summary): void {
    const { uid, deletionTimestamp } = summary.metadata;
    if (summary.partOf) return this.#onPart(summary);
    this.#expire(kind, summary);
    const tender = this.#tenders.get(uid);
    const isReopened =
      before && ((before.end && !summary.end) || deletionTimestamp !== before.metadata.deletionTimestamp);
    if (isReopened) this.#closed.delete(uid);
    if (isReopened && tender) this.#reopened.add(uid);
    if (tender) tender.update(summary);
    else if (needsWork(summary) && !this.#closed.has(uid)) this.#tend(kind, summary);
  }

  onDelete({ metadata: { uid } }: Summary): void {
    this.#tenders.get(uid)?.abandon();
    this.#expiries.get(uid)?.();
    for (const table of [this.#closed, this.#expiries, this.#cancelledParts]) table.delete(uid);
  }

  /** Call once every run that can hold a lock has been handed in. */
  async openLocks(): Promise<void> {
    await Promise.all([...this.#tenders.values()].map(({ restored }) => restored));
    this.#locks.open();
  }

  /** Call once the term is over. */
  async close(): Promise<void> {
    for (const cancel of this.#expiries.values()) cancel();
    await Promise.all([...this.#tenders.values()].map(({ done }) => done));
  }

  #tend(kind: ControlledKind, summary: Summary): void {
    if (this.#term.signal.aborted) return;
    const { uid, namespace, creationTimestamp } = summary.metadata;
    const tender = new Tender(
      this.#term,
      kind,
      summary,
      this.#locks.forRun(Date.parse(creationTimestamp), namespace),
      this.#readers,
    );
    this.#tenders.set(uid, tender);
    for (const part of this.#cancelledParts.values()) this.#onPart(part);
    void tender.done.then((verdict) => {
      this.#tenders.delete(uid);
      const latest = tender.requests.summary;
      const isReopened = this.#reopened.delete(uid);
      if (verdict === undefined) return;
      if (isReopened || (verdict === 'waiting' && !latest.isPending)) this.onChange(kind, latest);
      else if (verdict !== 'waiting') this.#closed.add(uid);
    });
  }

  #onPart(part: Summary): void {
    const { metadata, partOf, ending, end } = part;
    if (!partOf || !ending || end) return void this.#cancelledParts.delete(metadata.uid);
    this.#cancelledParts.set(metadata.uid, part);
    const requests = this.#tenders.get(partOf.uid)?.requests;
    // Anyone can put a label on an object, but only in their own namespace.
    if (requests && requests.summary.metadata.namespace === metadata.namespace) requests.cancel(partOf.key);
  }

  #expire(kind: ControlledKind, summary: Summary, time = summary.expiresAt): void {
    const { client, signal, log } = this.#term;
    const { name, namespace, uid, deletionTimestamp } = summary.metadata;
    this.#expiries.get(uid)?.();
    this.#expiries.delete(uid);
    if (time === undefined || !summary.end || !summary.isOurs || deletionTimestamp || signal.aborted) return;
    const remove = () =>
      void client
        .resources(kind.type, namespace)
        .delete(name, { uid, signal })
        .catch((error: unknown) => {
          if (isConflict(error) || signal.aborted) return;
          log.warn({ namespace, name, error: errorMessage(error) }, 'an expired run could not be deleted');
          this.#expire(kind, summary, Date.now() + RETRY_MS);
        });
    this.#expiries.set(uid, systemClock.at(time, remove));
  }
}
