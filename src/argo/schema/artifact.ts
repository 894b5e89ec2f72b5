import { inert, keyRefSchema as secret, unsupported } from '../../dialect/index.ts';
import { s, spanOf } from '../../manifests/index.ts';
import { checkName, empty, podMetadataSchema } from './rules.ts';
import { azureFields, gcsFields, ossFields, s3Fields, store } from './stores.ts';
import { code, pointer, setting } from './texts.ts';

const hdfs = s.checked(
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

export const basicAuthFields = { usernameSecret: secret, passwordSecret: secret };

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

/** Not an error, since the template that holds it may never run. */
const url = s.checked(s.text, (text, report) => {
  if (/^(?!https?:)[a-z]+:\//i.test(text.value))
    report.warning('invalid-value', text.span, 'this artifact will fail, as its URL is not http:// or https://');
});

const http = s.object(
  {
    url,
    headers: s.list(s.object({ name: s.text, value: s.text }, ['name', 'value'])),
    saveStreamViaFile: s.boolean,
    auth: s.object({
      basicAuth: s.object(basicAuthFields),
      clientCert: s.object({ clientCertSecret: secret, clientKeySecret: secret }, [
        'clientCertSecret',
        'clientKeySecret',
      ]),
      oauth2: s.object(
        {
          clientIDSecret: secret,
          clientSecretSecret: secret,
          tokenURLSecret: secret,
          scopes: s.list(s.text),
          endpointParams: s.list(s.object({ key: s.text, value: s.text }, ['key'])),
        },
        ['clientIDSecret', 'clientSecretSecret', 'tokenURLSecret'],
      ),
    }),
  },
  ['url'],
);

export const NO_HDFS = 'there is no HDFS client; WebHDFS works through "http"';
export const NO_PLUGINS = 'windlass runs no artifact plugins';

const locationFields = {
  archiveLogs: s.boolean,
  s3: store('s3', s.object({ ...s3Fields, key: s.text })),
  oss: store('oss', s.object({ ...ossFields, key: s.text })),
  gcs: store('gcs', s.object({ ...gcsFields, key: s.text })),
  azure: store('azure', s.object({ ...azureFields, blob: s.text })),
  git,
  http,
  artifactory: s.object({ url, ...basicAuthFields }, ['url']),
  raw: s.object({ data: s.scalarText }, ['data']),
  hdfs: unsupported(NO_HDFS, hdfs),
  plugin: unsupported(NO_PLUGINS),
};

const STORES = ['s3', 'oss', 'gcs', 'azure', 'git', 'http', 'artifactory', 'raw', 'hdfs', 'plugin'] as const;

export const locationSchema = s.object(locationFields);

export const NO_GC_PODS = 'no pod is started to delete artifacts';

export const artifactGcFields = {
  strategy: s.oneOf('OnWorkflowCompletion', 'OnWorkflowDeletion', 'Never', ''),
  podMetadata: inert(podMetadataSchema, NO_GC_PODS),
  serviceAccountName: inert(s.text, NO_GC_PODS),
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

export const artifactSchema = s.checked(s.object(artifactFields, ['name']), (artifact, report) => {
  s.checkAtMostOne(artifact, ['from', 'fromExpression'], report);
  if (artifact.archive) s.checkAtMostOne(artifact.archive, ['tar', 'zip', 'none'], report);
  if (artifact.globalName) checkName(artifact.globalName, 'value', report);
});

/** Where a `data` template looks. Upstream asks for an artifact, and reads only its location. */
export const searchedLocationSchema = s.object(artifactFields);

export type LocationSpec = s.Infer<typeof locationSchema>;
export type ArtifactSpec = s.Infer<typeof artifactSchema>;

export function hasLocation(spec: LocationSpec): boolean {
  return STORES.some((store) => spec[store] !== undefined);
}
