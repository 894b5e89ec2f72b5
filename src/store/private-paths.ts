import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { errorMessage, MachineError } from '../system/index.ts';

/** The home folder may be older than windlass, and open to all. SQLite gives its other files this one's mode. */
export function privateFile(path: string): string {
  // Closing any descriptor of a file drops the process's locks on it, so one that exists is left alone.
  if (!existsSync(path)) writeFileSync(path, '', { flag: 'a', mode: 0o600 });
  return path;
}

export function makePrivateFolder(folder: string): void {
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
  } catch (cause) {
    const why = errorMessage(refusalAbove(folder) ?? cause);
    throw new MachineError(`can't make ${folder}: ${why}; WINDLASS_HOME chooses another place`, {
      cause,
    });
  }
}

/** A recursive `mkdir` reports a read-only or full disk as a missing folder. */
function refusalAbove(folder: string): unknown {
  let first = folder;
  while (!existsSync(dirname(first))) first = dirname(first);
  try {
    mkdirSync(first, { mode: 0o700 });
    return undefined;
  } catch (error) {
    return error;
  }
}
