// Finding a container's files on this machine: in a volume, or as a copy.
import * as fs from 'node:fs';
import type { IncomingMessage } from 'node:http';
import { posix } from 'node:path';
import type { ReadEntry } from 'tar/read-entry';
import { blame, mountAt, PlanError, type BindMount } from '../../pod/index.ts';
import { isWithin, resolveInside } from '../../system/index.ts';
import { Refusal, type Api } from './api.ts';
import { getArchive, MODE } from './archives.ts';
import { foreignEntries, isInTheWay, meetsOtherOwners } from './ownership.ts';

const MAX_LINKS = 40;

/** Where on this machine a path inside a volume is, if no link and no other mount comes into it. */
export function pathInVolume(mounts: readonly BindMount[], path: string): string | undefined {
  const mount = mountAt(mounts, path);
  if (!mount || mounts.some(({ target }) => target !== path && isWithin(path, target))) return undefined;
  const rest = path.slice(mount.target.length);
  try {
    const here = resolveInside(mount.source, rest);
    return here === posix.join(mount.source, rest) ? here : undefined;
  } catch {
    return undefined; // Only the engine knows where it leads.
  }
}

/** As `Container.locate`. What isn't plainly in a volume is copied into `folder`. */
export async function locate(api: Api, id: string, mounts: readonly BindMount[], path: string, folder: string) {
  const here = pathInVolume(mounts, path);
  if (here !== undefined && !(meetsOtherOwners && (await foreignEntries(here, isInTheWay)).length > 0)) {
    return fs.existsSync(here) ? here : undefined;
  }
  return copyOut(api, id, path, folder);
}

/** Copies a file or folder to a new place inside `folder`. A link is followed as the container would follow it. */
export async function copyOut(api: Api, id: string, path: string, folder: string): Promise<string | undefined> {
  for (let links = 0, current = path; links < MAX_LINKS; links++) {
    const archive = await getArchive(api, id, current).catch(ifMissing);
    if (!archive) return undefined;
    const { content, mode, linkTarget } = archive;
    if (!(mode & (MODE.link | MODE.special))) {
      return unpack(content, folder, posix.basename(path) || 'root').catch((error: unknown) => {
        throw content.errored === error ? api.lost(error) : blame('output', `${path} can't be copied`, error);
      });
    }
    content.destroy();
    if (mode & MODE.special)
      throw new PlanError('output', `${path} is a FIFO, a socket or a device, and can't be an output`);
    current = posix.resolve(posix.dirname(current), linkTarget);
  }
  return undefined;
}

export async function exists(api: Api, id: string, path: string): Promise<boolean> {
  const response = await api.stream(`HEAD /containers/${id}/archive`, { query: { path } }).catch(ifMissing);
  return response?.resume() !== undefined;
}

function ifMissing(error: unknown): undefined {
  if (!(error instanceof Refusal)) throw error;
  if (error.status === 404 || /not a directory|no such file|too many|too long/i.test(error.message)) return undefined;
  throw error;
}

/** The archive's one top entry is given `name`. No entry is written outside it, and all belong to the user. */
async function unpack(archive: IncomingMessage, folder: string, name: string): Promise<string> {
  const { Parser } = await import('tar/parse');
  const parent = fs.mkdtempSync(`${folder}/copy-`);
  const placeOf = (entryPath: string): string => {
    const path = posix.join(name, ...entryPath.replace(/^\/+/, '').split('/').slice(1), '.');
    return posix.join(resolveInside(parent, posix.dirname(path)), posix.basename(path));
  };
  const onReadEntry = (entry: ReadEntry): void => {
    const { type, mode = 0o644, linkpath = '', mtime } = entry;
    const path = placeOf(entry.path);
    if (type === 'Directory') fs.mkdirSync(path, { recursive: true, mode: (mode & 0o777) | 0o700 });
    else if (type === 'SymbolicLink') fs.symlinkSync(linkpath, path);
    else if (type === 'Link') fs.linkSync(placeOf(linkpath), path);
    else if (type.endsWith('File')) {
      const file = fs.openSync(path, 'wx', 0o600);
      entry.on('end', () => {
        fs.fchmodSync(file, (mode & 0o777) | 0o400);
        if (mtime) fs.futimesSync(file, mtime, mtime);
        fs.closeSync(file);
      });
      entry.on('data', (chunk: Buffer) => fs.writeFileSync(file, chunk));
    }
    entry.resume();
  };
  // The parser hands over entries and their data before `write` returns, so a failure is thrown from there.
  const parser = new Parser({ strict: true, onReadEntry }).on('error', (error: Error) => {
    throw error;
  });
  for await (const chunk of archive as AsyncIterable<Buffer>) parser.write(chunk);
  parser.end();
  return `${parent}/${name}`;
}
