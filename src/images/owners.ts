import { chmodSync, lstatSync, readdirSync } from 'node:fs';
import { runInRange, type IdRange } from '../system/index.ts';

/** Whom the layers name as the owner, by inode, since hard links share one. */
export type Owners = Map<bigint, { readonly uid: number; readonly gid: number }>;

const SET_ID_BITS = 0o6000;
const MOST_ARGUMENT_BYTES = 100_000;

/** Gives an ordinary user's unpacked files their owners. An id beyond the range stays root's. */
export async function handOver(root: string, owners: Owners, range: IdRange, signal: AbortSignal): Promise<void> {
  const chowns = new Map<string, string[]>();
  const chmods = new Map<string, string[]>();
  const add = (to: Map<string, string[]>, word: string, path: string) =>
    to.get(word)?.push(path) ?? to.set(word, [path]);
  const pending = ['.'];
  for (let path = pending.pop(); path !== undefined; path = pending.pop()) {
    const stats = lstatSync(`${root}/${path}`, { bigint: true });
    if (stats.isDirectory()) for (const name of readdirSync(`${root}/${path}`)) pending.push(`${path}/${name}`);
    const named = owners.get(stats.ino);
    const uid = named && named.uid < range.uids ? named.uid : 0;
    const gid = named && named.gid < range.gids ? named.gid : 0;
    if (uid === 0 && gid === 0) continue;
    add(chowns, `${uid}:${gid}`, path);
    const mode = Number(stats.mode) & 0o7777;
    // The engine looks up paths in an image from outside the range.
    if (stats.isDirectory() && uid !== 0) chmodSync(`${root}/${path}`, mode | 0o001);
    if (stats.isFile() && mode & SET_ID_BITS) add(chmods, mode.toString(8), path); // `chown` clears them.
  }
  for (const [owner, paths] of chowns) {
    for (const batch of batches(paths))
      await runInRange(range, 'chown', ['-h', owner, ...batch], { cwd: root, signal });
  }
  for (const [mode, paths] of chmods) {
    for (const batch of batches(paths)) await runInRange(range, 'chmod', [mode, ...batch], { cwd: root, signal });
  }
}

function* batches(paths: readonly string[]): Generator<readonly string[]> {
  let [start, bytes] = [0, 0];
  for (const [index, path] of paths.entries()) {
    bytes += Buffer.byteLength(path) + 9;
    if (bytes < MOST_ARGUMENT_BYTES && index < paths.length - 1) continue;
    yield paths.slice(start, index + 1);
    [start, bytes] = [index + 1, 0];
  }
}
