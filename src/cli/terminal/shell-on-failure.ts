import { UsageError, type RunListener } from '../../engine/index.ts';
import type { View } from './view.ts';
import { attendShell } from './shell-session.ts';
import { tell } from './write.ts';

interface Terminal {
  /** The view that was showing has been closed. */
  newView(): View;
  /** Stops taking Ctrl-C for the run's, until the returned function is called. */
  lendCtrlC(): () => void;
}

/**
 * A view that steps aside for a shell in each step that fails, one shell at a time. Other tasks go on meanwhile,
 * until they have something to print.
 */
export function withShellOnFailure(first: View, terminal: Terminal): View & Pick<RunListener, 'onFailure'> {
  let view = first;
  /** What is to be shown when the shell has closed. */
  let held: (() => unknown)[] | undefined;
  let turn = Promise.resolve();
  const offered = new Set<string>();
  const show = (what: () => unknown) => {
    if (held) held.push(what);
    else what();
  };
  const stepAside = async (shell: () => Promise<unknown>) => {
    const later: (() => unknown)[] = (held = []);
    view.close();
    const takeBack = terminal.lendCtrlC();
    await shell()
      .catch((error: unknown) => {
        if (!(error instanceof UsageError)) throw error;
        tell(`No shell can be opened: ${error.message}`);
      })
      .finally(() => {
        takeBack();
        [view, held] = [terminal.newView(), undefined];
        for (const what of later) what();
      });
  };
  return {
    say: (line) => show(() => view.say(line)),
    onWarning: (message) => show(() => view.onWarning(message)),
    onPull: (progress) => show(() => view.onPull(progress)),
    onEvent: (event, history) => show(() => view.onEvent(event, history)),
    onLines(origin, lent) {
      if (!held) return view.onLines(origin, lent);
      const lines = Buffer.from(lent);
      return new Promise((resolve) => show(() => resolve(view.onLines(origin, lines))));
    },
    close: () => view.close(),
    onFailure(step, open) {
      // One shell does for all the items of a loop, and all the attempts at a task.
      const likeness = step.label.replace(/\(.*\)|-\d+(?=\/)/gs, '');
      if (offered.has(likeness)) return Promise.resolve();
      offered.add(likeness);
      return (turn = turn.then(() => stepAside(() => attendShell(step, open))));
    },
  };
}
