import { findRun, resourceOf, withStore } from '../../engine/index.ts';
import { printable } from '../../text/index.ts';
import { EXIT } from '../exit-status.ts';
import type { OutputFormat } from '../options.ts';
import { printData } from '../terminal/data.ts';
import { describeEnding } from '../terminal/ending.ts';
import { painterFor } from '../terminal/paint.ts';
import { renderTree } from '../terminal/tree.ts';

const MOST_ROWS = 2000;

export function get(reference: string, options: { readonly output?: OutputFormat }): Promise<number> {
  return withStore(async (store) => {
    const run = findRun(store, reference);
    const live = store.isLive(run.uid);
    const history = store.historyOf(run);
    if (options.output) {
      await printData(await resourceOf(run, history), options.output);
      return EXIT.succeeded;
    }
    const { stdout } = process;
    const now = live ? Date.now() : (history.lastEventAt ?? run.createdAt);
    const layout = { now, paint: painterFor(stdout), rows: MOST_ROWS, columns: stdout.columns || Infinity };
    if (history.root) stdout.write(`${renderTree(history.root, layout).join('\n')}\n\n`);
    const resume = `windlass resume ${store.runs.referenceTo(run)}`;
    const going = history.suspended ? `is suspended until: ${resume}` : 'is running';
    const unfinished = `${run.kind} ${printable(run.name)} ${live ? going : `was interrupted; carry on with: ${resume}`}\n`;
    stdout.write(describeEnding(store, run, history, stdout) || unfinished);
    return EXIT.succeeded;
  });
}
