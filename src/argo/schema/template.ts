import { clusterOnly, keyRefSchema } from '../../dialect/index.ts';
import { s, type Located, type Text } from '../../manifests/index.ts';
import { artifactSchema, locationSchema, searchedLocationSchema } from './artifact.ts';
import { stepFields, taskFields } from './call.ts';
import { companionSchema, containerSchema, containerSetSchema, podSettingFields, scriptSchema } from './pod.ts';
import { memoizeSchema, metricsSchema, retrySchema, synchronizationSchema } from './policies.ts';
import { ignored, podMetadataSchema, textMap, wellNamed } from './rules.ts';
import { code, setting } from './texts.ts';
import { outputsSchema, valuesSchema } from './values.ts';

const header = s.object({ name: s.text, value: s.text, valueFrom: s.object({ secretKeyRef: keyRefSchema }) }, ['name']);

const httpSchema = s.object(
  {
    url: s.text,
    method: setting,
    headers: s.list(header),
    body: s.text,
    bodyFrom: s.object({ bytes: s.text }),
    timeoutSeconds: s.integer,
    insecureSkipVerify: s.boolean,
    successCondition: code,
  },
  ['url'],
);

const dataSchema = s.object(
  {
    source: s.object({ artifactPaths: searchedLocationSchema }, ['artifactPaths']),
    transformation: s.list(s.object({ expression: code })),
  },
  ['source'],
);

const resourceSchema = s.object(
  {
    action: s.text,
    manifest: setting,
    manifestFrom: s.object({ artifact: artifactSchema }, ['artifact']),
    flags: s.list(s.text),
    mergeStrategy: setting,
    setOwnerReference: s.boolean,
    successCondition: setting,
    failureCondition: setting,
  },
  ['action'],
);

/** With `steps` and `dag`, the kinds of template. */
const bodyFields = {
  container: containerSchema,
  script: scriptSchema,
  containerSet: containerSetSchema,
  suspend: s.object({ duration: setting }),
  http: httpSchema,
  data: dataSchema,
  resource: resourceSchema,
  plugin: s.dictionary(s.anything),
};

const plainFields = {
  ...podSettingFields,
  name: s.text,
  inputs: valuesSchema,
  outputs: outputsSchema,
  annotations: textMap,
  metadata: podMetadataSchema,
  ...bodyFields,

  daemon: s.boolean,
  initContainers: s.list(companionSchema),
  sidecars: s.list(companionSchema),
  archiveLocation: locationSchema,
  activeDeadlineSeconds: setting,
  timeout: setting,
  retryStrategy: retrySchema,
  parallelism: s.count,
  failFast: s.boolean,
  synchronization: synchronizationSchema,
  memoize: memoizeSchema,
  metrics: metricsSchema,
  pendingTimeout: clusterOnly(setting),
  priorityClassName: clusterOnly(s.text),
  priority: clusterOnly(s.integer),
  arguments: ignored('a template takes "inputs"'),
};

/** A step or a task. */
export interface Call extends s.Decoded<typeof taskFields, 'name'> {
  readonly inline?: Template;
}

export interface Dag extends Located {
  readonly tasks?: readonly Call[];
  readonly target?: Text;
  readonly failFast?: boolean;
}

export interface Template extends s.Decoded<typeof plainFields> {
  readonly steps?: readonly (readonly Call[])[];
  readonly dag?: Dag;
}

const inline = s.lazy(() => templateSchema);

export const templateSchema: s.Schema<Template> = s.object({
  ...plainFields,
  steps: s.list(s.list(s.object({ ...stepFields, inline }, ['name']))),
  dag: s.object({
    tasks: wellNamed('task', s.object({ ...taskFields, inline }, ['name']), 'node'),
    target: setting,
    failFast: s.boolean,
  }),
});

export type BodyKind = keyof typeof bodyFields | 'steps' | 'dag';
export type Bodies = { readonly [Kind in BodyKind]: NonNullable<Template[Kind]> };
