// Private keys, in the PEM forms that sprig writes.
import type { KeyObject } from 'node:crypto';
import { ValueError } from '../../errors.ts';
import { nodeCrypto } from '../node-modules.ts';
import { spendOnSlowWork } from '../slow-work.ts';
import { childrenOf, contentsOf, descend, sequence, smallInteger, toPem } from './der.ts';

export function generateRsaKey(modulusLength: number): KeyObject {
  spendOnSlowWork();
  return nodeCrypto().generateKeyPairSync('rsa', { modulusLength }).privateKey;
}

/** Undefined for a type that sprig does not know. */
export function generateKey(type: string): KeyObject | undefined {
  const { generateKeyPairSync } = nodeCrypto();
  switch (type) {
    case '':
    case 'rsa':
      return generateRsaKey(4096);
    case 'dsa':
      spendOnSlowWork();
      return generateKeyPairSync('dsa', { modulusLength: 2048, divisorLength: 256 }).privateKey;
    case 'ecdsa':
      return generateKeyPairSync('ec', { namedCurve: 'P-256' }).privateKey;
    case 'ed25519':
      return generateKeyPairSync('ed25519').privateKey;
    default:
      return undefined;
  }
}

export function readKey(pem: string): KeyObject {
  try {
    return nodeCrypto().createPrivateKey(pem);
  } catch {
    throw new ValueError('the key is not an unencrypted private key in PEM form');
  }
}

export function writeKey(key: KeyObject): string {
  if (key.asymmetricKeyType === 'dsa') return writeDsaKey(key);
  const type = key.asymmetricKeyType === 'rsa' ? 'pkcs1' : key.asymmetricKeyType === 'ec' ? 'sec1' : 'pkcs8';
  return key.export({ type, format: 'pem' }).toString();
}

/** The SubjectPublicKeyInfo of a private key. */
export const publicKeyInfo = (key: KeyObject): Buffer =>
  nodeCrypto().createPublicKey(key).export({ type: 'spki', format: 'der' });

export const publicKeyBits = (key: KeyObject): Buffer => contentsOf(descend(publicKeyInfo(key), 1)).subarray(1);

/** OpenSSL's traditional form, which Node reads but cannot write: version, p, q, g, y, x. */
function writeDsaKey(key: KeyObject): string {
  const pkcs8 = key.export({ type: 'pkcs8', format: 'der' });
  const parameters = childrenOf(descend(pkcs8, 1, 1));
  const secret = contentsOf(descend(pkcs8, 2));
  return toPem('DSA PRIVATE KEY', sequence(smallInteger(0), ...parameters, publicKeyBits(key), secret));
}
