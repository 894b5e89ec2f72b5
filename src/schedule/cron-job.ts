import { readCronRules, type CronRules } from '../argo/cron/rules.ts';
import { DiagnosticError } from '../manifests/index.ts';
import { SubmissionRefused, type CronWorkflow, type ScheduledWorkflow, type ScheduleHost } from './host.ts';
import { Ledger } from './ledger.ts';
import { scheduledName, workflowOf } from './workflow.ts';

const LAST_SCHEDULE = 'cronworkflows.argoproj.io/last-used-schedule';

/** What is to be done for one CronWorkflow. It keeps no timer, and its turns must not overlap. */
export class CronJob {
  /** The resource as last heard of. */
  cron: CronWorkflow;
  readonly #host: ScheduleHost;
  readonly #ledger: Ledger;
  #read: { readonly spec: string; readonly rules: CronRules } | undefined;
  /** Times up to this one, for each schedule, were seen to or passed before anyone was watching. */
  #seenTo: { readonly signature: string; readonly times: readonly number[] } | undefined;
  /** A refused start isn't made up for, or it would be refused and counted again at every turn. */
  #lastRefused = -Infinity;
  #saved: string;
  #signature: string | undefined;

  constructor(cron: CronWorkflow, host: ScheduleHost) {
    this.cron = cron;
    this.#host = host;
    this.#ledger = new Ledger(cron);
    this.#signature = cron.metadata.annotations?.[LAST_SCHEDULE];
    this.#saved = JSON.stringify([cron.status, this.#signature]);
  }

  /** Does what is due, and gives the time of the next turn. If this rejects, what was due still is. */
  async turn(now: number): Promise<number | undefined> {
    const { cron } = this;
    const workflows = await this.#host.workflowsOf(cron);
    this.#ledger.observe(workflows);
    const rules = await this.#judging('SpecError', () => this.#rulesOf(cron));
    if (rules) await this.#startWhatIsDue(cron, rules, workflows, now);
    await this.#save(cron);
    if (!rules) return undefined;
    // After the save, or a kill in between would lose the count of what is deleted.
    for (const old of pastHistoryLimits(rules, workflows)) await this.#host.delete(cron, old);
    if (rules.spec.suspend || this.#ledger.status.phase === 'Stopped') return undefined;
    const times = rules.schedules.flatMap((schedule, index) => schedule.next(this.#seenTo?.times[index] ?? now) ?? []);
    return times.length > 0 ? Math.min(...times) : undefined;
  }

  async #rulesOf(cron: CronWorkflow): Promise<CronRules> {
    const spec = JSON.stringify(cron.spec);
    if (this.#read?.spec !== spec) this.#read = { spec, rules: await readCronRules(cron.metadata.name, cron.spec) };
    const { rules } = this.#read;
    if (rules.shouldStop(this.#ledger.factsOf(cron))) this.#ledger.stop();
    this.#ledger.setFault('SpecError', undefined);
    return rules;
  }

  async #startWhatIsDue(cron: CronWorkflow, rules: CronRules, workflows: readonly ScheduledWorkflow[], now: number) {
    const { schedules, signature, spec } = rules;
    if (spec.suspend || this.#ledger.status.phase === 'Stopped') {
      this.#seenTo = undefined;
      return;
    }
    const seenTo = this.#seenTo?.signature === signature ? this.#seenTo.times : schedules.map(() => now);
    this.#seenTo = { signature, times: seenTo };
    const due = schedules.map((schedule, index) => schedule.latest(seenTo[index] ?? now, now));
    const time = latestOf(due) ?? this.#missedStart(rules, now);
    if (time !== undefined) {
      this.#signature = signature;
      await this.#start(cron, rules, workflows, time);
    }
    this.#seenTo = { signature, times: seenTo.map((before, index) => due[index] ?? before) };
  }

  /** Only the last one is made up for, only within the deadline, and not if the schedule has changed since. */
  #missedStart({ schedules, signature, spec }: CronRules, now: number): number | undefined {
    const last = this.#ledger.lastScheduledTime;
    if (last === undefined || signature !== this.#signature) return undefined;
    const missed = latestOf(schedules.map((schedule) => schedule.latest(last, now)));
    if (missed === undefined || missed <= this.#lastRefused) return undefined;
    return now < missed + (spec.startingDeadlineSeconds ?? 0) * 1000 ? missed : undefined;
  }

  async #start(cron: CronWorkflow, rules: CronRules, workflows: readonly ScheduledWorkflow[], time: number) {
    const name = scheduledName(cron, time);
    // An earlier turn was cut short after it had submitted.
    if (workflows.some((workflow) => workflow.name === name)) return this.#ledger.started(time, name, undefined);
    if (!(await this.#judging('SubmissionError', () => rules.when(this.#ledger.factsOf(cron))))) return;
    const running = workflows.filter(({ end }) => !end);
    if (rules.spec.concurrencyPolicy === 'Forbid' && running.length > 0) return;
    if (rules.spec.concurrencyPolicy === 'Replace') for (const old of running) await this.#host.terminate(cron, old);
    try {
      this.#ledger.started(time, name, await this.#host.submit(cron, workflowOf(cron, time)));
    } catch (error) {
      if (!(error instanceof SubmissionRefused)) throw error;
      this.#lastRefused = time;
      this.#ledger.refused(`Failed to submit Workflow: ${error.message}`);
    }
  }

  /** A fault in the resource becomes a condition in its status. */
  async #judging<T>(type: 'SpecError' | 'SubmissionError', work: () => Promise<T>): Promise<T | undefined> {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof DiagnosticError)) throw error;
      const { message, hint } = error.diagnostic;
      this.#ledger.setFault(type, hint ? `${message}; ${hint}` : message);
      if (type === 'SpecError') this.#seenTo = undefined;
      return undefined;
    }
  }

  async #save(cron: CronWorkflow): Promise<void> {
    const { status } = this.#ledger;
    const signature = this.#signature;
    const state = JSON.stringify([status, signature]);
    if (state === this.#saved) return;
    await this.#host.save(cron, status, signature === undefined ? {} : { [LAST_SCHEDULE]: signature });
    this.#saved = state;
  }
}

function latestOf(times: readonly (number | undefined)[]): number | undefined {
  const known = times.filter((time) => time !== undefined);
  return known.length > 0 ? Math.max(...known) : undefined;
}

function pastHistoryLimits({ spec }: CronRules, workflows: readonly ScheduledWorkflow[]): ScheduledWorkflow[] {
  const newestFirst = workflows.toSorted((a, b) => (b.end?.at ?? 0) - (a.end?.at ?? 0));
  return [
    ...newestFirst.filter(({ end }) => end?.succeeded === true).slice(spec.successfulJobsHistoryLimit ?? 3),
    ...newestFirst.filter(({ end }) => end?.succeeded === false).slice(spec.failedJobsHistoryLimit ?? 1),
  ];
}
