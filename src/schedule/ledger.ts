import type { CronFacts } from '../argo/cron/variables.ts';
import { formatTime } from '../dialect/index.ts';
import type { CronStatus, CronWorkflow, ScheduledWorkflow } from './host.ts';
import { API_VERSION } from './workflow.ts';

type Fault = 'SpecError' | 'SubmissionError';

/** One CronWorkflow's status. The scheduler is its only writer, so it is read from the resource only once. */
export class Ledger {
  #status: CronStatus;
  readonly #namespace: string;

  constructor({ metadata, status = {} }: CronWorkflow) {
    this.#namespace = metadata.namespace;
    this.#status = {
      active: status.active ?? [],
      lastScheduledTime: status.lastScheduledTime ?? undefined,
      conditions: status.conditions ?? [],
      succeeded: status.succeeded ?? 0,
      failed: status.failed ?? 0,
      phase: status.phase || 'Active',
    };
  }

  get status(): CronStatus {
    return this.#status;
  }

  get lastScheduledTime(): number | undefined {
    const { lastScheduledTime } = this.#status;
    return lastScheduledTime ? Date.parse(lastScheduledTime) : undefined;
  }

  factsOf({ metadata: { name, namespace, labels = {}, annotations = {} } }: CronWorkflow): CronFacts {
    const { succeeded, failed } = this.#status;
    return { name, namespace, labels, annotations, succeeded, failed, lastScheduledTime: this.lastScheduledTime };
  }

  /** Counts the workflows that have ended since the last look. */
  observe(workflows: readonly ScheduledWorkflow[]): void {
    const { active, succeeded, failed } = this.#status;
    const wereActive = new Set(active.map(({ uid }) => uid));
    const ends = workflows.flatMap(({ uid, end }) => (end && wereActive.has(uid) ? end : []));
    const successes = ends.filter((end) => end.succeeded).length;
    this.#change({
      active: workflows.filter(({ end }) => !end).map(({ name, uid }) => this.#referenceTo(name, uid)),
      succeeded: succeeded + successes,
      failed: failed + ends.length - successes,
    });
  }

  started(time: number, name: string, uid: string | undefined): void {
    const added = uid === undefined ? [] : [this.#referenceTo(name, uid)];
    this.#change({ active: [...this.#status.active, ...added], lastScheduledTime: formatTime(time) });
    this.setFault('SubmissionError', undefined);
  }

  refused(message: string): void {
    this.#change({ failed: this.#status.failed + 1 });
    this.setFault('SubmissionError', message);
  }

  setFault(type: Fault, message: string | undefined): void {
    const others = this.#status.conditions.filter((condition) => condition.type !== type);
    this.#change({ conditions: message === undefined ? others : [...others, { type, status: 'True', message }] });
  }

  stop(): void {
    this.#change({ phase: 'Stopped' });
  }

  #referenceTo(name: string, uid: string) {
    return { apiVersion: API_VERSION, kind: 'Workflow', namespace: this.#namespace, name, uid };
  }

  #change(changes: Partial<CronStatus>): void {
    this.#status = { ...this.#status, ...changes };
  }
}
