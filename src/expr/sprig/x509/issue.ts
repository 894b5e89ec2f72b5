// Issues X.509 certificates with the extensions that sprig gives them. Node can read certificates but not make them.
import type { KeyObject, X509Certificate } from 'node:crypto';
import { ValueError } from '../../errors.ts';
import { nodeCrypto } from '../node-modules.ts';
import * as der from './der.ts';
import { publicKeyBits, publicKeyInfo } from './keys.ts';
import { distinguishedName } from './names.ts';

export interface Request {
  readonly commonName: string;
  /** Each one encoded already. */
  readonly alternativeNames: Buffer[];
  readonly days: bigint;
  /** When the days begin. Left out, now. */
  readonly from?: Date;
  readonly isAuthority: boolean;
}

export interface Issuer {
  readonly key: KeyObject;
  readonly name: Buffer;
  readonly keyId?: Buffer | undefined;
}

const OID = {
  subjectKeyId: '2.5.29.14',
  keyUsage: '2.5.29.15',
  alternativeNames: '2.5.29.17',
  basicConstraints: '2.5.29.19',
  authorityKeyId: '2.5.29.35',
  extendedKeyUsage: '2.5.29.37',
  serverAuth: '1.3.6.1.5.5.7.3.1',
  clientAuth: '1.3.6.1.5.5.7.3.2',
};

export function readCertificate(pem: string): X509Certificate {
  try {
    return new (nodeCrypto().X509Certificate)(pem);
  } catch {
    throw new ValueError('the certificate is not an X.509 certificate in PEM form');
  }
}

export function issuerFrom(certificate: X509Certificate, key: KeyObject): Issuer {
  if (!certificate.checkPrivateKey(key)) throw new ValueError("the authority's key does not belong to its certificate");
  const fields = der.childrenOf(der.descend(certificate.raw, 0));
  // Version 1 certificates lack the first field, and have no extensions.
  const name = der.descend(certificate.raw, 0, fields[0]?.[0] === der.TAG.explicit ? 5 : 4);
  const keyId = fields
    .filter((field) => field[0] === der.TAG.explicit + 3)
    .flatMap((field) => der.childrenOf(der.descend(field, 0)))
    .find((found) => der.descend(found, 0).equals(der.objectId(OID.subjectKeyId)));
  return { key, name, keyId: keyId && der.contentsOf(der.descend(keyId, -1, 0)) };
}

/** Returns PEM. With no issuer, the certificate signs itself. */
export function issue(request: Request, key: KeyObject, issuer?: Issuer): string {
  const subject = distinguishedName(request.commonName);
  const signer = issuer ?? { key, name: subject };
  const { algorithm, hash } = signatureFor(signer.key);
  const signed = der.sequence(
    der.element(der.TAG.explicit, der.smallInteger(2)),
    // The leading 1 keeps the serial number positive and its encoding minimal.
    der.element(der.TAG.integer, Buffer.of(1), nodeCrypto().randomBytes(16)),
    algorithm,
    signer.name,
    validity(request),
    subject,
    publicKeyInfo(key),
    der.element(der.TAG.explicit + 3, der.sequence(...extensions(request, key, signer.keyId))),
  );
  const signature = nodeCrypto().sign(hash, signed, signer.key);
  return der.toPem('CERTIFICATE', der.sequence(signed, algorithm, der.bitString(signature)));
}

function validity({ days, from: start = new Date() }: Request): Buffer {
  const end = new Date(start.getTime() + Number(days) * 86_400_000);
  const year = end.getUTCFullYear();
  if (!(year >= 0 && year <= 9999)) throw new ValueError(`a certificate cannot be valid for ${days} days`);
  return der.sequence(der.time(start), der.time(end));
}

function extensions(request: Request, key: KeyObject, authorityKeyId: Buffer | undefined): Buffer[] {
  const { commonName, alternativeNames, isAuthority } = request;
  const extension = (id: string, value: Buffer, critical = false) =>
    der.sequence(der.objectId(id), ...(critical ? [der.TRUE] : []), der.element(der.TAG.octetString, value));
  // Digital signature and key encipherment; for an authority, certificate signing too.
  const usage = isAuthority ? der.bitString(Buffer.of(0b1010_0100), 2) : der.bitString(Buffer.of(0b1010_0000), 5);
  const keyId = nodeCrypto().createHash('sha256').update(publicKeyBits(key)).digest().subarray(0, 20);
  return [
    extension(OID.keyUsage, usage, true),
    extension(OID.extendedKeyUsage, der.sequence(der.objectId(OID.serverAuth), der.objectId(OID.clientAuth))),
    extension(OID.basicConstraints, isAuthority ? der.sequence(der.TRUE) : der.sequence(), true),
    isAuthority && extension(OID.subjectKeyId, der.element(der.TAG.octetString, keyId)),
    authorityKeyId && extension(OID.authorityKeyId, der.sequence(der.element(der.TAG.implicit, authorityKeyId))),
    alternativeNames.length > 0 &&
      extension(OID.alternativeNames, der.sequence(Buffer.concat(alternativeNames)), commonName === ''),
  ].filter((found) => Buffer.isBuffer(found));
}

function signatureFor(key: KeyObject): { algorithm: Buffer; hash: string | null } {
  const signature = (hash: string | null, id: string, ...parameters: Buffer[]) => ({
    algorithm: der.sequence(der.objectId(id), ...parameters),
    hash,
  });
  const type = key.asymmetricKeyDetails?.namedCurve ?? key.asymmetricKeyType;
  switch (type) {
    case 'rsa':
      return signature('sha256', '1.2.840.113549.1.1.11', der.element(der.TAG.null));
    case 'secp224r1':
    case 'prime256v1':
      return signature('sha256', '1.2.840.10045.4.3.2');
    case 'secp384r1':
      return signature('sha384', '1.2.840.10045.4.3.3');
    case 'secp521r1':
      return signature('sha512', '1.2.840.10045.4.3.4');
    case 'ed25519':
      return signature(null, '1.3.101.112');
    default:
      throw new ValueError(`a ${type} key cannot sign a certificate`, 'use an rsa, ecdsa or ed25519 key');
  }
}
