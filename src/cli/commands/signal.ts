import { endRemains, findRun, UsageError, withStore } from '../../engine/index.ts';
import type { Signal } from '../../kernel/index.ts';
import { EXIT } from '../exit-status.ts';
import { tell } from '../terminal/write.ts';

export function suspend(reference: string): Promise<number> {
  return send(reference, { kind: 'suspend' }, 'suspend');
}

export function stop(reference: string, options: { readonly graceful?: boolean }): Promise<number> {
  return send(reference, { kind: options.graceful ? 'drain' : 'stop' }, 'stop');
}

export function terminate(reference: string): Promise<number> {
  return send(reference, { kind: 'terminate' }, 'terminate');
}

function send(reference: string, signal: Signal, verb: string): Promise<number> {
  return withStore(async (store) => {
    const run = findRun(store, reference);
    if (run.phase !== null) throw new UsageError(`${run.name} has already finished`);
    // Asked first, since an engine may obey and be gone in a moment.
    const isHeard = store.isLive(run.uid);
    store.signal(run, signal);
    if (signal.kind === 'terminate') await endRemains(store, run);
    const unheard = `; no engine is working on it, so that happens at: windlass resume ${store.runs.referenceTo(run)}`;
    tell(`${run.name} was told to ${verb}${isHeard ? '' : unheard}`);
    return EXIT.succeeded;
  });
}
