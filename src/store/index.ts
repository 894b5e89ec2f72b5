// A home folder on this machine: runs, journals, signals, locks, memo caches and definitions in SQLite, and logs
// beside it.
//
// `store.ts` joins the parts, which are one file to a table or kind of file. `format.ts` has the migrations.
export type { DefinitionKey, StoredDefinition } from './definitions.ts';
export { cacheFolder, homeFolder, keptFolder, runsFolder } from './folders.ts';
export type { Clues, ListedRun } from './listing.ts';
export { isCurrent, LogWriter, readLog, type LogOrigin } from './log-file.ts';
export type { Replay } from './replay.ts';
export type { RunInput, StoredRun } from './runs.ts';
export type { SignalWatch } from './signals.ts';
export { Store } from './store.ts';
