import { drive, Halted, resourceOf, type ClaimedRun, type RunHandle } from '../engine/index.ts';
import type { Store } from '../store/index.ts';
import { EXIT } from './exit-status.ts';
import { withoutEchoes } from './signal-echo.ts';
import type { OutputFormat } from './options.ts';
import { printData } from './terminal/data.ts';
import { describeEnding } from './terminal/ending.ts';
import { tellUnfinished } from './terminal/unfinished.ts';
import { plainView } from './terminal/plain-view.ts';
import type { View } from './terminal/view.ts';
import { tell } from './terminal/write.ts';

/** Drives a run in the foreground, showing it as it goes, and gives the exit status. */
export async function attend(
  store: Store,
  run: ClaimedRun,
  format: OutputFormat | undefined,
  { shellOnFailure = false } = {},
): Promise<number> {
  const { stored } = run;
  const reference = store.runs.referenceTo(stored);
  const newView = await viewsFor(run, reference, format ? process.stderr : process.stdout);
  const shells = shellOnFailure ? await import('./terminal/shell-on-failure.ts') : undefined;
  const view = shells?.withShellOnFailure(newView(), { newView, lendCtrlC: () => interrupts.lendCtrlC() }) ?? newView();
  const handle = drive(store, run, view);
  const interrupts = catchInterrupts(handle, view);
  try {
    const history = await handle.finished.finally(() => view.close());
    process.stderr.write(describeEnding(store, stored, history, process.stderr));
    if (format) await printData(await resourceOf(stored, history), format);
    if (interrupts.count > 0) return EXIT.interrupted;
    return history.root?.outcome?.phase === 'succeeded' ? EXIT.succeeded : EXIT.failed;
  } catch (error) {
    tellUnfinished(store, stored);
    if (error instanceof Halted) return EXIT.interrupted;
    throw error;
  } finally {
    interrupts.stop();
  }
}

async function viewsFor(run: ClaimedRun, reference: string, logs: NodeJS.WriteStream): Promise<() => View> {
  const { kind, name } = run.stored;
  tell(`${kind} ${name}, on the ${run.runtime} runtime`);
  if (!process.stderr.isTTY || process.env.TERM === 'dumb') return () => plainView(reference, logs);
  const { liveView } = await import('./terminal/live-view.ts');
  return () => liveView(reference, logs);
}

/**
 * Ctrl-C is the user's word that the run should end, clean-up and all. SIGTERM and SIGHUP come from a machine that
 * is going down or a terminal that has closed, so the run is left to be resumed.
 */
function catchInterrupts(handle: RunHandle, view: View) {
  const interrupts = {
    count: 0,
    lendCtrlC() {
      isLent = true;
      return () => void (isLent = false);
    },
    stop: () => void process.off('SIGINT', onCtrlC).off('SIGTERM', onHalt).off('SIGHUP', onHalt),
  };
  let isHalting = false;
  let isLent = false;
  const onCtrlC = withoutEchoes(() => {
    if (isLent) return;
    // Leaving at once is safe, since it is no worse than a kill.
    if (isHalting || ++interrupts.count > 2) process.exit(EXIT.interrupted);
    view.say(interrupts.count === 1 ? 'Stopping, then cleaning up. Ctrl-C again ends everything now.' : 'Terminating.');
    handle.signal({ kind: interrupts.count === 1 ? 'stop' : 'terminate' });
  });
  const onHalt = () => {
    isHalting = true;
    handle.halt();
  };
  process.on('SIGINT', onCtrlC).on('SIGTERM', onHalt).on('SIGHUP', onHalt);
  return interrupts;
}
