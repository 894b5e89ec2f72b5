import { posix } from 'node:path';
import { requireSupported, Unsupported, type keyRefSchema } from '../../../dialect/index.ts';
import { mapTexts, type Resolved, type s } from '../../../manifests/index.ts';
import type { ArtifactLocation, HttpLocation, S3Location, SecretKey } from '../../../pod/index.ts';
import type { Bindings } from '../../references/bindings.ts';
import { resolveString } from '../../references/resolve.ts';
import type { LocationSpec } from '../../schema/artifact.ts';

type Filled<Store extends keyof LocationSpec> = Resolved<Exclude<LocationSpec[Store], Unsupported | undefined>>;
type KeyRef = Resolved<s.Infer<typeof keyRefSchema>>;

/** A store that names no server gives only its key, which `inRepository` then places. */
export function locationOf(spec: LocationSpec, bindings: Bindings): ArtifactLocation | undefined {
  requireSupported(spec);
  // A repository's formats are for pods, and are left to `defaultLocation`.
  const formats = { keyFormat: undefined, keyPrefix: undefined, blobNameFormat: undefined };
  const filled = <Store extends keyof LocationSpec>(store: Store) => {
    const fields: unknown = Object.assign({}, spec[store], formats);
    return mapTexts(fields, (text) => resolveString(text, bindings)) as Filled<Store>;
  };
  if (spec.raw) return { kind: 'raw', data: filled('raw').data };
  if (spec.artifactory) return artifactoryLocation(filled('artifactory'));
  if (spec.http) return httpLocation(filled('http'));
  if (spec.git) return gitLocation(filled('git'));
  if (spec.s3) return s3Location(filled('s3'));
  if (spec.oss) return ossLocation(filled('oss'));
  if (spec.gcs) return gcsLocation(filled('gcs'));
  return spec.azure && azureLocation(filled('azure'));
}

/** The location of `path` under another, if its kind has folders. */
export function below(location: ArtifactLocation, path: string): ArtifactLocation | undefined {
  if ('key' in location) return { ...location, key: posix.join(location.key, path) };
  if (location.kind !== 'http' || !URL.canParse(location.url)) return undefined;
  const url = new URL(location.url);
  url.pathname = posix.join(url.pathname, path.split('/').map(encodeURIComponent).join('/'));
  return { ...location, url: url.href };
}

function secretOf({ name, key }: KeyRef): SecretKey {
  return { from: { kind: 'Secret', name }, key };
}

const secret = (ref: KeyRef | undefined) => ref && secretOf(ref);

function loginOf(auth: { readonly usernameSecret?: KeyRef; readonly passwordSecret?: KeyRef } | undefined) {
  return { username: secret(auth?.usernameSecret), password: secret(auth?.passwordSecret) };
}

function artifactoryLocation(store: Filled<'artifactory'>): HttpLocation {
  return { kind: 'http', isArtifactory: true, url: store.url, ...loginOf(store) };
}

function httpLocation({ url, headers, auth }: Filled<'http'>): HttpLocation {
  const { basicAuth, clientCert, oauth2 } = auth ?? {};
  return {
    kind: 'http',
    url,
    headers: headers?.map(({ name, value }) => ({ name, value })),
    ...loginOf(basicAuth),
    clientCertificate: clientCert && {
      certificate: secretOf(clientCert.clientCertSecret),
      key: secretOf(clientCert.clientKeySecret),
    },
    oauth2: oauth2 && {
      clientId: secretOf(oauth2.clientIDSecret),
      clientSecret: secretOf(oauth2.clientSecretSecret),
      tokenUrl: secretOf(oauth2.tokenURLSecret),
      scopes: oauth2.scopes,
      parameters: oauth2.endpointParams?.map(({ key, value = '' }) => ({ name: key, value })),
    },
  };
}

function gitLocation(git: Filled<'git'>): ArtifactLocation {
  const { repo, revision, branch, fetch, singleBranch, depth } = git;
  const { disableSubmodules, insecureIgnoreHostKey, insecureSkipTLS } = git;
  const what = { repo, revision, branch, fetch, singleBranch, depth, disableSubmodules };
  const how = {
    ...loginOf(git),
    sshPrivateKey: secret(git.sshPrivateKeySecret),
    insecureIgnoreHostKey,
    insecureSkipTLS,
  };
  return { kind: 'git', ...what, ...how };
}

function s3Location({ endpoint, bucket, key = '', ...s3 }: Filled<'s3'>): ArtifactLocation {
  if (!endpoint || !bucket) return { kind: 'repository', key };
  return {
    kind: 's3',
    endpoint,
    bucket,
    key,
    insecure: s3.insecure,
    region: s3.region || undefined,
    addressingStyle: s3.addressingStyle || undefined,
    accessKey: secret(s3.accessKeySecret),
    secretKey: secret(s3.secretKeySecret),
    sessionToken: secret(s3.sessionTokenSecret),
    ca: secret(s3.caSecret),
    createBucket: s3.createBucketIfNotPresent && { objectLocking: s3.createBucketIfNotPresent.objectLocking },
    encryption: encryptionOf(s3.encryptionOptions),
  };
}

function encryptionOf(options: Filled<'s3'>['encryptionOptions']): S3Location['encryption'] {
  if (!options?.enableEncryption) return undefined;
  const { kmsKeyId, kmsEncryptionContext, serverSideCustomerKeySecret } = options;
  return { kmsKeyId, kmsContext: kmsEncryptionContext, customerKey: secret(serverSideCustomerKeySecret) };
}

function ossLocation({ endpoint, bucket, key = '', ...oss }: Filled<'oss'>): ArtifactLocation {
  if (!endpoint || !bucket) return { kind: 'repository', key };
  const { securityToken, createBucketIfNotPresent: createBucket } = oss;
  const keys = { accessKey: secret(oss.accessKeySecret), secretKey: secret(oss.secretKeySecret) };
  return { kind: 'oss', endpoint, bucket, key, ...keys, securityToken, createBucket };
}

function gcsLocation({ bucket, key = '', serviceAccountKeySecret }: Filled<'gcs'>): ArtifactLocation {
  if (!bucket) return { kind: 'repository', key };
  // Of the stores, only for this one does Argo tidy the key.
  return { kind: 'gcs', bucket, key: key && posix.normalize(key), serviceAccountKey: secret(serviceAccountKeySecret) };
}

function azureLocation({ endpoint, container, blob: key = '', accountKeySecret }: Filled<'azure'>): ArtifactLocation {
  if (!endpoint || !container) return { kind: 'repository', key };
  return { kind: 'azure', endpoint, bucket: container, key, accountKey: secret(accountKeySecret) };
}
