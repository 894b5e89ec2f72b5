import { lstatSync } from 'node:fs';
import { dirname } from 'node:path';
import { errorCode } from './errors.ts';
import { idRange, runInRangeNow, type IdRange } from './id-range.ts';

/**
 * Does `work`, which must be safe to repeat, even on files that a step keeps to a subordinate id. Whatever stands in
 * its way is opened to others until it is done.
 */
export function withAccess<T>(work: () => T): T {
  const range = idRange();
  if (!range) return work();
  const changed = new Map<string, number>();
  try {
    for (;;) {
      try {
        return work();
      } catch (error) {
        const obstacle = obstacleFor(error, range);
        if (!obstacle || changed.has(obstacle.path)) throw error;
        if (runInRangeNow(range, 'chmod', ['go+rwX,-t', '--', obstacle.path]) === undefined) throw error;
        changed.set(obstacle.path, obstacle.mode);
      }
    }
  } finally {
    for (const [path, mode] of [...changed].reverse()) {
      runInRangeNow(range, 'chmod', [mode.toString(8).padStart(5, '0'), '--', path]);
    }
  }
}

/** The file that could not be opened, or else the deepest folder on the way to it that can be seen. */
function obstacleFor(error: unknown, range: IdRange): { path: string; mode: number } | undefined {
  if (errorCode(error) !== 'EACCES' && errorCode(error) !== 'EPERM') return undefined;
  const { path: wanted, syscall } = error as NodeJS.ErrnoException;
  if (wanted === undefined) return undefined;
  const usesItself = syscall === 'open' || syscall === 'scandir';
  for (let path = usesItself ? wanted : dirname(wanted); path !== dirname(path); path = dirname(path)) {
    try {
      const stats = lstatSync(path);
      if (stats.isSymbolicLink()) continue;
      return range.inside(stats).uid === 0 ? undefined : { path, mode: stats.mode & 0o7777 };
    } catch {
      continue; // It is missing, or behind the obstacle.
    }
  }
  return undefined;
}
