import { locksHeldBy, type Clock, type History, type LockRequest, type Locks } from '../kernel/index.ts';
import { onAbort } from '../system/index.ts';
import type { Database } from './database.ts';

const POLL_MS = 50;

interface Waiter {
  readonly request: LockRequest;
  readonly settle: (held: boolean) => void;
}

interface Claim {
  readonly ticket: number;
  readonly run: number;
  readonly uid: string;
}

interface Surroundings {
  /** Whether an engine is working on a run. */
  readonly isLive: (uid: string) => boolean;
  /** Whether a run that has none still has steps running, for which it keeps the locks that it holds. */
  readonly lingers?: (uid: string) => Promise<boolean>;
  /** Of this run, so far. */
  readonly history: () => History;
  readonly onFailure: (error: unknown) => void;
  readonly clock: Clock;
}

/**
 * One run's side of the mutexes and semaphores that all processes share. Each lock is a queue: holders, then waiters
 * by priority and age. A ticket gets its locks when it is within the limit in every one of its queues. One that waits
 * for a lock which is full keeps nobody from its other locks, since the holder may need those before it can let go.
 */
export class RunLocks implements Locks {
  readonly #database: Database;
  readonly #run: number;
  readonly #surroundings: Surroundings;
  readonly #tickets = new Map<string, { ticket: number; request: Pick<LockRequest, 'locks'> }>();
  readonly #waiters = new Map<number, Waiter>();
  /** The locks that this run waits for. */
  readonly #wanted = new Map<string, { limit: number; waiters: number }>();
  #cancelPoll: (() => void) | undefined;

  constructor(database: Database, run: number, surroundings: Surroundings) {
    this.#database = database;
    this.#run = run;
    this.#surroundings = surroundings;
    this.#inherit();
  }

  async acquire(key: string, request: LockRequest, signal: AbortSignal, onWait: () => void): Promise<boolean> {
    if (this.#tickets.has(key)) return true;
    if (signal.aborted) return false;
    const ticket = this.#enqueue(request);
    this.#tickets.set(key, { ticket, request });
    const granted = new Promise<boolean>((settle) => this.#wait(ticket, { request, settle }));
    this.#advance(request.locks.map(({ name }) => name));
    if (this.#waiters.has(ticket)) onWait();
    const stopListening = onAbort(signal, () => this.#settle(ticket, false));
    const held = await granted;
    stopListening();
    if (!held) this.release(key);
    return held;
  }

  release(key: string): void {
    const known = this.#tickets.get(key);
    if (!known) return;
    this.#tickets.delete(key);
    this.#database.run('DELETE FROM lock_tickets WHERE ticket = ?', known.ticket);
    this.#advance(known.request.locks.map(({ name }) => name));
  }

  /** Call once the run's pods are gone. */
  close(): void {
    this.#cancelPoll?.();
    this.#waiters.clear();
    if (this.#tickets.size > 0) this.#dropRun(this.#run);
    this.#tickets.clear();
  }

  /** What a killed engine held, and no other run has taken since, stays with the nodes that had it. */
  #inherit(): void {
    const left = this.#database.all<{ ticket: number; names: string }>(
      `SELECT ticket, json_group_array(name) AS names FROM lock_tickets JOIN lock_claims USING (ticket)
       WHERE run = ? AND held GROUP BY ticket`,
      this.#run,
    );
    const spare = new Map(left.map(({ ticket, names }) => [ticket, JSON.parse(names) as string[]]));
    for (const node of spare.size > 0 ? this.#surroundings.history().nodes.values() : []) {
      const locks = locksHeldBy(node);
      const isTheirs = (names: string[]) =>
        names.length === locks.length && locks.every(({ name }) => names.includes(name));
      const [ticket] = (locks.length > 0 && [...spare].find(([, names]) => isTheirs(names))) || [];
      if (ticket === undefined) continue;
      spare.delete(ticket);
      this.#tickets.set(node.key, { ticket, request: { locks } });
    }
    const kept = JSON.stringify([...this.#tickets.values()].map(({ ticket }) => ticket));
    this.#database.run(
      'DELETE FROM lock_tickets WHERE run = ? AND ticket NOT IN (SELECT value FROM json_each(?))',
      this.#run,
      kept,
    );
  }

  #enqueue({ locks, priority }: LockRequest): number {
    return this.#database.transaction(() => {
      const ticket = this.#database.run('INSERT INTO lock_tickets (run) VALUES (?)', this.#run);
      for (const { name, limit } of locks) {
        this.#database.run('INSERT OR IGNORE INTO lock_claims VALUES (?, ?, ?, ?, 0)', ticket, name, limit, priority);
      }
      return ticket;
    });
  }

  #wait(ticket: number, waiter: Waiter): void {
    this.#waiters.set(ticket, waiter);
    for (const { name, limit } of waiter.request.locks) {
      this.#wanted.set(name, { limit, waiters: (this.#wanted.get(name)?.waiters ?? 0) + 1 });
    }
    this.#pollSoon();
  }

