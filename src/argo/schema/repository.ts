import { unsupported } from '../../dialect/index.ts';
import { s } from '../../manifests/index.ts';
import { basicAuthFields, NO_HDFS, NO_PLUGINS } from './artifact.ts';
import { azureFields, gcsFields, ossFields, s3Fields, store } from './stores.ts';
import { setting } from './texts.ts';

const stores = {
  s3: store('s3', s.object({ ...s3Fields, keyFormat: setting, keyPrefix: setting })),
  oss: store('oss', s.object({ ...ossFields, keyFormat: setting })),
  gcs: store('gcs', s.object({ ...gcsFields, keyFormat: setting })),
  azure: store('azure', s.object({ ...azureFields, blobNameFormat: setting })),
  artifactory: s.object({ ...basicAuthFields, repoURL: s.text, keyFormat: setting }, ['repoURL']),
  hdfs: unsupported(NO_HDFS),
  plugin: unsupported(NO_PLUGINS),
};

/** An entry of the `artifact-repositories` ConfigMap. */
export const repositorySchema = s.atMostOne(s.object({ ...stores, archiveLogs: s.boolean }), Object.keys(stores));

export type RepositorySpec = s.Infer<typeof repositorySchema>;
