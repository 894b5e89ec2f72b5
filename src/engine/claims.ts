import { randomInt, randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import type { Program } from '../dialect/index.ts';
import { spanNamed, type Report } from '../manifests/index.ts';
import { removeRemains } from '../runtimes/index.ts';
import type { Sharing } from '../runtimes/sharing.ts';
import type { Replay, Store, StoredRun } from '../store/index.ts';
import { removeTree } from '../system/index.ts';
import { UsageError } from './errors.ts';
import { inputToStore, restoreRun, settingsOf, withSettings } from './history/launch.ts';
import type { SecretSources } from './history/secrets.ts';
import type { PreparedRun } from './input/selection.ts';
import type { MachineSettings } from './settings.ts';
import { chooseSite, type SiteName } from './sites/index.ts';

/** A run whose writer lock this process holds. */
export interface ClaimedRun extends PreparedRun {
  readonly stored: StoredRun;
  readonly settings: MachineSettings;
  readonly runtime: SiteName;
  readonly release: () => void;
  /** Set by a process that drives many runs with the same settings, so that they share a runtime's set-up. */
  readonly sharing?: Sharing;
  /** Set by a caller that has read the journal already. */
  readonly replay?: Replay;
}

/** Kubernetes' alphabet for generated names: no vowels, so no words. */
const NAME_LETTERS = 'bcdfghjklmnpqrstvwxz2456789';
const LONGEST_PREFIX = 58;

/** Enters a new run in history, as its writer. */
export async function claimNewRun(
  store: Store,
  prepared: PreparedRun,
  given: MachineSettings,
  envFiles: SecretSources['envFiles'],
  owner?: string,
): Promise<ClaimedRun> {
  const cluster =
    given.cluster && (await (await import('./cluster/index.ts')).pinned(given.cluster, prepared.resource));
  const settings = { ...given, cluster };
  const runtime = await chooseSite(store, settings);
  const run = runtime === 'mock' ? await asDryRun(prepared) : prepared;
  const { program, resource } = run;
  const identity = {
    uid: randomUUID(),
    name: nameFor(program),
    namespace: cluster?.namespace ?? resource.namespace ?? 'default',
  };
  return holding(store, identity, (release) => {
    const entry = { ...identity, dialect: resource.group, kind: program.kind, createdAt: Date.now() };
    const stored = store.runs.add(entry, inputToStore(run, { ...settings, runtimes: [runtime] }, envFiles), owner);
    return { ...run, stored, settings, runtime, release };
  });
}

/** For a caller that chose the runtime after it had prepared the run. */
async function asDryRun(run: PreparedRun): Promise<PreparedRun> {
  if (run.options.mocks?.isDry) return run;
  const mocks = { sources: run.options.mocks?.sources ?? [], isDry: true };
  return (await import('./input/mocking.ts')).withMocks({ ...run, options: { ...run.options, mocks } }, mocks);
}

/** Becomes the writer of a run whose engine is gone. Gives undefined after reporting why it can't be rebuilt. */
export async function claimStoredRun(
  store: Store,
  stored: StoredRun,
  changes: { readonly secrets: SecretSources; readonly settings: (before: MachineSettings) => MachineSettings },
  report: Report,
): Promise<ClaimedRun | undefined> {
  const input = store.runs.inputOf(stored);
  const settings = changes.settings(settingsOf(input));
  const run = await restoreRun(input, changes.secrets, report, settings.cluster);
  if (!run || !canGoOn(run, report)) return undefined;
  const runtime = await chooseSite(store, settings);
  return holding(store, stored, (release) => {
    store.runs.replaceLaunch(stored, withSettings(input, { ...settings, runtimes: [runtime] }));
    return { ...run, stored, settings, runtime, release };
  });
}

/** Whether no error has been reported. A workspace that is gone is one: it may be only a disk that isn't mounted yet. */
export function canGoOn({ options }: PreparedRun, report: Report): boolean {
  for (const [name, folder] of options.workspaces) {
    if (!existsSync(folder))
      report.error('unreadable', spanNamed(`-w ${name}`), `${folder} is gone`, 'put it back, then try again');
  }
  return report.errorCount === 0;
}

export function claim(store: Store, { uid, name }: Pick<StoredRun, 'uid' | 'name'>): () => void {
  const release = store.claim(uid);
  if (!release) throw new UsageError(`another windlass process is working on ${name}`);
  return release;
}

/** Claims a run for what `work` gives. If it gives nothing, or fails, the run is released again. */
export async function holding<T>(
  store: Store,
  run: Pick<StoredRun, 'uid' | 'name'>,
  work: (release: () => void) => Promise<T> | T,
): Promise<T> {
  const release = claim(store, run);
  let holder: T | undefined;
  try {
    return (holder = await work(release));
  } finally {
    if (holder === undefined) release();
  }
}

/** Ends the containers that a killed engine or shell left, which would be taken for new pods with the same keys. */
export async function clearWork(store: Store, { uid }: StoredRun): Promise<void> {
  const { work } = store.pathsOf(uid);
  await removeRemains(work);
  await removeTree(work);
}

export function nameFor({ name }: Pick<Program, 'name'>): string {
  if ('exact' in name) return name.exact;
  const suffix = Array.from({ length: 5 }, () => NAME_LETTERS.charAt(randomInt(NAME_LETTERS.length)));
  return name.prefix.slice(0, LONGEST_PREFIX) + suffix.join('');
}
