import { metadataSchema, s } from '../../manifests/index.ts';
import { clusterOnly, needsCluster } from '../support.ts';
import { fieldRefSchema } from './container-schema.ts';

const items = s.list(s.object({ key: s.text, path: s.text, mode: s.integer }, ['key', 'path']));
const namedProjection = { name: s.text, items, optional: s.boolean };
const downwardItems = s.list(
  s.object(
    {
      path: s.text,
      mode: s.integer,
      fieldRef: fieldRefSchema,
      resourceFieldRef: needsCluster('pass the value in "env" instead'),
    },
    ['path'],
  ),
);

/** A claim is a folder on this machine, so what its spec asks of the storage is always met. */
export const claimTemplateSchema = s.object({
  apiVersion: s.unread,
  kind: s.unread,
  status: s.unread,
  metadata: metadataSchema,
  spec: s.object({
    accessModes: s.list(s.text),
    resources: s.anything,
    storageClassName: clusterOnly(s.text),
    volumeAttributesClassName: clusterOnly(s.text),
    volumeMode: clusterOnly(s.text),
    volumeName: clusterOnly(s.text),
    selector: clusterOnly(s.anything),
    dataSource: needsCluster('cloning a volume needs a cluster'),
    dataSourceRef: needsCluster('cloning a volume needs a cluster'),
  }),
});

const CLUSTER_STORAGE = [
  'awsElasticBlockStore',
  'azureDisk',
  'azureFile',
  'cephfs',
  'cinder',
  'fc',
  'flexVolume',
  'flocker',
  'gcePersistentDisk',
  'gitRepo',
  'glusterfs',
  'image',
  'iscsi',
  'nfs',
  'photonPersistentDisk',
  'portworxVolume',
  'quobyte',
  'rbd',
  'scaleIO',
  'storageos',
  'vsphereVolume',
];
const clusterStorage = needsCluster('that storage needs a cluster; bind a folder in its place with -w NAME=FOLDER');

/** The sources that a Tekton workspace binding shares with a volume. */
export const volumeSourceFields = {
  emptyDir: s.object({ medium: clusterOnly(s.text), sizeLimit: clusterOnly(s.scalarText) }),
  persistentVolumeClaim: s.object({ claimName: s.text, readOnly: s.boolean }, ['claimName']),
  secret: s.object({ secretName: s.text, items, optional: s.boolean, defaultMode: s.integer }, ['secretName']),
  configMap: s.object({ ...namedProjection, defaultMode: s.integer }, ['name']),
  projected: s.object({
    defaultMode: s.integer,
    sources: s.list(
      s.object({
        secret: s.object(namedProjection, ['name']),
        configMap: s.object(namedProjection, ['name']),
        downwardAPI: s.object({ items: downwardItems }),
        serviceAccountToken: clusterOnly(s.anything),
        clusterTrustBundle: clusterOnly(s.anything),
        podCertificate: clusterOnly(s.anything),
      }),
    ),
  }),
  csi: clusterStorage,
};

const volumeFields = {
  name: s.text,
  ...volumeSourceFields,
  hostPath: s.object(
    {
      path: s.text,
      type: s.oneOf(
        '',
        'DirectoryOrCreate',
        'Directory',
        'FileOrCreate',
        'File',
        'Socket',
        'CharDevice',
        'BlockDevice',
      ),
    },
    ['path'],
  ),
  downwardAPI: s.object({ items: downwardItems, defaultMode: s.integer }),
  ephemeral: s.object({ volumeClaimTemplate: claimTemplateSchema }),
};

const everyField = { ...Object.fromEntries(CLUSTER_STORAGE.map((kind) => [kind, clusterStorage])), ...volumeFields };

export const volumeSchema: s.Schema<VolumeSpec> = s.atMostOne(
  s.object(everyField, ['name']),
  Object.keys(everyField).filter((field) => field !== 'name'),
);

export type ClaimTemplateSpec = s.Infer<typeof claimTemplateSchema>;
export type VolumeSpec = s.Decoded<typeof volumeFields, 'name'>;
export type VolumeSourceSpec = Omit<VolumeSpec, 'name'>;
