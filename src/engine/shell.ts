import { recallPlan, type History, type NodeRecord } from '../kernel/index.ts';
import type { Report } from '../manifests/index.ts';
import {
  LineBuffer,
  PlanError,
  type ContainerResult,
  type Masker,
  type PodDriver,
  type PodPlan,
  type ShellRequest,
} from '../pod/index.ts';
import { isLocalRuntime, LOCAL_RUNTIMES } from '../runtimes/index.ts';
import type { Store, StoredRun } from '../store/index.ts';
import { removeTree } from '../system/index.ts';
import { canGoOn, claim, clearWork } from './claims.ts';
import type { RunListener } from './drive.ts';
import { UsageError } from './errors.ts';
import { restoreRun, settingsOf } from './history/launch.ts';
import type { SecretSources } from './history/secrets.ts';
import { maskerOf } from './masking.ts';
import { versionOf } from './retry-decision.ts';
import type { MachineSettings } from './settings.ts';
import { chooseSite, openSite } from './sites/index.ts';

/** The user's side of a shell. */
export type Session = Omit<ShellRequest, 'id' | 'container' | 'ended' | 'isElsewhere'>;

/** Gives the shell's exit code. */
export type OpenShell = (session: Session) => Promise<number>;

export interface EndedStep {
  readonly node: NodeRecord;
  readonly container: ContainerResult;
}

interface ShellOptions extends Pick<RunListener, 'onPull' | 'onWarning'> {
  readonly secrets: SecretSources;
  /** For this shell alone. */
  readonly settings: (before: MachineSettings) => MachineSettings;
  readonly choose: (history: History) => EndedStep;
  readonly attend: (step: EndedStep, open: OpenShell) => Promise<number>;
}

function requireShells(runtime: string): void {
  if (isLocalRuntime(runtime)) return;
  throw new UsageError(`the ${runtime} runtime has no shell to offer; these do: ${LOCAL_RUNTIMES.join(', ')}`);
}

/** Opens a step of a finished run. Gives undefined after reporting why the run can't be rebuilt. */
export async function shellInto(
  store: Store,
  stored: StoredRun,
  options: ShellOptions,
  report: Report,
): Promise<number | undefined> {
  const release = claim(store, stored);
  try {
    const history = store.historyOf(stored);
    if (!history.root?.outcome) throw new UsageError(`${stored.name} is unfinished; resume or terminate it first`);
    const step = options.choose(history);
    const input = store.runs.inputOf(stored);
    const run = await restoreRun(input, options.secrets, report);
    if (!run || !canGoOn(run, report)) return undefined;
    const before = settingsOf(input);
    const settings = options.settings(before);
    if (settings.runtimes.length === 1) requireShells(settings.runtimes.join());
    const runtime = await chooseSite(store, settings);
    const plan = await recallPlan(history, versionOf(run, stored), step.node);
    if (!plan) throw new UsageError(`what ${step.container.label} was given can't be worked out again`);

    await clearWork(store, stored);
    const masker = maskerOf(run.project.library);
    const site = await openSite({
      store,
      run: { ...run, stored, settings, runtime, release },
      logLines: () => new LineBuffer(masker),
      onPull: (progress) => options.onPull?.(progress),
      warn: (message) => options.onWarning?.(message),
    });
    try {
      const { node, container } = step;
      const isElsewhere = runtime !== before.runtimes[0] || settings.images.length !== before.images.length;
      const target = { id: node.key, container: container.name, ended: node.pod?.containers ?? [], isElsewhere };
      return await options.attend(step, opener(site.driver, masker, plan, target));
    } finally {
      await site.close();
      await removeTree(store.pathsOf(stored.uid).work);
    }
  } finally {
    release();
  }
}

function opener(
  driver: PodDriver,
  masker: Masker,
  plan: PodPlan,
  target: Omit<ShellRequest, keyof Session>,
): OpenShell {
  return async (session) => {
    if (!driver.shell) throw new UsageError('this runtime has no shell to offer');
    // A variable in the command may have come from a Secret.
    const onOpen: Session['onOpen'] = (found) =>
      session.onOpen({ ...found, argv: found.argv.map((word) => masker.maskText(word)) });
    return driver.shell(plan, { ...target, ...session, onOpen }).catch((error: unknown) => {
      throw error instanceof PlanError ? new UsageError(error.message) : error;
    });
  };
}

/** The container to look into when a pod has gone wrong. */
export function culpritOf(containers: readonly ContainerResult[]): ContainerResult | undefined {
  const steps = containers.filter(({ role, startedAt }) => role !== 'sidecar' && startedAt !== undefined);
  return containers.find(({ blamed }) => blamed) ?? steps.find(({ state }) => state !== 'exited') ?? steps.at(-1);
}

/** Offers a shell in each pod that fails, before its run learns of the failure. */
export function offeringShells(
  driver: PodDriver,
  masker: Masker,
  offer: NonNullable<RunListener['onFailure']>,
): PodDriver {
  return {
    ...driver,
    async run(plan, attempt) {
      const result = await driver.run(plan, attempt);
      const culprit =
        result.outcome === 'succeeded' || attempt.signal.aborted ? undefined : culpritOf(result.containers);
      if (culprit?.startedAt === undefined) return result;
      await offer(
        culprit,
        opener(driver, masker, plan, { id: attempt.id, container: culprit.name, ended: result.containers }),
      );
      return result;
    },
  };
}