  /** Other processes release locks, and die, without a word. */
  #pollSoon(): void {
    const { clock } = this.#surroundings;
    this.#cancelPoll ??= clock.at(clock.now() + POLL_MS, () => {
      void this.#poll().then(() => {
        this.#cancelPoll = undefined;
        if (this.#waiters.size > 0) this.#pollSoon();
      });
    });
  }

  #settle(ticket: number, held: boolean): void {
    const waiter = this.#waiters.get(ticket);
    this.#waiters.delete(ticket);
    for (const { name } of waiter?.request.locks ?? []) {
      const wanted = this.#wanted.get(name);
      if (wanted && --wanted.waiters === 0) this.#wanted.delete(name);
    }
    waiter?.settle(held);
  }

  async #poll(): Promise<void> {
    const { isLive, lingers, onFailure } = this.#surroundings;
    try {
      const claims = [...this.#wanted].flatMap(([name, { limit }]) => this.#front(name, limit));
      for (const [run, uid] of new Map(claims.map((claim) => [claim.run, claim.uid]))) {
        if (run === this.#run || isLive(uid)) continue;
        const keepsHeld = await lingers?.(uid);
        if (this.#waiters.size === 0) return;
        // Asked again under the write lock, so that tickets of a run that has just been resumed stay.
        this.#database.transaction(() => isLive(uid) || (keepsHeld ? this.#dropWaiting(run) : this.#dropRun(run)));
      }
      this.#advance([...this.#wanted.keys()]);
    } catch (error) {
      onFailure(error);
    }
  }

  #advance(names: readonly string[]): void {
    for (const name of names) {
      for (const { ticket } of this.#front(name, this.#wanted.get(name)?.limit ?? 0)) {
        const request = this.#waiters.get(ticket)?.request;
        if (request && this.#database.transaction(() => this.#grant(ticket, request))) this.#settle(ticket, true);
      }
    }
  }

  #grant(ticket: number, { locks }: LockRequest): boolean {
    const fits = locks.every(({ name, limit }) => this.#front(name, limit).some((claim) => claim.ticket === ticket));
    if (fits) this.#database.run('UPDATE lock_claims SET held = 1 WHERE ticket = ?', ticket);
    return fits;
  }

  #front(name: string, limit: number): Claim[] {
    return this.#database.all<Claim>(
      `SELECT ticket, run, uid FROM lock_claims AS claim JOIN lock_tickets USING (ticket) JOIN runs ON runs.id = run
       WHERE claim.name = ? AND (claim.held OR NOT EXISTS (
         SELECT 1 FROM lock_claims AS other WHERE other.ticket = claim.ticket AND other.name != claim.name
         AND other.capacity <= (SELECT count(*) FROM lock_claims WHERE name = other.name AND held = 1)))
       ORDER BY held DESC, priority DESC, ticket LIMIT ?`,
      name,
      Math.max(0, limit),
    );
  }

  #dropWaiting(run: number): void {
    this.#database.run(
      `DELETE FROM lock_tickets WHERE run = ?
       AND NOT EXISTS (SELECT 1 FROM lock_claims WHERE ticket = lock_tickets.ticket AND held)`,
      run,
    );
  }

  #dropRun(run: number): void {
    this.#database.run('DELETE FROM lock_tickets WHERE run = ?', run);
  }
}
