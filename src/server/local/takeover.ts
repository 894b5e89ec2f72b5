// Going on with a stored run. One that was started from the command line gets no more than a submitted one would.
import { refusalOf } from '../../engine/confinement.ts';
import { readLaunch } from '../../engine/history/launch.ts';
import { NO_SECRETS } from '../../engine/history/secrets.ts';
import { claimStoredRun, settingsFrom, settingsOf, type ClaimedRun, type MachineSettings } from '../../engine/index.ts';
import { claimRetry } from '../../engine/retry.ts';
import { Report, spanNamed } from '../../manifests/index.ts';
import type { ListedRun, Store } from '../../store/index.ts';
import type { RetryOptions } from '../backend.ts';
import { Refusal, refuseErrors } from '../refusal.ts';
import { refuseWithheld } from './powers.ts';
import type { LocalSetup } from './setup.ts';

/** A run's owner says that a server resumes it, and how it came by it. */
export const SUBMITTED = 'server';
const ADOPTED = 'server, by adoption';

export async function claimToResume(store: Store, run: ListedRun, setup: LocalSetup): Promise<ClaimedRun> {
  const settings = await settingsToGoOn(store, run, setup);
  const report = new Report();
  const claimed = await claimStoredRun(
    store,
    run,
    { secrets: secretsFor(run, setup), settings: () => settings },
    report,
  );
  return own(store, run, claimed ?? refuseToRebuild(run, report));
}

/** As upstream does, it keeps what succeeded even if new parameters would change it. */
export async function claimToRetry(
  store: Store,
  run: ListedRun,
  { restart, ...choices }: RetryOptions,
  setup: LocalSetup,
): Promise<ClaimedRun> {
  const settings = await settingsToGoOn(store, run, setup);
  const report = new Report();
  const input = {
    sources: 'stored',
    secrets: secretsFor(run, setup),
    remotes: setup.request,
    settings: () => settings,
  } as const;
  const retry = await claimRetry(
    store,
    run,
    { ...choices, ...input, from: restart && (() => restart), keepsChanged: true },
    report,
  );
  return own(store, run, await (retry ?? refuseToRebuild(run, report)).begin());
}

function refuseToRebuild({ name }: ListedRun, report: Report): never {
  refuseErrors(report.diagnostics);
  throw new Refusal('wrong-state', `${name} can't be rebuilt from its stored files`);
}

function own(store: Store, run: ListedRun, claimed: ClaimedRun): ClaimedRun {
  if (run.owner === null) store.runs.setOwner(run, ADOPTED);
  return claimed;
}

/** Any run remembers where its own Secrets were. */
export function secretsFor({ owner }: ListedRun, { secrets }: LocalSetup): LocalSetup['secrets'] {
  return owner === SUBMITTED ? secrets : NO_SECRETS;
}

async function settingsToGoOn(store: Store, run: ListedRun, { settings }: LocalSetup): Promise<MachineSettings> {
  if (run.owner === SUBMITTED) return settings;
  const input = store.runs.inputOf(run);
  const { runtimes, images } = settingsOf(input);
  if (runtimes[0] !== settings.runtimes[0]) {
    const why = `${run.name} ran on the ${runtimes[0]} runtime, and this server uses ${settings.runtimes[0]}`;
    throw new Refusal('wrong-state', `${why}; use the command line for it`);
  }
  const { project, options } = await readLaunch(input, [], new Report());
  const report = new Report();
  refuseWithheld(project.library.resources, settings.withheld ?? [], report);
  refuseFolders(options.workspaces, settings, report);
  refuseErrors(report.diagnostics);
  return settingsFrom({}, { ...settings, images: [...new Set([...images, ...settings.images])] });
}

export function refuseFolders(
  workspaces: ReadonlyMap<string, string>,
  { withheld }: MachineSettings,
  report: Report,
): void {
  const { message, hint } = refusalOf('host-path');
  for (const name of withheld?.includes('host-path') ? workspaces.keys() : [])
    report.error('not-allowed', spanNamed(`-w ${name}`), message, hint);
}
