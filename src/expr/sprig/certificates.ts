import type { KeyObject } from 'node:crypto';
import { ValueError } from '../errors.ts';
import { defineFunction } from '../function.ts';
import { decodeBase64 } from '../go/base64.ts';
import { Dict, Struct, typeNameOf, type Value } from '../value.ts';
import { issue, issuerFrom, readCertificate, type Issuer, type Request } from './x509/issue.ts';
import { generateKey, generateRsaKey, readKey, writeKey } from './x509/keys.ts';
import { alternativeNames } from './x509/names.ts';

/** A certificate and its private key, both in PEM form. */
class Certificate extends Struct {
  readonly typeName = 'sprig.certificate';
  readonly cert: string;
  readonly key: string;

  constructor(cert: string, key: string) {
    super();
    this.cert = cert;
    this.key = key;
  }

  member(name: string): Value | undefined {
    return this.toJson().get(name);
  }

  format(): string {
    return `{${this.cert} ${this.key}}`;
  }

  toJson(): Dict {
    return new Dict().set('Cert', this.cert).set('Key', this.key);
  }
}

const create = (request: Request, key: KeyObject, issuer?: Issuer) =>
  new Certificate(issue(request, key, issuer), writeKey(key));

const authority = (commonName: string, days: bigint): Request => ({
  commonName,
  alternativeNames: [],
  days,
  isAuthority: true,
});

const leaf = (commonName: string, addresses: Value[], hosts: Value[], days: bigint): Request => ({
  commonName,
  alternativeNames: alternativeNames(addresses, hosts),
  days,
  isAuthority: false,
});

function signedBy(ca: Value): Issuer {
  if (ca instanceof Certificate) return issuerFrom(readCertificate(ca.cert), readKey(ca.key));
  throw new ValueError(
    `"ca" must be a certificate, not ${typeNameOf(ca)}`,
    'make one with sprig.genCA or sprig.buildCustomCert',
  );
}

const LEAF = ['name: string', 'ips: list', 'dnsNames: list', 'days: int'] as const;

export const certificateFunctions = [
  defineFunction({
    name: 'genPrivateKey',
    params: ['type: string'],
    returns: 'string',
    summary:
      'A new key in PEM form: `rsa` (4096 bits), `dsa`, `ecdsa` (P-256) or `ed25519`. Another type gives an error message as the value.',
    example: ["sprig.genPrivateKey('ecdsa') contains 'EC PRIVATE KEY'", 'true'],
    impure: true,
    run(type) {
      const key = generateKey(type);
      return key ? writeKey(key) : `Unknown type ${type}`;
    },
  }),
  defineFunction({
    name: 'genCA',
    params: ['name: string', 'days: int'],
    returns: 'any',
    summary: 'A new certificate authority with a 2048-bit RSA key.',
    example: ["sprig.genCA('test-ca', 30).Cert[:27]", '-----BEGIN CERTIFICATE-----'],
    impure: true,
    run: (name, days) => create(authority(name, days), generateRsaKey(2048)),
  }),
  defineFunction({
    name: 'genCAWithKey',
    params: ['name: string', 'days: int', 'key: string'],
    returns: 'any',
    summary: 'Like `genCA`, with your key.',
    example: ["let key = sprig.genPrivateKey('ecdsa'); sprig.genCAWithKey('test-ca', 30, key).Key == key", 'true'],
    impure: true,
    subjectLast: true,
    run: (name, days, key) => create(authority(name, days), readKey(key)),
  }),
  defineFunction({
    name: 'genSelfSignedCert',
    params: LEAF,
    returns: 'any',
    summary: 'A new self-signed certificate for servers and clients, with a 2048-bit RSA key.',
    example: ["sprig.genSelfSignedCert('db', ['10.0.0.7'], ['db.test'], 30).Cert[:27]", '-----BEGIN CERTIFICATE-----'],
    impure: true,
    run: (name, ips, dnsNames, days) => create(leaf(name, ips, dnsNames, days), generateRsaKey(2048)),
  }),
  defineFunction({
    name: 'genSelfSignedCertWithKey',
    params: [...LEAF, 'key: string'],
    returns: 'any',
    summary: 'Like `genSelfSignedCert`, with your key.',
    example: [
      "let key = sprig.genPrivateKey('ed25519'); sprig.genSelfSignedCertWithKey('db', [], [], 30, key).Key == key",
      'true',
    ],
    impure: true,
    subjectLast: true,
    run: (name, ips, dnsNames, days, key) => create(leaf(name, ips, dnsNames, days), readKey(key)),
  }),
  defineFunction({
    name: 'genSignedCert',
    params: [...LEAF, 'ca: any'],
    returns: 'any',
    summary: 'Like `genSelfSignedCert`, signed by an authority.',
    example: [
      "sprig.genSignedCert('db', [], ['db.test'], 30, sprig.genCA('test-ca', 30)).Cert[:27]",
      '-----BEGIN CERTIFICATE-----',
    ],
    impure: true,
    subjectLast: true,
    run: (name, ips, dnsNames, days, ca) => create(leaf(name, ips, dnsNames, days), generateRsaKey(2048), signedBy(ca)),
  }),
  defineFunction({
    name: 'genSignedCertWithKey',
    params: [...LEAF, 'ca: any', 'key: string'],
    returns: 'any',
    summary: 'Like `genSignedCert`, with your key.',
    example: [
      "let key = sprig.genPrivateKey('ecdsa'); sprig.genSignedCertWithKey('db', [], [], 30, sprig.genCA('test-ca', 30), key).Key == key",
      'true',
    ],
    impure: true,
    subjectLast: true,
    run: (name, ips, dnsNames, days, ca, key) => create(leaf(name, ips, dnsNames, days), readKey(key), signedBy(ca)),
  }),
  defineFunction({
    name: 'buildCustomCert',
    params: ['base64Cert: string', 'base64Key: string'],
    returns: 'any',
    summary: 'Takes in a certificate and its key, each PEM in base64 as in a Secret, to sign others with.',
    example: [
      "let ca = sprig.genCA('test-ca', 30); sprig.buildCustomCert(toBase64(ca.Cert), toBase64(ca.Key)).Cert == ca.Cert",
      'true',
    ],
    run(base64Cert, base64Key) {
      const certificate = new Certificate(decodeBase64(base64Cert), decodeBase64(base64Key));
      readCertificate(certificate.cert);
      readKey(certificate.key);
      return certificate;
    },
  }),
];
