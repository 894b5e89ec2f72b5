import type { Signal } from '../kernel/index.ts';
import type { Database } from './database.ts';

const POLL_MS = 100;

export function sendSignal(database: Database, run: number, signal: Signal): void {
  database.run('INSERT INTO signals (run, signal) VALUES (?, ?)', run, JSON.stringify(signal));
}

export interface SignalWatch {
  /** Delivers what is waiting now, rather than at the next poll. */
  check(): void;
  stop(): void;
}

/** Signals come from other processes, so they are polled. The timer also keeps a run alive that only waits for one. */
export function watchSignals(
  database: Database,
  run: number,
  after: number,
  deliver: (signal: Signal, id: number) => void,
  onFailure: (error: unknown) => void,
): SignalWatch {
  let last = after;
  const check = () => {
    try {
      const query = 'SELECT id, signal FROM signals WHERE run = ? AND id > ? ORDER BY id';
      for (const { id, signal } of database.all<{ id: number; signal: string }>(query, run, last)) {
        last = id;
        deliver(JSON.parse(signal) as Signal, id);
      }
    } catch (error) {
      onFailure(error);
    }
  };
  const timer = setInterval(check, POLL_MS);
  check();
  return { check, stop: () => clearInterval(timer) };
}
