import { join } from 'node:path';
import { nameFor } from '../../engine/claims.ts';
import {
  claimNewRun,
  drive,
  Halted,
  type ClaimedRun,
  type MachineSettings,
  type RunHandle,
  type RunListener,
} from '../../engine/index.ts';
import type { PreparedRun } from '../../engine/input/selection.ts';
import { chooseSite } from '../../engine/sites/index.ts';
import { Limiter, type History } from '../../kernel/index.ts';
import { Sharing } from '../../runtimes/sharing.ts';
import type { ListedRun, Store, StoredRun } from '../../store/index.ts';
import { errorMessage, removeTree } from '../../system/index.ts';
import { isRunKind } from '../kinds.ts';
import { alreadyExists, Refusal } from '../refusal.ts';
import type { LocalSetup } from './setup.ts';
import { claimToResume, SUBMITTED } from './takeover.ts';

/** The runs that this process drives. They share one limit on pods, and one set-up of the runtime. */
export class DrivenRuns {
  readonly settings: MachineSettings;
  readonly #store: Store;
  readonly #setup: LocalSetup;
  readonly #jobs: Limiter;
  readonly #sharing: Sharing;
  readonly #driven = new Map<number, { readonly handle: RunHandle; readonly ended: Promise<void> }>();
  readonly #histories = new Map<number, History>();
  readonly #claiming = new Set<Promise<unknown>>();
  readonly #reserved = new Set<string>();
  #isClosing = false;

  static async open(store: Store, setup: LocalSetup): Promise<DrivenRuns> {
    const runtime = await chooseSite(store, setup.settings);
    await removeTree(sharedFolderOf(store));
    return new DrivenRuns(store, { ...setup, settings: { ...setup.settings, runtimes: [runtime] } });
  }

  private constructor(store: Store, setup: LocalSetup) {
    this.settings = setup.settings;
    this.#store = store;
    this.#setup = setup;
    this.#jobs = new Limiter(setup.settings.jobs);
    this.#sharing = new Sharing(sharedFolderOf(store), (error) => setup.log.warn({}, errorMessage(error)));
  }

  handleOf({ id }: Pick<StoredRun, 'id'>): RunHandle | undefined {
    return this.#driven.get(id)?.handle;
  }

  /** The engine's own, from its first event until it lets go of the run. */
  historyOf({ id }: Pick<StoredRun, 'id'>): History | undefined {
    return this.#histories.get(id);
  }

  /** A name that no run of this kind has in the namespace. */
  nameFor({ program, resource }: PreparedRun): string {
    const { kind } = program;
    const { namespace = 'default' } = resource;
    for (;;) {
      const name = nameFor(program);
      if (!this.#reserved.has(`${kind}/${namespace}/${name}`) && !this.#store.listing.named(name, namespace, kind))
        return name;
      if ('exact' in program.name && isRunKind(kind)) throw alreadyExists(kind, name);
    }
  }

  async start(run: PreparedRun): Promise<StoredRun> {
    const name = this.nameFor(run);
    const key = `${run.program.kind}/${run.resource.namespace ?? 'default'}/${name}`;
    const named = { ...run, program: { ...run.program, name: { exact: name } } };
    this.#reserved.add(key);
    const claim = () => claimNewRun(this.#store, named, this.settings, this.#setup.secrets.envFiles, SUBMITTED);
    return this.drive(claim).finally(() => this.#reserved.delete(key));
  }

  /** Takes over a run that has no engine. */
  async resume(run: ListedRun): Promise<void> {
    await this.drive(() => claimToResume(this.#store, run, this.#setup));
  }

  async resumeOwned(): Promise<void> {
    const unfinished = [...this.#store.listing.candidates({ phases: [null] })].flat().reverse();
    for (const run of unfinished.filter(({ owner, uid }) => owner !== null && !this.#store.isLive(uid))) {
      await this.resume(run).catch((error: unknown) => {
        this.#setup.log.error({ ...logFieldsOf(run), reason: errorMessage(error) }, "run can't be resumed");
      });
    }
  }

  /** Resolves once the run's journal shows that it has an engine, or the engine has failed. */
  async drive(claim: () => Promise<ClaimedRun>): Promise<StoredRun> {
    if (this.#isClosing) throw new Refusal('unavailable', 'the server is stopping');
    const starting = claim().then((run) => ({ stored: run.stored, begun: this.#drive(run) }));
    this.#claiming.add(starting);
    const { stored, begun } = await starting.finally(() => this.#claiming.delete(starting));
    await begun;
    return stored;
  }

  async close(): Promise<void> {
    this.#isClosing = true;
    await Promise.allSettled(this.#claiming);
    for (const { handle } of this.#driven.values()) handle.halt();
    await Promise.all([...this.#driven.values()].map(({ ended }) => ended));
    await this.#sharing.close();
  }

  #drive(run: ClaimedRun): Promise<void> {
    const { stored } = run;
    const { log } = this.#setup;
    const fields = logFieldsOf(stored);
    return new Promise((begun) => {
      const onEvent: RunListener['onEvent'] = (_, history) => {
        if (this.#histories.has(stored.id)) return;
        this.#histories.set(stored.id, history);
        // The kernel commits at the end of the turn in which it records.
        setImmediate(() => setImmediate(begun));
      };
      const onWarning = (message: string) => log.warn(fields, message);
      const handle = drive(this.#store, { ...run, sharing: this.#sharing }, { onEvent, onWarning }, this.#jobs);
      const ended = handle.finished
        .then(
          ({ root }) => log.info({ ...fields, phase: root?.outcome?.phase }, 'run finished'),
          (error: unknown) => {
            if (!(error instanceof Halted)) log.error({ ...fields, reason: errorMessage(error) }, 'run interrupted');
          },
        )
        .finally(() => {
          this.#driven.delete(stored.id);
          this.#histories.delete(stored.id);
          // Who waits for the run's lock to be free, or shows whether it has an engine, hears nothing from its journal.
          this.#store.changes.tell(stored.id);
          begun();
        });
      this.#driven.set(stored.id, { handle, ended });
    });
  }
}

function sharedFolderOf({ home }: Store): string {
  return join(home, 'server');
}

export function logFieldsOf({ name, namespace }: StoredRun) {
  return { run: name, namespace };
}
