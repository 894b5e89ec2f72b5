// A home folder on this machine: runs, journals, signals, locks and memo caches in SQLite, and logs beside it.
export { cacheFolder, homeFolder, runsFolder } from './folders.ts';
export { LogWriter, readLog, type LogOrigin } from './log-file.ts';
export type { RunInput, StoredRun } from './runs.ts';
export type { SignalWatch } from './signals.ts';
export { Store } from './store.ts';
