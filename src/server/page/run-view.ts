import { randomUUID } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import type { Outline } from '../../dialect/index.ts';
import type { History } from '../../kernel/index.ts';
import type { Backend, OpenRun, RunSummary } from '../backend.ts';
import { RowFeed } from './rows.ts';
import { headOf } from './run-head.ts';
import type { RunUpdate } from './wire.ts';

const LEAST_PAUSE_MS = 100;
/** So that one reader of a huge run takes at most a tenth of the server's time. */
const PAUSE_PER_MS_OF_WORK = 10;

/** The runs that pages are watching. A click on a node then costs no second reading of the journal. */
export class RunViews {
  readonly #open = new Map<string, { readonly open: OpenRun; readonly subject: string }>();

  /** `run` must come from the caller's own backend, which is what entitles them to it. A view acts with its opener's rights. */
  async open(backend: Backend, run: RunSummary, view: string | undefined): Promise<OpenRun> {
    const watched = this.#open.get(view ?? '');
    const isOwn = watched?.open.summary.uid === run.uid && watched.subject === (await backend.whoAmI()).subject;
    return isOwn ? watched.open : backend.runs.open(run);
  }

  async *follow(subject: string, open: OpenRun, outline: Outline, signal: AbortSignal): AsyncGenerator<RunUpdate> {
    const view = randomUUID();
    const feed = new RowFeed(outline, open.summary.createdAt);
    const update = (reset: boolean): RunUpdate => {
      if (reset) feed.forget();
      const { summary, history } = open;
      const { generation, lastEventAt = summary.createdAt } = history;
      const rows = feed.changes(history, summary.state);
      return {
        run: headOf(summary),
        now: Date.now(),
        view,
        reset,
        rows,
        request: requestOf(history),
        generation,
        lastEventAt,
      };
    };
    this.#open.set(view, { open, subject });
    try {
      for (let reset = true; ;) {
        const start = performance.now();
        const next = update(reset);
        const pauseMs = Math.max(LEAST_PAUSE_MS, reset ? 0 : (performance.now() - start) * PAUSE_PER_MS_OF_WORK);
        yield next;
        await delay(pauseMs);
        if (!(await open.advance(signal))) break;
        reset = open.history.generation !== next.generation;
      }
      if (!signal.aborted) yield { ...update(false), deleted: true };
    } finally {
      this.#open.delete(view);
    }
  }
}

function requestOf({ root, signals, suspended }: History): RunUpdate['request'] {
  if (root?.outcome) return undefined;
  if (signals.some(({ kind }) => kind === 'terminate')) return 'terminate';
  if (signals.some(({ kind }) => kind === 'stop' || kind === 'drain')) return 'stop';
  return suspended ? 'suspend' : undefined;
}
