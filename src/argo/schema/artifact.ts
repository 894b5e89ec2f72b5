import { clusterOnly, keyRefSchema as secret, unsupported, Unsupported } from '../../dialect/index.ts';
import { s, spanOf, type Located } from '../../manifests/index.ts';
import { atMostOne, checked, checkName, empty, podMetadataSchema } from './rules.ts';
import { code, pointer, setting } from './texts.ts';

/** A store that names no server of its own is served by the local repository. */
function outsideIfSet<T extends Located>(schema: s.Schema<T>, server: keyof T & string): s.Schema<T | Unsupported> {
  return s.convert(schema, (store, _, field) => {
    if (store[server] === undefined) return store;
    const way = `without "${server}", the key is kept in this machine's repository`;
    return new Unsupported(spanOf(store, server), `${field} can't run here: outside stores are not built yet; ${way}`);
  });
}

function refused(schema: s.Schema<unknown>, reason: string): s.Schema<Unsupported> {
  return (node, report, field) => {
    schema(node, report, field);
    return unsupported(reason)(node, report, field);
  };
}

const bucketFields = {
  key: s.text,
  endpoint: setting,
  bucket: setting,
  accessKeySecret: secret,
  secretKeySecret: secret,
  useSDKCreds: s.boolean,
};

const s3 = s.object({
  ...bucketFields,
  region: s.text,
  insecure: s.boolean,
  sessionTokenSecret: secret,
  caSecret: secret,
  roleARN: s.text,
  addressingStyle: s.text,
  createBucketIfNotPresent: s.object({ objectLocking: s.boolean }),
  encryptionOptions: clusterOnly(
    s.object({
      kmsKeyId: s.text,
      kmsEncryptionContext: s.text,
      enableEncryption: s.boolean,
      serverSideCustomerKeySecret: secret,
    }),
  ),
});

const oss = s.object({
  ...bucketFields,
  createBucketIfNotPresent: s.boolean,
  securityToken: s.text,
  lifecycleRule: clusterOnly(s.object({ markInfrequentAccessAfterDays: s.integer, markDeletionAfterDays: s.integer })),
});

const gcs = s.object({ key: s.text, bucket: setting, serviceAccountKeySecret: secret });

const azure = s.object({
  blob: s.text,
  endpoint: setting,
  container: s.text,
  accountKeySecret: secret,
  useSDKCreds: s.boolean,
});

const hdfs = checked(
  s.object(
    {
      addresses: s.list(s.text),
      path: s.text,
      force: s.boolean,
      hdfsUser: s.text,
      dataTransferProtection: s.text,
      krbCCacheSecret: secret,
      krbKeytabSecret: secret,
      krbUsername: s.text,
      krbRealm: s.text,
      krbConfigConfigMap: secret,
      krbServicePrincipalName: s.text,
    },
    ['addresses', 'path'],
  ),
  (store, report) => {
    if (!/^(?:\/|\{\{)/.test(store.path.value)) {
      report.error('invalid-value', store.path.span, 'an HDFS path must be absolute');
    }
    if (!store.hdfsUser && !store.krbCCacheSecret && !store.krbKeytabSecret) {
      report.error('missing-field', spanOf(store), '"hdfs" needs "hdfsUser", "krbCCacheSecret" or "krbKeytabSecret"');
    }
  },
);

const basicAuthFields = { usernameSecret: secret, passwordSecret: secret };

const git = s.object(
  {
    ...basicAuthFields,
    repo: s.text,
    revision: setting,
    branch: setting,
    singleBranch: s.boolean,
    depth: s.integer,
    fetch: s.list(s.text),
    sshPrivateKeySecret: secret,
    disableSubmodules: s.boolean,
    insecureIgnoreHostKey: s.boolean,
    insecureSkipTLS: s.boolean,
  },
  ['repo'],
);

const http = s.object(
  {
    url: s.text,
    headers: s.list(s.object({ name: s.text, value: s.text }, ['name', 'value'])),
    saveStreamViaFile: s.boolean,
    auth: s.object({
      basicAuth: s.object(basicAuthFields),
      clientCert: unsupported('client certificates are not built yet'),
      oauth2: unsupported('OAuth 2 is not built yet; pass a token in "headers"'),
    }),
  },
  ['url'],
);

const locationFields = {
  archiveLogs: s.boolean,
  s3: outsideIfSet(s3, 'endpoint'),
  oss: outsideIfSet(oss, 'endpoint'),
  gcs: outsideIfSet(gcs, 'bucket'),
  azure: outsideIfSet(azure, 'endpoint'),
  git,
  http,
  artifactory: s.object({ url: s.text, ...basicAuthFields }, ['url']),
  raw: s.object({ data: s.scalarText }, ['data']),
  hdfs: refused(hdfs, 'HDFS is not built yet'),
  plugin: unsupported('artifact plugins need a cluster'),
};

const STORES = ['s3', 'oss', 'gcs', 'azure', 'git', 'http', 'artifactory', 'raw', 'hdfs', 'plugin'] as const;

export const locationSchema = s.object(locationFields);

export const artifactGcFields = {
  strategy: s.oneOf('OnWorkflowCompletion', 'OnWorkflowDeletion', 'Never', ''),
  podMetadata: clusterOnly(podMetadataSchema),
  serviceAccountName: clusterOnly(s.text),
};

const artifactFields = {
  ...locationFields,
  name: s.text,
  path: setting,
  mode: s.integer,
  recurseMode: s.boolean,
  from: pointer,
  fromExpression: code,
  subPath: setting,
  globalName: setting,
  optional: s.boolean,
  archive: s.object({ tar: s.object({ compressionLevel: s.integer }), zip: empty, none: empty }),
  artifactGC: s.object(artifactGcFields),
  deleted: s.unread,
};

export const artifactSchema = checked(s.object(artifactFields, ['name']), (artifact, report) => {
  atMostOne(artifact, ['from', 'fromExpression'], report);
  if (artifact.archive) atMostOne(artifact.archive, ['tar', 'zip', 'none'], report);
  if (artifact.globalName) checkName(artifact.globalName, 'value', report);
});

/** Where a `data` template looks. Upstream asks for an artifact, and reads only its location. */
export const searchedLocationSchema = s.object(artifactFields);

export type LocationSpec = s.Infer<typeof locationSchema>;
export type ArtifactSpec = s.Infer<typeof artifactSchema>;

export function hasLocation(spec: LocationSpec): boolean {
  return STORES.some((store) => spec[store] !== undefined);
}
