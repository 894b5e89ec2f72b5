import { hash } from 'node:crypto';
import type { S3Location } from '../../pod/index.ts';
import { takingTurns } from '../../system/index.ts';
import { tryParseJson } from '../../text/index.ts';
import { secretText, type StoreSetup } from '../setup.ts';
import { NO_ENCRYPTION, type Encryption } from './s3-protocol.ts';

const HEADER = 'x-amz-server-side-encryption';
const SHORTEST_SALT_BYTES = 8;

export function encryptionOf({ encryption, bucket }: S3Location, endpoint: URL, setup: StoreSetup): Encryption {
  if (!encryption) return NO_ENCRYPTION;
  const { kmsKeyId, kmsContext, customerKey } = encryption;
  if (customerKey) {
    if (endpoint.protocol !== 'https:') throw new Error('a customer\'s key is sent only over TLS; remove "insecure"');
    const password = secretText(setup, customerKey);
    if (!password) throw new Error('serverSideCustomerKeySecret holds no key');
    return { creating: {}, accessing: (key) => customerHeaders(password, bucket + key) };
  }
  if (!kmsKeyId) return { ...NO_ENCRYPTION, creating: { [HEADER]: 'AES256' } };
  const creating = {
    [HEADER]: 'aws:kms',
    [`${HEADER}-aws-kms-key-id`]: kmsKeyId,
    ...(kmsContext && { [`${HEADER}-context`]: encodedContext(kmsContext) }),
  };
  return { ...NO_ENCRYPTION, creating };
}

function encodedContext(json: string): string {
  const context = tryParseJson(json);
  if (context === undefined) throw new Error('kmsEncryptionContext is not JSON');
  return Buffer.from(JSON.stringify(context)).toString('base64');
}

/** Each derivation takes 64 MB. */
const inTurn = takingTurns(1);

/** Argo derives each object's key from the Secret in just this way, so either engine can read what the other wrote. */
async function customerHeaders(password: string, salt: string): Promise<Record<string, string>> {
  if (Buffer.byteLength(salt) < SHORTEST_SALT_BYTES)
    throw new Error(`with a customer's key, the bucket's name and the key must add up to ${SHORTEST_SALT_BYTES} bytes`);
  const { argon2id } = await import('hash-wasm');
  const cost = { iterations: 1, memorySize: 64 * 1024, parallelism: 4 };
  const derived = inTurn(() => argon2id({ password, salt, ...cost, hashLength: 32, outputType: 'binary' }));
  const key = Buffer.from(await derived);
  return {
    [`${HEADER}-customer-algorithm`]: 'AES256',
    [`${HEADER}-customer-key`]: key.toString('base64'),
    [`${HEADER}-customer-key-md5`]: hash('md5', key, 'base64'),
  };
}
