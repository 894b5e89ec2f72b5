import { rmSync } from 'node:fs';
import { PlanError } from '../pod/index.ts';
import { errorCode, errorMessage, MachineError, onAbort, takingTurns } from '../system/index.ts';
import { lockFile, lockFileIfFree, type FileLock } from './file-lock.ts';
import { imageParts, type Layer } from './manifest.ts';
import type { ContentStore } from './registry/content-store.ts';
import { Repository, type RepositoryOptions } from './registry/repository.ts';
import type { PullProgress } from './registry/settings.ts';
import { useUnpacked, type ImageCache, type Unpack, type UnpackedImage } from './unpacked.ts';

const PARALLEL_DOWNLOADS = 4;

interface PullOptions extends RepositoryOptions {
  readonly onPull?: (progress: PullProgress) => void;
}

/** Gives an image of a registry as a folder, fetching whatever the cache lacks. */
export async function pullImage(
  reference: string,
  cache: ImageCache,
  options: PullOptions,
  signal: AbortSignal,
): Promise<UnpackedImage & { readonly digest: string }> {
  let storeLock: Promise<FileLock> | undefined;
  let image: UnpackedImage | undefined;
  let latest: PullProgress | undefined;
  const tell = (progress: Omit<PullProgress, 'image'>) =>
    options.onPull?.((latest = { ...progress, image: reference }));
  try {
    // Until the image is remembered, only the lock tells a prune that what has been fetched is needed.
    const holdStore = (): Promise<FileLock> => (storeLock ??= shareStore(repository.store, signal));
    const repository = new Repository(reference, { ...options, beforeFetching: holdStore });
    const resolved = await repository.resolve(signal);
    const parts = await imageParts(resolved, (blob) => repository.read(blob, signal));
    const build = async (unpack: Unpack) => {
      await holdStore();
      await fetchAndUnpack(repository, parts.layers, unpack, tell, signal);
    };
    image = await useUnpacked(repository.reference, parts, cache, build, signal);
    resolved.remember();
    if (latest) tell({ ...latest, stage: 'done' });
    return { ...image, digest: resolved.digest };
  } catch (cause) {
    image?.release();
    if (latest) tell({ ...latest, stage: 'failed' });
    signal.throwIfAborted();
    throw explain(reference, options.cacheFolder, cause);
  } finally {
    await storeLock?.then(
      (lock) => lock.release(),
      () => undefined,
    );
  }
}

/** While nobody holds the store's lock, an unfinished download is one whose process was killed. */
async function shareStore(store: ContentStore, signal: AbortSignal): Promise<FileLock> {
  const lock = store.drafts().length > 0 ? await lockFileIfFree(store.lockPath) : undefined;
  try {
    if (lock) for (const { path } of store.drafts()) rmSync(path, { force: true });
  } finally {
    lock?.release();
  }
  return lockFile(store.lockPath, 'shared', signal);
}

/** Each layer is applied as soon as it and those below it have arrived. The first failure ends the other downloads. */
async function fetchAndUnpack(
  repository: Repository,
  layers: readonly Layer[],
  unpack: Unpack,
  tell: (progress: Omit<PullProgress, 'image'>) => void,
  signal: AbortSignal,
): Promise<void> {
  const distinct = [...new Map(layers.map((layer) => [layer.digest, layer])).values()];
  const totalBytes = distinct.reduce((sum, { size }) => sum + size, 0);
  const applied = new Set<string>();
  let [downloadedBytes, appliedBytes] = [0, 0];
  const report = () =>
    downloadedBytes < totalBytes
      ? tell({ stage: 'downloading', bytes: downloadedBytes, totalBytes })
      : tell({ stage: 'unpacking', bytes: appliedBytes, totalBytes });

  const stop = new AbortController();
  const stopListening = onAbort(signal, () => stop.abort(signal.reason));
  const inTurn = takingTurns(PARALLEL_DOWNLOADS);
  const files = new Map<string, Promise<string>>();
  const fileOf = (layer: Layer) => {
    let counted = 0;
    const onBytes = (soFar: number) => {
      [downloadedBytes, counted] = [downloadedBytes + soFar - counted, soFar];
      report();
    };
    const file = files.get(layer.digest) ?? inTurn(() => repository.file(layer, onBytes, stop.signal));
    files.set(layer.digest, file);
    return file;
  };
  try {
    report();
    for (const layer of distinct) fileOf(layer).catch((error: unknown) => stop.abort(error));
    await unpack(fileOf, ({ digest, size }) => {
      if (!applied.has(digest)) appliedBytes += size;
      applied.add(digest);
      report();
    });
  } catch (error) {
    stop.abort(error);
    await Promise.allSettled(files.values());
    throw stop.signal.reason;
  } finally {
    stopListening();
  }
}

function explain(reference: string, cacheFolder: string, cause: unknown): Error {
  const isFull = errorCode(cause) === 'ENOSPC' || errorCode(cause) === 'EDQUOT';
  const why = isFull
    ? `the disk that holds ${cacheFolder} is full; free some space, or set WINDLASS_CACHE to a folder on another`
    : `${errorMessage(cause)}. To run on this machine's tools instead, pass --host-tools`;
  const message = `cannot pull ${reference}: ${why}`;
  return cause instanceof PlanError ? new PlanError('image', message, { cause }) : new MachineError(message, { cause });
}
