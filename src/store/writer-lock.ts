import { existsSync } from 'node:fs';
import { Database, isBusy } from './database.ts';

// Node has no file locks, but an open SQLite transaction is one, and the kernel drops it when its process dies.

/** Long enough to outwait a glance by `isLocked`. */
const PATIENCE_MS = 200;

/** Gives how to release the lock, or undefined if another holds it. */
export function takeLock(path: string): (() => void) | undefined {
  const database = new Database(path, PATIENCE_MS);
  try {
    database.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
    return () => database.close();
  } catch (error) {
    database.close();
    if (isBusy(error)) return undefined;
    throw error;
  }
}

export function isLocked(path: string): boolean {
  if (!existsSync(path)) return false;
  const database = new Database(path, 0);
  try {
    database.exec('SELECT 1 FROM sqlite_schema');
    return false;
  } catch (error) {
    if (isBusy(error)) return true;
    throw error;
  } finally {
    database.close();
  }
}
