// The fields of object stores, which an artifact and a repository share.
import { keyRefSchema as secret, Unsupported } from '../../dialect/index.ts';
import { s, spanOf, type Located, type Report } from '../../manifests/index.ts';
import { ignored } from './rules.ts';
import { setting } from './texts.ts';

const bucketFields = {
  endpoint: setting,
  bucket: setting,
  accessKeySecret: secret,
  secretKeySecret: secret,
  useSDKCreds: s.boolean,
};

const encryptionOptions = s.checked(
  s.object({
    kmsKeyId: setting,
    kmsEncryptionContext: setting,
    enableEncryption: s.boolean,
    serverSideCustomerKeySecret: secret,
  }),
  (options, report) => {
    const { enableEncryption, kmsKeyId, kmsEncryptionContext, serverSideCustomerKeySecret } = options;
    if (kmsKeyId && serverSideCustomerKeySecret) {
      const message = '"serverSideCustomerKeySecret" can\'t be used with "kmsKeyId"';
      report.error('conflicting-fields', spanOf(options, 'serverSideCustomerKeySecret'), message, 'keep one');
    }
    if (!enableEncryption && (kmsKeyId ?? serverSideCustomerKeySecret))
      report.warning('ignored-field', spanOf(options), 'nothing is encrypted without "enableEncryption: true"');
    if (kmsEncryptionContext && !kmsKeyId)
      report.warning('ignored-field', kmsEncryptionContext.span, 'a context has no effect without "kmsKeyId"');
  },
);

export const s3Fields = {
  ...bucketFields,
  region: setting,
  insecure: s.boolean,
  sessionTokenSecret: secret,
  caSecret: secret,
  roleARN: setting,
  addressingStyle: s.oneOf('path', 'virtual-hosted', ''),
  createBucketIfNotPresent: s.object({ objectLocking: s.boolean }),
  encryptionOptions,
};

const lifecycleRule = s.object({ markInfrequentAccessAfterDays: s.integer, markDeletionAfterDays: s.integer });

export const ossFields = {
  ...bucketFields,
  createBucketIfNotPresent: s.boolean,
  securityToken: setting,
  lifecycleRule: s.like(
    lifecycleRule,
    (node, report, field) =>
      lifecycleRule(node, report, field) && ignored('set the rule on the bucket itself')(node, report, field),
  ),
};

export const gcsFields = { bucket: setting, serviceAccountKeySecret: secret };

export const azureFields = { endpoint: setting, container: setting, accountKeySecret: secret, useSDKCreds: s.boolean };

/** The fields that name a store's server, and those that hold its login. */
const STORES = {
  s3: { server: ['endpoint', 'bucket'], login: ['accessKeySecret', 'secretKeySecret'] },
  oss: { server: ['endpoint', 'bucket'], login: ['accessKeySecret', 'secretKeySecret'] },
  gcs: { server: ['bucket'], login: ['serviceAccountKeySecret'] },
  azure: { server: ['endpoint', 'container'], login: ['accountKeySecret'] },
};

const KEY_FIELDS = new Set(['key', 'blob', 'keyFormat', 'keyPrefix', 'blobNameFormat']);

/** Refuses a store whose login would come from this machine, and names the fields that have no effect. */
export function store<T extends Located>(kind: keyof typeof STORES, schema: s.Schema<T>): s.Schema<T | Unsupported> {
  const { server, login } = STORES[kind];
  return s.convert(schema, (fields, report) => {
    const given = Object.entries(fields).flatMap(([name, value]) => (value === false ? [] : name));
    const unnamed = server.find((name) => !given.includes(name));
    if (unnamed) {
      const idle = given.filter((name) => !KEY_FIELDS.has(name));
      noteIdle(fields, idle, `without "${unnamed}", where only the key counts`, report);
      return fields;
    }
    const ambient = ['roleARN', 'useSDKCreds'].filter((name) => given.includes(name));
    // Only S3 prefers the keys that it is given.
    if (kind === 's3' && given.includes('accessKeySecret')) noteIdle(fields, ambient, 'beside an access key', report);
    else if (ambient[0]) {
      const why = `this machine's own credentials are never used; give ${login.join(' and ')} in its place`;
      return new Unsupported(spanOf(fields, ambient[0]), `"${ambient[0]}" can't run here: ${why}`);
    }
    return fields;
  });
}

function noteIdle(fields: Located, names: readonly string[], when: string, report: Report): void {
  for (const name of names) report.notice('ignored-field', spanOf(fields, name), `"${name}" has no effect ${when}`);
}
