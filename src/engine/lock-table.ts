import type { LockRequest, Locks } from '../kernel/index.ts';
import { onAbort } from '../system/index.ts';

interface Ticket {
  readonly request: LockRequest;
  /** When its run was created, which a restart doesn't change. */
  readonly age: number;
  readonly namespace: string;
  grant?: () => void;
}

interface Queue {
  readonly holders: Set<Ticket>;
  /** By priority, then by age, then in the order of asking. */
  readonly waiters: Ticket[];
  /** Overrules the limits that the tickets came with. */
  limit?: number;
}

/** One run's side of the table. It outlasts a halt, since the run's pods do. */
export interface RunLocks extends Locks {
  /** Takes, whatever the limits, what the journal says that a node holds. */
  restore(key: string, locks: LockRequest['locks']): void;
  /** Call once the run's pods are gone. */
  releaseAll(): void;
}

/**
 * Mutexes and semaphores in memory, where one process drives all the runs: a test, or the controller's leader, which
 * finds the holders in their journals. A ticket that waits for a full lock keeps nobody from its other locks.
 */
export class LockTable {
  readonly #queues = new Map<string, Queue>();
  #isOpen = false;

  /** Nothing is granted before this, which is for when every holder has been restored. */
  open(): void {
    this.#isOpen = true;
    this.#advance([...this.#queues.keys()]);
  }

  /** The locks that a run of their own namespace waits for. */
  awaitedAtHome(): string[] {
    const isAwaited = (name: string, { waiters }: Queue) =>
      waiters.some(({ namespace }) => name.startsWith(`${namespace}/`));
    return [...this.#queues].flatMap(([name, queue]) => (isAwaited(name, queue) ? name : []));
  }

  /** Lasts until nobody holds the lock or waits for it. */
  resize(name: string, limit: number): void {
    const queue = this.#queues.get(name);
    if (!queue || queue.limit === limit) return;
    queue.limit = limit;
    this.#advance([name]);
  }

  forRun(age: number, namespace = ''): RunLocks {
    const tickets = new Map<string, Ticket>();
    const release = (key: string) => {
      const ticket = tickets.get(key);
      tickets.delete(key);
      if (ticket) this.#withdraw(ticket);
    };
    return {
      release,
      releaseAll: () => [...tickets.keys()].reverse().forEach(release),
      restore: (key, locks) => {
        if (tickets.has(key)) return;
        const ticket = { request: { locks, priority: 0 }, age, namespace };
        tickets.set(key, ticket);
        for (const { name } of locks) this.#queue(name).holders.add(ticket);
      },
      acquire: async (key, request, signal, onWait) => {
        if (tickets.has(key)) return true;
        if (signal.aborted) return false;
        const ticket: Ticket = { request, age, namespace };
        tickets.set(key, ticket);
        let stopListening = () => {};
        const held = await new Promise<boolean>((settle) => {
          ticket.grant = () => settle(true);
          if (!this.#enqueue(ticket)) onWait();
          stopListening = onAbort(signal, () => settle(false));
        });
        stopListening();
        if (!held) release(key);
        return held;
      },
    };
  }

  #queue(name: string): Queue {
    const queue = this.#queues.get(name) ?? { holders: new Set(), waiters: [] };
    this.#queues.set(name, queue);
    return queue;
  }

  /** Gives whether it was granted at once. */
  #enqueue(ticket: Ticket): boolean {
    const isAhead = ({ request, age }: Ticket) => (request.priority - ticket.request.priority || ticket.age - age) >= 0;
    for (const { name } of ticket.request.locks) {
      const { waiters } = this.#queue(name);
      waiters.splice(waiters.findLastIndex(isAhead) + 1, 0, ticket);
    }
    const isFree = this.#isOpen && this.#fits(ticket);
    if (isFree) this.#grant(ticket);
    return isFree;
  }

  #withdraw(ticket: Ticket): void {
    const names = ticket.request.locks.map(({ name }) => name);
    for (const name of names) {
      const { holders, waiters } = this.#queue(name);
      if (!holders.delete(ticket)) waiters.splice(waiters.indexOf(ticket), 1);
      if (holders.size + waiters.length === 0) this.#queues.delete(name);
    }
    this.#advance(names);
  }

  /** Whoever fits is granted at once, so nobody who is ahead and could go is ever passed. */
  #advance(names: readonly string[]): void {
    if (!this.#isOpen) return;
    for (;;) {
      const fronts = names.flatMap((name) => this.#firstThatFits(name) ?? []);
      const [next] = fronts.sort((a, b) => b.request.priority - a.request.priority || a.age - b.age);
      if (!next) return;
      this.#grant(next);
    }
  }

  #firstThatFits(name: string): Ticket | undefined {
    return this.#queues.get(name)?.waiters.find((ticket) => this.#fits(ticket));
  }

  #fits({ request }: Ticket): boolean {
    return request.locks.every(({ name, limit }) => {
      const queue = this.#queue(name);
      return queue.holders.size < (queue.limit ?? limit);
    });
  }

  #grant(ticket: Ticket): void {
    for (const { name } of ticket.request.locks) {
      const { holders, waiters } = this.#queue(name);
      waiters.splice(waiters.indexOf(ticket), 1);
      holders.add(ticket);
    }
    ticket.grant?.();
  }
}
