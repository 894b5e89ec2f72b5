import { chmod, mkdir, stat } from 'node:fs/promises';
import { posix } from 'node:path';
import { type BucketLocation } from '../../pod/index.ts';
import { errorCode } from '../../system/index.ts';
import type { Answer } from '../transfer/exchange.ts';
import { factsOf } from '../transfer/failures.ts';
import { inParallel } from '../transfer/in-parallel.ts';
import { walk } from '../tree.ts';
import { Unpacking } from '../unpacking.ts';
import type { Bucket, Entry } from './bucket.ts';

/** A key in a bucket. It names one object or, failing that, the folder of objects below it. */
export interface RemoteObject {
  /** Gives false if nothing is there. */
  download(path: string, signal: AbortSignal): Promise<boolean>;
  upload(path: string, signal: AbortSignal): Promise<void>;
  list(signal: AbortSignal): Promise<string[]>;
  remove(signal: AbortSignal): Promise<void>;
}

export function remoteObject(bucket: Bucket, { key, ownsFolder }: BucketLocation): RemoteObject {
  const folder = posix.normalize(`${key || '.'}/`);
  const prefix = folder === './' || folder === '/' ? '' : folder;
  const refuseWholeBucket = (): void => {
    if (prefix === '') throw new Error('its key is empty');
  };
  return {
    async download(path, signal) {
      const found = prefix && (await bucket.get(key, (answer) => saveUnlessMarker(answer, key, path), signal));
      if (found === 'file') return true;
      if (found === 'marker') await mkdir(path).then(() => chmod(path, 0o755));
      return (await downloadFolder(bucket, prefix, path, signal)) || found === 'marker';
    },
    async upload(path, signal) {
      const stats = await stat(path);
      if (!stats.isDirectory()) refuseWholeBucket();
      await bucket.prepare?.(signal);
      if (!stats.isDirectory()) return bucket.put(key, { path, size: stats.size }, signal);
      let files = 0;
      await inParallel(filesIn(path), (file, stop) => (files++, bucket.put(prefix + file.name, file, stop)), signal);
      // Without a marker, a folder with no files would be a missing artifact.
      if (files === 0 && prefix !== '') await bucket.put(prefix, { path, size: 0 }, signal);
    },
    async list(signal) {
      const keys: string[] = [];
      for await (const entry of entriesUnder(bucket, prefix, signal)) if (!entry.marksFolder) keys.push(entry.key);
      if (keys.length > 0 || prefix === '') return keys.sort();
      return (await bucket.get(key, async (answer) => !isMarker(answer, key), signal)) ? [key] : [];
    },
    async remove(signal) {
      refuseWholeBucket();
      const isFolder = key.endsWith('/') || ownsFolder || bucket.deletesAnyFolder;
      if (isFolder) await removeFolder(bucket, prefix, signal);
      await bucket.delete(key, signal);
      // Others may keep objects there, and rely on Argo's leaving them alone.
      if (!isFolder && (await holdsAnything(bucket, prefix, signal)))
        throw new Error(`the objects under "${prefix}" are deleted only if the artifact's key ends in "/"`);
    },
  };
}

function isMarker({ response: { headers } }: Answer, key: string): boolean {
  return headers['content-length'] === '0' && (key.endsWith('/') || headers['x-ms-meta-hdi_isfolder'] === 'true');
}

async function saveUnlessMarker(answer: Answer, key: string, path: string): Promise<'file' | 'marker'> {
  if (isMarker(answer, key)) return 'marker';
  await answer.saveAs(path);
  // Whatever the umask, the step's user must be able to read it.
  await chmod(path, 0o644);
  return 'file';
}

async function downloadFolder(bucket: Bucket, prefix: string, path: string, signal: AbortSignal): Promise<boolean> {
  let folder: Unpacking | undefined;
  const fetchEntry = async ({ key, marksFolder }: Entry, stop: AbortSignal): Promise<void> => {
    const name = key.slice(prefix.length);
    folder ??= new Unpacking(path);
    try {
      if (marksFolder) return folder.folder(name);
      const file = folder.placeFor(name);
      if (!(await bucket.get(key, (answer) => saveUnlessMarker(answer, key, file), stop)))
        throw new Error(`key "${key}" was deleted while its folder was being read`);
    } catch (error) {
      if (!['EEXIST', 'ENOTDIR', 'EISDIR'].includes(errorCode(error) ?? '')) throw error;
      throw new Error(`key "${key}" needs a name that is both a file and a folder`, { cause: error });
    }
  };
  await inParallel(entriesUnder(bucket, prefix, signal), fetchEntry, signal);
  return folder !== undefined;
}

/** A store has neither links nor empty folders. */
async function* filesIn(folder: string): AsyncGenerator<{ path: string; name: string; size: number }> {
  for await (const { path, name, stats } of walk(folder, ''))
    if (stats.isFile()) yield { path, name, size: stats.size };
}

async function* entriesUnder(bucket: Bucket, prefix: string, signal: AbortSignal): AsyncGenerator<Entry> {
  const seen = new Set<string>();
  for (let page: string | undefined; ; seen.add(page)) {
    const { entries, next } = await bucket.list(prefix, page, signal);
    const stray = entries.find(({ key }) => !key.startsWith(prefix));
    if (stray) throw new Error(`the server listed key "${stray.key}", which is not under "${prefix}"`);
    yield* entries;
    if (next === undefined) return;
    if (seen.has(next)) throw new Error("the server's listing goes round in a circle");
    page = next;
  }
}

async function removeFolder(bucket: Bucket, prefix: string, signal: AbortSignal): Promise<void> {
  const markers: string[] = [];
  const removeEntry = async ({ key, marksFolder }: Entry, stop: AbortSignal) =>
    marksFolder ? markers.push(key) : bucket.delete(key, stop);
  await inParallel(entriesUnder(bucket, prefix, signal), removeEntry, signal);
  // A Data Lake folder can go only when it is empty.
  for (const key of markers.sort().reverse()) await bucket.delete(key, signal);
}

async function holdsAnything(bucket: Bucket, prefix: string, signal: AbortSignal): Promise<boolean> {
  try {
    return (await bucket.list(prefix, undefined, signal)).entries.length > 0;
  } catch (error) {
    // A login may have the right to delete but not to list.
    if (factsOf(error).status === 403) return false;
    throw error;
  }
}
