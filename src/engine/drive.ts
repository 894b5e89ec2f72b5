import type { PullProgress } from '../images/index.ts';
import {
  execute,
  Limiter,
  systemClock,
  type History,
  type JournalEvent,
  type RunSetup,
  type Signal,
} from '../kernel/index.ts';
import { LineBuffer, logByLine, type ArtifactStore, type ContainerResult, type Masker } from '../pod/index.ts';
import { LogWriter, type LogOrigin, type SignalWatch, type Store } from '../store/index.ts';
import type { ClaimedRun } from './claims.ts';
import { confined } from './confinement.ts';
import { Halted } from './errors.ts';
import { lingeringIn } from './lingering.ts';
import { maskerOf } from './masking.ts';
import { offeringShells, type OpenShell } from './shell.ts';
import { openSite } from './sites/index.ts';
import { tidyUp } from './tidy.ts';

export interface RunListener {
  onEvent?: (event: JournalEvent, history: History) => void;
  /** Whole lines, with Secrets masked, lent for the call. The step is held up while a returned promise is pending. */
  onLines?(origin: LogOrigin, lines: Buffer): Promise<void> | undefined;
  onWarning?(message: string): void;
  onPull?(progress: PullProgress): void;
  /** The step's task ends only when this resolves, so that a shell finds all as the step left it. */
  readonly onFailure?: (step: ContainerResult, open: OpenShell) => Promise<void>;
}

export interface RunHandle {
  /** Rejects if the run halts unfinished. Either way, nothing of it is left running. */
  readonly finished: Promise<History>;
  signal(signal: Signal): void;
  /** Stops the pods and leaves the run to be resumed. */
  halt(): void;
}

/** Wires a run to the store and its site, and takes it from wherever its journal ends. Runs may share `jobs`. */
export function drive(
  store: Store,
  run: ClaimedRun,
  listener: RunListener,
  jobs = new Limiter(run.settings.jobs),
): RunHandle {
  const halt = new AbortController();
  const fail = (error: unknown) => halt.abort(error);
  let watch: SignalWatch | undefined;
  const subscribe: RunSetup['subscribe'] = (after, deliver) => {
    watch = store.watchSignals(run.stored, after, deliver, fail);
    return () => {
      watch?.stop();
      watch = undefined;
    };
  };

  const toTheEnd = async () => {
    const { stored, program } = run;
    const paths = store.pathsOf(stored.uid);
    const warn = (message: string) => listener.onWarning?.(message);
    const locks = store.locksOf(stored, fail, lingeringIn(store, warn));
    const log = new LogWriter(paths.log);
    const masker = maskerOf(run.project.library);
    const site = await openSite({
      store,
      run,
      logLines: () => new LineBuffer(masker),
      onPull: (progress) => listener.onPull?.(progress),
      warn,
    });
    const driver = confined(site.driver, run.settings.withheld);
    const history = await execute(program.root(stored), {
      driver: listener.onFailure ? offeringShells(driver, masker, listener.onFailure) : driver,
      world: { ...site.world, artifacts: warningOfLeftovers(site.world.artifacts, listener), memo: store.memo },
      journal: store.journalOf(stored, program.ttlMs ?? {}, run.replay),
      clock: site.clock ?? systemClock,
      jobs,
      locks,
      halt: halt.signal,
      subscribe,
      openLog: logOpener(log, masker, listener, fail),
      mask: (text) => masker.maskText(text),
      observe: listener.onEvent,
    }).finally(async () => {
      log.close();
      await site.close().finally(() => locks.close());
    });
    await tidyUp(store, stored, history.root?.outcome?.phase === 'succeeded');
    return history;
  };

  return {
    finished: toTheEnd().finally(run.release),
    signal(signal) {
      try {
        store.signal(run.stored, signal);
        watch?.check();
      } catch (error) {
        fail(error);
      }
    },
    halt: () => halt.abort(new Halted()),
  };
}

/** What can't be deleted doesn't fail the run, so nothing else would show it. */
function warningOfLeftovers(artifacts: ArtifactStore, listener: RunListener): ArtifactStore {
  return {
    ...artifacts,
    async removeAll(locations, signal) {
      const left = await artifacts.removeAll(locations, signal);
      for (const why of left.values()) listener.onWarning?.(why);
      return left;
    },
  };
}

function logOpener(
  log: LogWriter,
  masker: Masker,
  listener: RunListener,
  fail: (error: unknown) => void,
): RunSetup['openLog'] {
  return (key, { name: container, label }, generation) =>
    logByLine(masker, (stream, lines) => {
      const origin = { key, container, label: masker.maskText(label), stream, generation };
      try {
        log.append(origin, lines);
      } catch (error) {
        fail(error);
      }
      return listener.onLines?.(origin, lines);
    });
}
