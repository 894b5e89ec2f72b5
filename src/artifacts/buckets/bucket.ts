import type { Answer } from '../transfer/exchange.ts';

export interface Entry {
  readonly key: string;
  /** An empty object by which a console, or Azure's Data Lake, marks a folder. */
  readonly marksFolder: boolean;
}

export interface Page {
  readonly entries: readonly Entry[];
  /** Asks for the next page, if there is one. */
  readonly next: string | undefined;
}

/** What every object store can do. Each call retries by itself, and fails with a `TransferError`. */
export interface Bucket {
  /** Whether Argo's GC takes a key for a folder even when it does not end in a slash. */
  readonly deletesAnyFolder: boolean;
  /** Makes the bucket, if the location asks for that. */
  prepare?(signal: AbortSignal): Promise<void>;
  /** Gives undefined if there is no such object. `read` is called again if the connection is cut. */
  get<T>(key: string, read: (answer: Answer) => Promise<T>, signal: AbortSignal): Promise<T | undefined>;
  put(key: string, file: { readonly path: string; readonly size: number }, signal: AbortSignal): Promise<void>;
  list(prefix: string, page: string | undefined, signal: AbortSignal): Promise<Page>;
  /** An object that isn't there counts as deleted. */
  delete(key: string, signal: AbortSignal): Promise<void>;
}
