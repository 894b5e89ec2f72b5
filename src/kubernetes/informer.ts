import { backoffMs, pause } from '../system/index.ts';
import { ApiError } from './errors.ts';
import type { KubeObject, Selection } from './objects.ts';
import type { Resources } from './resources.ts';

/** What one of these throws goes to `onError`, and the watch goes on. */
interface InformerEvents<T> {
  /** An object is new, or has a new version. Versions in between may have been missed. Only `before` is trimmed. */
  readonly onChange?: (object: T, before: T | undefined) => void;
  /** With the last version seen. An object replaced by another of the same name is deleted first. */
  readonly onDelete?: (object: T) => void;
  /** A list or watch failed, and will be tried again. */
  readonly onError?: (error: unknown) => void;
}

interface InformerOptions<T> extends Selection, InformerEvents<T> {
  /** What to keep of each object, to save memory. `managedFields` is always dropped. */
  readonly trim?: (object: T) => T;
  /** Ends it. */
  readonly signal: AbortSignal;
}

export interface Informer<T> {
  /** Resolves when the first list has been handed out, or the signal is aborted. It never rejects: see `onError`. */
  readonly synced: Promise<void>;
  get(namespace: string | undefined, name: string): T | undefined;
  values(): Iterable<T>;
}

const LONGEST_WAIT_MS = 10_000;
/** A watch that ends sooner is not opened again at once. */
const HEALTHY_WATCH_MS = 1000;

const keyOf = (namespace: string | undefined, name: string) => `${namespace ?? ''}/${name}`;

/** Keeps a copy of the selected objects, by listing and watching, through every failure of the API server. */
export function inform<T extends KubeObject>(resources: Resources<T>, options: InformerOptions<T>): Informer<T> {
  const { labelSelector, fieldSelector, metadataOnly, signal, trim = (object) => object } = options;
  const selection = { labelSelector, fieldSelector, metadataOnly, signal, patienceMs: 0 };
  const known = new Map<string, T>();
  const tell = (handler: () => void): void => {
    try {
      handler();
    } catch (error) {
      options.onError?.(error);
    }
  };
  const forget = (key: string, last: T): void => {
    if (known.delete(key)) tell(() => options.onDelete?.(last));
  };
  const keep = (whole: T): string => {
    const { namespace, name, uid, resourceVersion } = whole.metadata;
    const key = keyOf(namespace, name);
    const replaced = known.get(key);
    if (replaced && replaced.metadata.uid !== uid) forget(key, replaced);
    const before = known.get(key);
    if (before?.metadata.resourceVersion === resourceVersion) return key;
    Reflect.deleteProperty(whole.metadata, 'managedFields');
    known.set(key, trim(whole));
    tell(() => options.onChange?.(whole, before));
    return key;
  };

  const list = async (): Promise<string> => {
    const seen = new Set<string>();
    let version = '';
    for await (const page of resources.pages(selection)) {
      for (const item of page.items) seen.add(keep(item));
      version = page.resourceVersion;
    }
    for (const [key, object] of known) if (!seen.has(key)) forget(key, object);
    return version;
  };

  const follow = async (markSynced: () => void): Promise<void> => {
    let version: string | undefined;
    for (let failures = 0; !signal.aborted;) {
      let [askedMs, watchedFrom] = [0, Infinity];
      try {
        version ??= await list();
        markSynced();
        watchedFrom = Date.now();
        for await (const { type, object } of resources.watch({ ...selection, resourceVersion: version })) {
          if (type === 'DELETED') forget(keyOf(object.metadata.namespace, object.metadata.name), trim(object));
          else if (type !== 'BOOKMARK') keep(object);
          version = object.metadata.resourceVersion;
        }
      } catch (error) {
        if (signal.aborted) break;
        if (isUnknownVersion(error)) version = undefined;
        else options.onError?.(error);
        askedMs = error instanceof ApiError ? error.retryAfterMs : 0;
      }
      failures = Date.now() - watchedFrom > HEALTHY_WATCH_MS ? 0 : failures + 1;
      await pause(Math.max(askedMs, failures && backoffMs(failures - 1, 100, LONGEST_WAIT_MS)), signal);
    }
    markSynced();
  };

  return {
    synced: new Promise((resolve) => void follow(resolve)),
    get: (namespace, name) => known.get(keyOf(namespace, name)),
    values: () => known.values(),
  };
}

/** The version is too old for the server, or too new for one that was restored from a backup. */
function isUnknownVersion(error: unknown): boolean {
  return error instanceof ApiError && (error.status === 410 || /too large resource version/i.test(error.message));
}
