import { existsSync, lstatSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import {
  systemClock,
  type History,
  type Journal,
  type JournalEvent,
  type MemoCache,
  type Signal,
} from '../kernel/index.ts';
import { removeTree } from '../system/index.ts';
import { Changes } from './changes.ts';
import { Database, useWriteAheadLog } from './database.ts';
import { Definitions } from './definitions.ts';
import { runPaths, runsFolder, type RunPaths } from './folders.ts';
import { migrate } from './format.ts';
import { journalWriter, openGeneration, type Retention } from './journal.ts';
import { Listing } from './listing.ts';
import { RunLocks } from './locks.ts';
import { openMemoCache } from './memo.ts';
import { makePrivateFolder, privateFile } from './private-paths.ts';
import { Replay } from './replay.ts';
import { Runs, type RunInput, type StoredRun } from './runs.ts';
import { Signals, type SignalWatch } from './signals.ts';
import { isLocked, takeLock } from './writer-lock.ts';

const BUSY_TIMEOUT_MS = 60_000;
const SERVER_CHECKPOINT_PAGES = 8000;
const DAY_MS = 86_400_000;

/** One home folder. Any number of processes may have it open. */
export class Store {
  readonly home: string;
  readonly runs: Runs;
  readonly listing: Listing;
  readonly changes: Changes;
  readonly definitions: Definitions;
  readonly memo: MemoCache;
  readonly #signals: Signals;
  readonly #database: Database;

  constructor(home: string) {
    this.home = home;
    makePrivateFolder(runsFolder(home));
    this.#database = new Database(privateFile(join(home, 'windlass.db')), BUSY_TIMEOUT_MS);
    useWriteAheadLog(this.#database, BUSY_TIMEOUT_MS);
    migrate(this.#database);
    this.runs = new Runs(this.#database);
    this.listing = new Listing(this.#database);
    this.changes = new Changes(this.#database);
    this.definitions = new Definitions(this.#database);
    this.#signals = new Signals(this.#database);
    this.memo = openMemoCache(this.#database);
  }

  get artifactsFolder(): string {
    return join(this.home, 'artifacts');
  }

  get claimsFolder(): string {
    return join(this.home, 'claims');
  }

  pathsOf(uid: string): RunPaths {
    return runPaths(this.home, uid);
  }

  /** Makes this process the run's one writer. Gives how to stop being it, or undefined if another is. */
  claim(uid: string): (() => void) | undefined {
    const paths = this.pathsOf(uid);
    makePrivateFolder(paths.folder);
    return takeLock(paths.lock);
  }

  /** Makes this process the home's one server, as `claim` does for a run. */
  claimServer(): (() => void) | undefined {
    // A checkpoint waits for the disk, and every run of a server would wait with it.
    this.#database.exec(`PRAGMA wal_autocheckpoint = ${SERVER_CHECKPOINT_PAGES}`);
    return takeLock(join(this.home, 'server.lock'));
  }

  /** Whether an engine is working on the run. */
  isLive(uid: string): boolean {
    return isLocked(this.pathsOf(uid).lock);
  }

  historyOf(run: StoredRun): History {
    return this.replayOf(run).catchUp();
  }

  replayOf(run: StoredRun): Replay {
    return new Replay(this.#database, run.id);
  }

  /** It takes `replay` over, so that nothing is read twice. The run then changes that history: don't read on with it. */
  journalOf(run: StoredRun, ttlMs: Retention, replay = this.replayOf(run)): Journal {
    const append = journalWriter(this.#database, run.id, ttlMs, () => this.changes.tell(run.id));
    return { replay: () => replay.catchUp(), append };
  }

  /** Makes a run unfinished again, with these events and this input, all at once. */
  reopen(run: StoredRun, segment: readonly JournalEvent[], input: RunInput): void {
    this.#database.transaction(() => {
      this.runs.replaceInput(run, input);
      openGeneration(this.#database, run.id, segment);
    });
    this.changes.tell(run.id);
  }

  /** `lingers` tells whether a run that has no engine still has steps running. */
  locksOf(run: StoredRun, onFailure: (error: unknown) => void, lingers?: (uid: string) => Promise<boolean>): RunLocks {
    const isLive = (uid: string) => this.isLive(uid);
    const history = () => this.historyOf(run);
    return new RunLocks(this.#database, run.id, { isLive, lingers, history, onFailure, clock: systemClock });
  }

  signal(run: StoredRun, signal: Signal): void {
    this.#signals.send(run.id, signal);
  }

  watchSignals(
    run: StoredRun,
    after: number,
    deliver: (signal: Signal, id: number) => void,
    onFailure: (error: unknown) => void,
  ): SignalWatch {
    return this.#signals.watch(run.id, after, deliver, onFailure);
  }

  /** Removes what a kill can leave: a run's folder made just before its row, and an artifact that was half saved. */
  async sweep(): Promise<void> {
    const isAbandoned = (path: string) =>
      (lstatSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Infinity) < Date.now() - DAY_MS;
    const entriesOf = (folder: string) =>
      existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : [];
    const known = new Set(this.runs.newest().map(({ uid }) => this.pathsOf(uid).folder));
    const strays = entriesOf(runsFolder(this.home)).filter((path) => !known.has(path) && lstatSync(path).isDirectory());
    for (const path of [...strays, ...entriesOf(join(this.artifactsFolder, 'staging'))]) {
      if (isAbandoned(path)) await removeTree(path);
    }
  }

  close(): void {
    this.#database.close();
  }
}
