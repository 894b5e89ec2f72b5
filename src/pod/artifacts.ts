import type { ConfigRef, VolumePath } from './plan.ts';

export interface SecretKey {
  readonly from: ConfigRef;
  readonly key: string;
}

/** An object, or a folder of them, on a server. */
interface InBucket {
  readonly bucket: string;
  readonly key: string;
  /** Nobody else keeps objects below the key, so they are deleted with it. */
  readonly ownsFolder?: boolean;
}

export interface S3Location extends InBucket {
  readonly kind: 's3';
  /** A host, with or without a port. */
  readonly endpoint: string;
  /** Plain HTTP. */
  readonly insecure?: boolean;
  /** Left out, the server is asked. */
  readonly region?: string;
  readonly addressingStyle?: 'path' | 'virtual-hosted';
  /** Without keys, requests are anonymous. */
  readonly accessKey?: SecretKey;
  readonly secretKey?: SecretKey;
  readonly sessionToken?: SecretKey;
  /** The only authority to trust. */
  readonly ca?: SecretKey;
  readonly createBucket?: { readonly objectLocking?: boolean };
  /** With no fields, the server encrypts with keys of its own. */
  readonly encryption?: {
    readonly kmsKeyId?: string;
    readonly kmsContext?: string;
    readonly customerKey?: SecretKey;
  };
}

export interface OssLocation extends InBucket {
  readonly kind: 'oss';
  /** A host or a URL. */
  readonly endpoint: string;
  readonly accessKey?: SecretKey;
  readonly secretKey?: SecretKey;
  readonly securityToken?: string;
  readonly createBucket?: boolean;
}

export interface GcsLocation extends InBucket {
  readonly kind: 'gcs';
  readonly serviceAccountKey?: SecretKey;
}

/** `bucket` is the container, and `key` the blob. */
export interface AzureLocation extends InBucket {
  readonly kind: 'azure';
  /** The account's URL. */
  readonly endpoint: string;
  /** The account's key, or a shared access signature. */
  readonly accountKey?: SecretKey;
}

export type BucketLocation = S3Location | OssLocation | GcsLocation | AzureLocation;

export interface HttpLocation {
  readonly kind: 'http';
  /** It is reached like any other server, and only a status tells it apart. */
  readonly isArtifactory?: boolean;
  readonly url: string;
  readonly headers?: readonly { readonly name: string; readonly value: string }[];
  readonly username?: SecretKey;
  readonly password?: SecretKey;
  readonly clientCertificate?: { readonly certificate: SecretKey; readonly key: SecretKey };
  /** The client credentials grant. */
  readonly oauth2?: {
    readonly clientId: SecretKey;
    readonly clientSecret: SecretKey;
    readonly tokenUrl: SecretKey;
    readonly scopes?: readonly string[];
    readonly parameters?: readonly { readonly name: string; readonly value: string }[];
  };
}

export type ArtifactLocation =
  /** An object, or a folder of them, in this machine's repository. */
  | { readonly kind: 'repository'; readonly key: string; readonly bucket?: string }
  | { readonly kind: 'raw'; readonly data: string }
  | BucketLocation
  | HttpLocation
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

export type RepositoryLocation = Extract<ArtifactLocation, { kind: 'repository' }>;
export type GitLocation = Extract<ArtifactLocation, { kind: 'git' }>;

/** For messages. A URL's user and query are left out, since they may be credentials. */
export function describeLocation(location: ArtifactLocation): string {
  if (location.kind === 'raw') return 'raw data';
  if (location.kind === 'repository') return `key "${location.key}"`;
  if ('key' in location) return `key "${location.key}" of ${location.kind} bucket "${location.bucket}"`;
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
  /** Removes all that it can. Gives those that are left, each with the reason. */
  removeAll(
    locations: readonly ArtifactLocation[],
    signal: AbortSignal,
  ): Promise<ReadonlyMap<ArtifactLocation, string>>;
}
