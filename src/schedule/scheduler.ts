import { systemClock, type Clock } from '../kernel/index.ts';
import { CronJob } from './cron-job.ts';
import type { CronWorkflow, ScheduleHost } from './host.ts';

const RETRY_MS = 5000;

interface Entry {
  readonly job: CronJob;
  cancelTimer?: () => void;
  /** A turn is waiting for the one under way, and will see whatever has happened by then. */
  isQueued?: boolean;
}

type Named = Pick<CronWorkflow['metadata'], 'namespace' | 'name'>;

const keyOf = ({ namespace, name }: Named) => `${namespace}/${name}`;

/** Gives each CronWorkflow a turn when it is due, when it changes, and when one of its workflows does. */
export class Scheduler {
  readonly #host: ScheduleHost;
  readonly #clock: Clock;
  readonly #entries = new Map<string, Entry>();
  /** The last turn of each CronWorkflow, while any is under way. */
  readonly #turns = new Map<string, Promise<void>>();

  constructor(host: ScheduleHost, clock = systemClock) {
    this.#host = host;
    this.#clock = clock;
  }

  /** Call for each CronWorkflow at the start, and whenever one is made or changed. */
  set(cron: CronWorkflow): void {
    const known = this.#entries.get(keyOf(cron.metadata));
    if (known?.job.cron.metadata.uid === cron.metadata.uid) known.job.cron = cron;
    else {
      this.remove(cron.metadata);
      this.#entries.set(keyOf(cron.metadata), { job: new CronJob(cron, this.#host) });
    }
    this.refresh(cron.metadata);
  }

  remove(cron: Named): void {
    this.#entries.get(keyOf(cron))?.cancelTimer?.();
    this.#entries.delete(keyOf(cron));
  }

  /** Call when a workflow with this CronWorkflow's label starts, ends or is deleted. */
  refresh(cron: Named): void {
    const key = keyOf(cron);
    const entry = this.#entries.get(key);
    if (!entry || entry.isQueued) return;
    entry.isQueued = true;
    const turn = (this.#turns.get(key) ?? Promise.resolve()).then(async () => {
      entry.isQueued = false;
      if (this.#entries.get(key) === entry) await this.#turn(key, entry);
      if (this.#turns.get(key) === turn) this.#turns.delete(key);
    });
    this.#turns.set(key, turn);
  }

  /** Resolves when no turn is under way. */
  async settled(): Promise<void> {
    while (this.#turns.size > 0) await Promise.all(this.#turns.values());
  }

  stop(): Promise<void> {
    for (const { job } of this.#entries.values()) this.remove(job.cron.metadata);
    return this.settled();
  }

  async #turn(key: string, entry: Entry): Promise<void> {
    const { job } = entry;
    entry.cancelTimer?.();
    const next = await job.turn(this.#clock.now()).catch((error: unknown) => {
      this.#host.onError(job.cron, error);
      return this.#clock.now() + RETRY_MS;
    });
    if (next === undefined || this.#entries.get(key) !== entry) return;
    entry.cancelTimer = this.#clock.at(next, () => this.refresh(job.cron.metadata));
  }
}
