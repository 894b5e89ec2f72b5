import type { Origin } from '../dialect/index.ts';
import type { Resource } from '../manifests/index.ts';
import type { Context } from './context.ts';
import type { Params } from './params.ts';

/** Tekton keeps a resolved definition in one Kubernetes object, and so has the same limit. */
export const MAX_DEFINITION_BYTES = 2 ** 20;

export interface Resolver {
  /** The name of the ConfigMap that holds its defaults on a cluster. */
  readonly configMap: string;
  readonly params: readonly string[];
  /** What the reference is called in messages and by stand-ins. It holds no credential, and takes faulty params. */
  address(params: Params, context: Context): string;
  /** Judges the params, and throws a `ResolverFault` if they can't work. It stays off the network. */
  plan(params: Params, context: Context): Download | { readonly resource: Resource; readonly origin: Origin };
}

export interface Download {
  /** All that decides the content, for the cache. */
  readonly identity: readonly (string | undefined)[];
  /** The content can never change. */
  readonly immutable: boolean;
  /** The ConfigMap's key for the time limit, if it isn't `fetch-timeout`. */
  readonly timeoutKey?: string;
  fetch(signal: AbortSignal): Promise<Downloaded>;
}

export interface Downloaded {
  readonly bytes: Buffer;
  readonly origin: Origin;
  /** If there is a more exact one than the reference's. */
  readonly address?: string;
}
