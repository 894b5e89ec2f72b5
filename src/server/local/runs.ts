import { randomUUID } from 'node:crypto';
import { deleteRun, UsageError } from '../../engine/index.ts';
import type { Signal } from '../../kernel/index.ts';
import type { ArtifactLocation } from '../../pod/index.ts';
import type { ListedRun, Store } from '../../store/index.ts';
import type * as contract from '../backend.ts';
import type { RunSummary } from '../backend.ts';
import { notFound, Refusal } from '../refusal.ts';
import { contentOf } from './artifacts.ts';
import { logFieldsOf, type DrivenRuns } from './driven-runs.ts';
import { Histories } from './histories.ts';
import type { Inheritance, Intake } from './intake.ts';
import { logsOf, requirePlace } from './logs.ts';
import { newsOf } from './news.ts';
import { openRun } from './open-run.ts';
import { resubmissionOf } from './resubmission.ts';
import { search } from './search.ts';
import type { LocalSetup } from './setup.ts';
import { Summaries } from './summaries.ts';
import { claimToRetry, secretsFor } from './takeover.ts';
import { watchRuns } from './watch.ts';

const HEARING_MS = 5000;
const ENDING_MS = 60_000;

export class LocalRuns implements contract.RunBackend {
  readonly #store: Store;
  readonly #driven: DrivenRuns;
  readonly #intake: Intake;
  readonly #setup: LocalSetup;
  readonly #histories: Histories;
  readonly #summaries: Summaries;

  constructor(store: Store, driven: DrivenRuns, intake: Intake, setup: LocalSetup) {
    this.#store = store;
    this.#driven = driven;
    this.#intake = intake;
    this.#setup = { ...setup, settings: driven.settings };
    this.#histories = new Histories(store, driven);
    this.#summaries = new Summaries(store, driven, this.#histories);
  }

  list(filter: contract.RunFilter, page?: contract.PageRequest) {
    return search(this.#store, this.#summaries, filter, page);
  }

  watch(filter: contract.RunFilter, signal: AbortSignal, { onlyChanges = false } = {}) {
    return watchRuns(this.#store, this.#summaries, filter, { signal, onlyChanges });
  }

  async get(reference: contract.RunReference): Promise<RunSummary> {
    if ('uid' in reference) return this.#summaries.of(this.#stored(reference));
    const { name, namespace, kind } = reference;
    const run = this.#store.listing.named(name, namespace, kind);
    if (!run) throw notFound(kind ?? 'Workflow', name);
    return this.#summaries.of(run);
  }

  async open(run: RunSummary) {
    return openRun(this.#store, this.#summaries, this.#stored(run));
  }

  async labels(namespace?: string) {
    const labels = new Map<string, string[]>();
    for (const term of this.#store.listing.labels(namespace)) {
      const key = term.slice(0, term.indexOf('='));
      if (!labels.has(key)) labels.set(key, []);
      labels.get(key)?.push(term.slice(key.length + 1));
    }
    return labels;
  }

  async submit(
    namespace: string,
    manifest: contract.Manifest,
    { dryRun, ...inherited }: { readonly dryRun?: boolean } & Inheritance = {},
  ): Promise<contract.Submitted> {
    const { run, warnings } = await this.#intake.prepare(namespace, manifest, inherited);
    if (!dryRun) return { run: await this.get(await this.#driven.start(run)), warnings };
    const identity = { uid: randomUUID(), name: this.#driven.nameFor(run), namespace, createdAt: Date.now() };
    const sort = { dialect: run.resource.group, kind: run.program.kind };
    return { run: { ...identity, ...sort, labels: {}, state: 'pending' }, warnings };
  }

  async signal(summary: RunSummary, signals: readonly Signal[]): Promise<void> {
    const run = this.#stored(summary);
    if (run.phase !== null) throw new Refusal('wrong-state', `${run.name} has already finished`);
    if (!this.#summaries.isLive(run)) await this.#driven.resume(run).catch(asRefusal);
    const view = openRun(this.#store, this.#summaries, run);
    const heard = view.history.signals.length + signals.length;
    for (const signal of signals) this.#send(run, signal);
    const patience = AbortSignal.timeout(HEARING_MS);
    while (view.history.signals.length < heard && !view.history.root?.outcome)
      if (!(await view.advance(patience))) return;
  }

  async retry(summary: RunSummary, options: contract.RetryOptions = {}): Promise<RunSummary> {
    const run = this.#stored(summary);
    // Its journal ends a moment before its engine lets go.
    if (run.phase !== null) await this.#untilLeft(run, AbortSignal.timeout(HEARING_MS));
    if (this.#summaries.isLive(run)) throw new Refusal('wrong-state', `${run.name} is still running; stop it first`);
    return this.get(
      await this.#driven.drive(() => claimToRetry(this.#store, run, options, this.#setup)).catch(asRefusal),
    );
  }

  async resubmit(summary: RunSummary, options: contract.ResubmitOptions = {}): Promise<RunSummary> {
    const { manifest, ...inherited } = await resubmissionOf(this.#store, this.#stored(summary), options, this.#setup);
    return (await this.submit(summary.namespace, manifest, inherited)).run;
  }

  /** With `force`, artifacts that can't be deleted are left, and the reasons given. */
  async delete(summary: Pick<RunSummary, 'uid'>, { force = false } = {}): Promise<void> {
    const run = this.#stored(summary);
    if (run.phase === null && this.#summaries.isLive(run)) this.#send(run, { kind: 'terminate' });
    const patience = AbortSignal.timeout(ENDING_MS);
    await this.#untilLeft(run, patience);
    const last = this.#stored(run);
    const options = { secrets: secretsFor(run, this.#setup), force, signal: patience };
    const outcome = await deleteRun(this.#store, run, options).catch(asRefusal);
    if (!outcome) throw new Refusal('conflict', `${run.name} is still in use; try again`);
    if (!outcome.deleted) {
      const way = `the server's operator can delete it and leave those, with "windlass delete --force"`;
      throw new Refusal('wrong-state', `${run.name} is kept, since ${outcome.left.join('; ')}; ${way}`);
    }
    for (const why of outcome.left) this.#setup.log.warn(logFieldsOf(run), why);
    this.#store.changes.tell(run.id, last);
  }

  async checkLogs(run: RunSummary, { after }: contract.LogQuery) {
    requirePlace(this.#store, this.#stored(run), after);
  }

  logs(run: RunSummary, query: contract.LogQuery, signal: AbortSignal) {
    return logsOf(this.#store, this.#summaries, this.#histories, this.#stored(run), { ...query, signal });
  }

  async artifact(summary: RunSummary, location: ArtifactLocation, path: readonly string[] = []) {
    const run = this.#stored(summary);
    return contentOf(this.#store, run, location, { path, secrets: secretsFor(run, this.#setup) }).catch(asRefusal);
  }

  async #untilLeft(run: ListedRun, patience: AbortSignal): Promise<void> {
    while (this.#summaries.isLive(run) && !patience.aborted) await newsOf(this.#store, run.id, patience, 100);
  }

  #send(run: ListedRun, signal: Signal): void {
    const handle = this.#driven.handleOf(run);
    if (handle) handle.signal(signal);
    else this.#store.signal(run, signal);
  }

  #stored({ uid }: Pick<RunSummary, 'uid'>): ListedRun {
    const run = this.#store.listing.withUid(uid);
    if (!run) throw new Refusal('not-found', `the run with the uid "${uid}" was not found`);
    return run;
  }
}

function asRefusal(error: unknown): never {
  throw error instanceof UsageError ? new Refusal('wrong-state', error.message) : error;
}
