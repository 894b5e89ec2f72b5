import { namesStep } from '../../dialect/node-paths.ts';
import { followLog } from '../../engine/history/logs.ts';
import { findRun, withStore } from '../../engine/index.ts';
import type { LogOrigin, Store, StoredRun } from '../../store/index.ts';
import { EXIT } from '../exit-status.ts';
import { nodesUnder, noSuchNode } from '../node-names.ts';
import { labellerFor } from '../terminal/step-output.ts';
import { tellUnfinished } from '../terminal/unfinished.ts';
import { tell, writeOut } from '../terminal/write.ts';

export function logs(
  reference: string,
  wanted: string | undefined,
  options: { readonly follow?: boolean; readonly raw?: boolean },
): Promise<number> {
  return withStore(async (store) => {
    const run = findRun(store, reference);
    const label = labellerFor(process.stdout);
    const isWanted = wanted === undefined ? () => true : filterFor(store, run, wanted);
    const history = store.historyOf(run);
    const { log } = store.pathsOf(run.uid);
    let isLive = false;
    const frames = followLog(log, {
      look() {
        isLive = store.isLive(run.uid);
        return { history, mayGrow: options.follow === true && isLive };
      },
      isWanted,
      onDamage: (bytes) => tell(`${bytes} bytes of ${log} are damaged, and left out`),
      onLooseEnd() {
        if (!isLive) tell(`${log} is cut short, so its last lines are missing`);
      },
    });
    let printed = false;
    for await (const frame of frames) {
      printed = true;
      await writeOut(process.stdout, options.raw ? frame.read() : label(frame.label, frame.read()));
      if (process.stdout.errored) return EXIT.succeeded;
    }
    if (wanted !== undefined && !printed) requireKnown(store, run, wanted);
    if (options.follow && store.listing.withId(run.id)?.phase === null) tellUnfinished(store, run);
    return EXIT.succeeded;
  });
}

function filterFor(store: Store, run: StoredRun, wanted: string): (origin: LogOrigin) => boolean {
  let isInside = new Map<string, boolean>();
  return ({ key, label }) => {
    // A node is in the journal before it prints, but may be newer than the last look.
    if (!isInside.has(key)) {
      const history = store.historyOf(run);
      const inside = nodesUnder(history, wanted);
      isInside = new Map([
        [key, false],
        ...[...history.nodes].map(([known, node]) => [known, inside.has(node)] as const),
      ]);
    }
    return isInside.get(key) === true || namesStep(label, wanted);
  };
}

function requireKnown(store: Store, run: StoredRun, wanted: string): void {
  const history = store.historyOf(run);
  const steps = [...history.nodes.values()].flatMap((node) => [
    ...(node.pod?.containers ?? node.containers?.values() ?? []),
  ]);
  if (nodesUnder(history, wanted).size === 0 && !steps.some(({ label }) => namesStep(label, wanted))) {
    throw noSuchNode(history, wanted);
  }
}
