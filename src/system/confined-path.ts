import { chmodSync, lstatSync, mkdirSync, readlinkSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { errorCode } from './errors.ts';

const MAX_LINKS = 40;

/** A path leads out of the folder that it must stay in, or round in a circle. */
export class StrayPathError extends Error {}

/**
 * Where `path` leads from `root`, with every link on the way followed; the end of it need not exist.
 * Throws a `StrayPathError` if `..` or a link takes it out of `root`.
 */
export function resolveInside(root: string, path: string): string {
  const ahead = path.split('/').reverse();
  const walked: string[] = [];
  let links = 0;
  for (let name = ahead.pop(); name !== undefined; name = ahead.pop()) {
    if (name === '' || name === '.') continue;
    if (name === '..') {
      if (walked.pop() === undefined) throw new StrayPathError(`"${path}" leads out of its folder`);
      continue;
    }
    const here = `${root}/${[...walked, name].join('/')}`;
    if (!lstatSync(here, { throwIfNoEntry: false })?.isSymbolicLink()) {
      walked.push(name);
      continue;
    }
    if (++links > MAX_LINKS) throw new StrayPathError(`"${path}" leads into a loop of links`);
    let target = readlinkSync(here);
    if (target.startsWith('/')) {
      if (!isWithin(root, target))
        throw new StrayPathError(`"${path}" leads out of its folder, by a link to ${target}`);
      target = target.slice(root.length);
      walked.length = 0;
    }
    ahead.push(...target.split('/').reverse());
  }
  return join(root, walked.join('/'));
}

/** Whether `path` is `folder` or below it, going by their text. */
export function isWithin(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder.endsWith('/') ? folder : `${folder}/`);
}

/** Makes a folder and those above it, each with its parent's mode, so that whoever may write a volume may write them. */
export function makeFolders(path: string): void {
  if (lstatSync(path, { throwIfNoEntry: false })) return;
  makeFolders(dirname(path));
  makeFolder(path, statSync(dirname(path)).mode & 0o7777);
}

/** Makes one folder with exactly this mode, whatever the umask. Gives false if it was there already. */
export function makeFolder(path: string, mode: number): boolean {
  try {
    mkdirSync(path, mode);
  } catch (error) {
    if (errorCode(error) === 'EEXIST') return false;
    throw error;
  }
  if (mode & 0o077) chmodSync(path, mode);
  return true;
}
