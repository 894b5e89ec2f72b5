import { lstatSync, type Stats } from 'node:fs';
import { errorCode } from './errors.ts';

const MAX_LINKS = 40; // Linux's own limit

/**
 * Follows the links in `path` as a process shut into some root would: absolute targets and `..` stay inside it.
 * `readLink` is asked about absolute paths whose parents hold no link, and answers only for links.
 * The result need not exist. It is `undefined` if the links form a loop.
 */
export function resolveLinks(path: string, readLink: (path: string) => string | undefined): string | undefined {
  const pending = path.split('/').reverse();
  let resolved = '';
  let links = 0;
  for (let name = pending.pop(); name !== undefined; name = pending.pop()) {
    if (name === '' || name === '.') continue;
    if (name === '..') {
      resolved = resolved.slice(0, Math.max(0, resolved.lastIndexOf('/')));
      continue;
    }
    const target = readLink(`${resolved}/${name}`);
    if (target === undefined) {
      resolved += `/${name}`;
      continue;
    }
    if (++links > MAX_LINKS) return undefined;
    if (target.startsWith('/')) resolved = '';
    pending.push(...target.split('/').reverse());
  }
  return resolved || '/';
}

/** Nothing is there either when a parent is a file, or when no file could have such a name. */
export function lstatIfThere(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch (error) {
    const code = errorCode(error);
    if (code === 'ENOTDIR' || code === 'ENAMETOOLONG' || code === 'ERR_INVALID_ARG_VALUE') return undefined;
    throw error;
  }
}
