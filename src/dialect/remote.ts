// How a dialect asks for a definition that is kept somewhere else. Checking and running never wait for the network:
// the engine fetches what a check asked for, and then has it check again.
import type { Diagnostic, Resource } from '../manifests/index.ts';

export interface RemoteDefinitions {
  /** What no run needs is fetched too, to be checked. */
  readonly fetchesAll?: boolean;
  /** Undefined means that the check is going to be repeated with an answer. */
  find(request: RemoteRequest): RemoteAnswer | undefined;
}

export interface RemoteRequest {
  readonly resolver: string;
  readonly params: ReadonlyMap<string, string>;
  /** The params whose values can't be known yet, which stand as they are written. */
  readonly unknown: readonly string[];
  /** The kind of resource that is expected. */
  readonly kind: string;
  /** The resource whose namespace and Secrets apply. */
  readonly asker: Resource;
  /** A run can't start without it. */
  readonly needed: boolean;
}

export interface RemoteAnswer {
  /** It is in no library, so nothing else can start it or refer to it. */
  readonly found?: { readonly resource: Resource; readonly origin: Origin };
  readonly remarks: readonly Remark[];
}

/** A diagnostic about a reference, or about one of its params. */
export interface Remark extends Omit<Diagnostic, 'span'> {
  readonly param?: string;
}

/** Where a definition came from, in the shape of SLSA's provenance. */
export type Origin = {
  readonly uri: string;
  readonly digest: Readonly<Record<string, string>>;
  readonly entryPoint?: string;
};
