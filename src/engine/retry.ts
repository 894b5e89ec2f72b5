import type { RetryPlan } from '../kernel/index.ts';
import type { Report } from '../manifests/index.ts';
import type { Store, StoredRun } from '../store/index.ts';
import { removeTree } from '../system/index.ts';
import { canGoOn, clearWork, holding, type ClaimedRun } from './claims.ts';
import { UsageError } from './errors.ts';
import { settingsOf, withSettings } from './history/launch.ts';
import { reread, type Edits } from './history/reread.ts';
import { decideRetry, type RetryChoices } from './retry-decision.ts';
import type { MachineSettings } from './settings.ts';
import { chooseSite } from './sites/index.ts';

export interface RetryOptions extends RetryChoices, Edits {
  readonly settings?: (before: MachineSettings) => MachineSettings;
}

/** A retry that is decided, of a run whose writer this process now is. Nothing has been changed yet. */
export interface Retry {
  /** Undefined if the run succeeded, and nothing calls for running any of it again. */
  readonly plan: RetryPlan | undefined;
  /** Gives the run up as it was. */
  release(): void;
  /** Opens the next generation in one commit. From then on the run is like any that is being resumed. */
  begin(): Promise<ClaimedRun>;
}

/** Gives undefined after reporting why the run can't be rebuilt. */
export function claimRetry(
  store: Store,
  stored: StoredRun,
  options: RetryOptions,
  report: Report,
): Promise<Retry | undefined> {
  return holding(store, stored, (release) => decide(store, stored, options, report, release));
}

async function decide(
  store: Store,
  stored: StoredRun,
  options: RetryOptions,
  report: Report,
  release: () => void,
): Promise<Retry | undefined> {
  const history = store.historyOf(stored);
  if (!history.root) throw new UsageError(`${stored.name} never started; "windlass resume" starts it`);
  const versions = await reread(store.runs.inputOf(stored), options, report);
  if (!versions || !canGoOn(versions.before, report)) return undefined;
  const { before, after, input } = versions;
  const settings = options.settings?.(settingsOf(input)) ?? settingsOf(input);
  const plan = await decideRetry({ identity: stored, history, before, after }, options);

  const begin = async (): Promise<ClaimedRun> => {
    if (!plan) throw new UsageError(`${stored.name} succeeded, and nothing in it has changed`);
    const runtime = await chooseSite(store, settings);
    await clearWork(store, stored);
    await removeTree(store.pathsOf(stored.uid).kept);
    const launch = withSettings(input, { ...settings, runtimes: [runtime] });
    store.reopen(stored, plan.events, { ...input, launch });
    return { ...(after ?? before), stored: { ...stored, finishedAt: null, phase: null }, settings, runtime, release };
  };
  const orRelease = (error: unknown) => {
    release();
    throw error;
  };
  return { plan, release, begin: () => begin().catch(orRelease) };
}
