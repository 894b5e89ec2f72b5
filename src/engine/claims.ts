import { randomInt, randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import type { Program } from '../dialect/index.ts';
import { spanNamed, type Report } from '../manifests/index.ts';
import type { Sharing } from '../runtimes/sharing.ts';
import type { Store, StoredRun } from '../store/index.ts';
import { UsageError } from './errors.ts';
import {
  inputToStore,
  restoreRun,
  settingsOf,
  withSettings,
  type MachineSettings,
  type SecretSources,
} from './history/launch.ts';
import type { PreparedRun } from './input/selection.ts';
import { chooseSite, type SiteName } from './sites/index.ts';

/** A run whose writer lock this process holds. */
export interface ClaimedRun extends PreparedRun {
  readonly stored: StoredRun;
  readonly settings: MachineSettings;
  readonly runtime: SiteName;
  readonly release: () => void;
  /** Set by a process that drives many runs with the same settings, so that they share a runtime's set-up. */
  readonly sharing?: Sharing;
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
  const release = claim(store, identity);
  try {
    const entry = { ...identity, dialect: resource.group, kind: program.kind, createdAt: Date.now() };
    const stored = store.runs.add(entry, inputToStore(run, { ...settings, runtimes: [runtime] }, envFiles), owner);
    return { ...run, stored, settings, runtime, release };
  } catch (error) {
    release();
    throw error;
  }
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
  const restored = await restoreRun(input, changes.secrets, report, settings.cluster);
  if (restored) requireWorkspaces(restored.run, report);
  if (!restored || report.errorCount > 0) return undefined;
  const runtime = await chooseSite(store, settings);
  const release = claim(store, stored);
  store.runs.replaceLaunch(stored, withSettings(input, { ...settings, runtimes: [runtime] }));
  return { ...restored.run, stored, settings, runtime, release };
}

/** Going on would fail the run for good, over what may be only a disk that isn't mounted yet. */
export function requireWorkspaces({ options }: PreparedRun, report: Report): void {
  for (const [name, folder] of options.workspaces) {
    if (!existsSync(folder))
      report.error('unreadable', spanNamed(`-w ${name}`), `${folder} is gone`, 'put it back, then try again');
  }
}

export function claim(store: Store, { uid, name }: Pick<StoredRun, 'uid' | 'name'>): () => void {
  const release = store.claim(uid);
  if (!release) throw new UsageError(`another windlass process is working on ${name}`);
  return release;
}

export function nameFor({ name }: Program): string {
  if ('exact' in name) return name.exact;
  const suffix = Array.from({ length: 5 }, () => NAME_LETTERS.charAt(randomInt(NAME_LETTERS.length)));
  return name.prefix.slice(0, LONGEST_PREFIX) + suffix.join('');
}
