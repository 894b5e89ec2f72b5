import type { ConfigRef, VolumePath } from './plan.ts';

export interface SecretKey {
  readonly from: ConfigRef;
  readonly key: string;
}

export type ArtifactLocation =
  /** An object, or a folder of them, in this machine's repository. */
  | { readonly kind: 'repository'; readonly key: string; readonly bucket?: string }
  | { readonly kind: 'raw'; readonly data: string }
  | {
      readonly kind: 'http';
      readonly url: string;
      readonly headers?: readonly { readonly name: string; readonly value: string }[];
      readonly username?: SecretKey;
      readonly password?: SecretKey;
    }
  | {
      readonly kind: 'git';
      readonly repo: string;
      readonly revision?: string;
      readonly branch?: string;
      readonly singleBranch?: boolean;
      readonly depth?: number;
      readonly fetch?: readonly string[];
      readonly disableSubmodules?: boolean;
      readonly insecureIgnoreHostKey?: boolean;
      readonly insecureSkipTLS?: boolean;
      readonly username?: SecretKey;
      readonly password?: SecretKey;
      readonly sshPrivateKey?: SecretKey;
    };

/** For messages. A URL's user and query are left out, since they may be credentials. */
export function describeLocation(location: ArtifactLocation): string {
  if (location.kind === 'raw') return 'raw data';
  if (location.kind === 'repository') return `key "${location.key}"`;
  const url = location.kind === 'http' ? location.url : location.repo;
  return url.replace(/\/\/[^/]*@/, '//').replace(/\?.*/s, '');
}

export type Archive =
  { readonly kind: 'tar'; readonly compressionLevel?: number } | { readonly kind: 'zip' } | { readonly kind: 'none' };

export interface ArtifactInput {
  readonly name: string;
  readonly from: ArtifactLocation;
  /** A mount of exactly this path is left out when an optional artifact turns out to be missing. */
  readonly to: VolumePath;
  /** Left out, a gzipped tar is recognised and unpacked, and anything else arrives as it is. */
  readonly archive?: Archive;
  readonly optional?: boolean;
  readonly mode?: number;
  readonly recurseMode?: boolean;
}

export interface ArtifactOutput {
  readonly name: string;
  /** A path in the container or, left out, the container's log. */
  readonly path?: string;
  readonly to: ArtifactLocation;
  readonly archive: Archive;
  readonly optional?: boolean;
}

export interface SavedArtifact {
  readonly name: string;
  readonly location: ArtifactLocation;
}

/** Moves artifacts between their locations and paths on this machine. Failures are `PlanError`s. */
export interface ArtifactStore {
  /** Resolves to false when the location holds nothing. `destination` must not exist, and its folder must. */
  load(input: Omit<ArtifactInput, 'to'>, destination: string, signal: AbortSignal): Promise<boolean>;
  save(output: ArtifactOutput, source: string, signal: AbortSignal): Promise<void>;
  /** The keys of the objects under a location, sorted. */
  list(location: ArtifactLocation, signal: AbortSignal): Promise<string[]>;
  remove(location: ArtifactLocation, signal: AbortSignal): Promise<void>;
}
