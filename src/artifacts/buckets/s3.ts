import { hash } from 'node:crypto';
import type { S3Location } from '../../pod/index.ts';
import { secretText, secretToken, type StoreSetup } from '../setup.ts';
import { factsOf } from '../transfer/failures.ts';
import { parseEndpoint } from './addresses.ts';
import { ignoreAnswer, tolerating, type Api, type Call } from './api.ts';
import type { Bucket } from './bucket.ts';
import { keysOf, regionOf, s3Api } from './s3-api.ts';
import { encryptionOf } from './s3-encryption.ts';
import { s3Objects } from './s3-protocol.ts';
import { escaped } from './xml.ts';

const NAMESPACE = 'xmlns="http://s3.amazonaws.com/doc/2006-03-01/"';

export function openS3(location: S3Location, setup: StoreSetup): Bucket {
  const server = {
    bucket: location.bucket,
    region: location.region,
    addressingStyle: location.addressingStyle,
    endpoint: parseEndpoint(location.endpoint, location.insecure ? 'http' : 'https'),
    keys: keysOf(location, setup),
    sessionToken: secretToken(setup, location.sessionToken),
    ca: secretText(setup, location.ca),
  };
  const api = s3Api(server, setup.connect);
  return {
    ...s3Objects(api, encryptionOf(location, server.endpoint, setup)),
    async prepare(signal) {
      const { createBucket: wanted, encryption } = location;
      if (!wanted || !(await createBucket(api, creation(regionOf(server), wanted), signal))) return;
      if (encryption) await api.call(defaultEncryption(encryption.kmsKeyId), ignoreAnswer, signal);
    },
  };
}

/** Gives whether it made the bucket. */
export async function createBucket(api: Api, request: Call, signal: AbortSignal): Promise<boolean> {
  // In us-east-1, making one's own bucket again succeeds and resets its access list, so it is looked for first.
  try {
    await api.call({ method: 'GET', query: { 'list-type': '2', 'max-keys': '1' } }, ignoreAnswer, signal);
    return false;
  } catch (error) {
    const { status, reason } = factsOf(error);
    if (status === 403) return false;
    if (reason !== 'NoSuchBucket') throw error;
  }
  const made = api.call(request, () => true, signal);
  return (await made.catch(tolerating('BucketAlreadyOwnedByYou', 'BucketAlreadyExists'))) ?? false;
}

function creation(region: string, { objectLocking }: NonNullable<S3Location['createBucket']>): Call {
  const constraint = `<LocationConstraint>${region}</LocationConstraint>`;
  return {
    method: 'PUT',
    headers: objectLocking ? { 'x-amz-bucket-object-lock-enabled': 'true' } : {},
    // Amazon refuses the name of its first region here.
    body:
      region === 'us-east-1' ? '' : `<CreateBucketConfiguration ${NAMESPACE}>${constraint}</CreateBucketConfiguration>`,
  };
}

function defaultEncryption(kmsKeyId: string | undefined): Call {
  const method = kmsKeyId
    ? `<SSEAlgorithm>aws:kms</SSEAlgorithm><KMSMasterKeyID>${escaped(kmsKeyId)}</KMSMasterKeyID>`
    : '<SSEAlgorithm>AES256</SSEAlgorithm>';
  const rule = `<Rule><ApplyServerSideEncryptionByDefault>${method}</ApplyServerSideEncryptionByDefault></Rule>`;
  const body = `<ServerSideEncryptionConfiguration ${NAMESPACE}>${rule}</ServerSideEncryptionConfiguration>`;
  return { method: 'PUT', query: { encryption: '' }, headers: { 'content-md5': hash('md5', body, 'base64') }, body };
}
