import { X509Certificate, createPrivateKey, generateKeyPairSync, sign, verify } from 'node:crypto';
import { once } from 'node:events';
import { connect, createServer } from 'node:tls';
import { describe, expect, onTestFinished, test } from 'vitest';
import { compile, flatVariables } from '../index.ts';

const run = (source, variables = {}) => compile(source).text(flatVariables(variables));
const make = (source, variables = {}) => JSON.parse(run(source, variables));

const pem = (type, options?) =>
  generateKeyPairSync(type, options).privateKey.export({ type: 'pkcs8', format: 'pem' }).toString();

const key = pem('ed25519');

test.each([
  ['rsa', 'RSA PRIVATE KEY', { modulusLength: 4096 }],
  ['dsa', 'DSA PRIVATE KEY', { modulusLength: 2048, divisorLength: 256 }],
  ['ecdsa', 'EC PRIVATE KEY', { namedCurve: 'prime256v1' }],
  ['ed25519', 'PRIVATE KEY', {}],
])('a new %s key can sign', (type, label, details) => {
  const text = run('sprig.genPrivateKey(kind)', { kind: type });
  expect(text.split('\n')[0]).toBe(`-----BEGIN ${label}-----`);
  expect(createPrivateKey(text).asymmetricKeyDetails).toMatchObject(details);
  const data = Buffer.from('data');
  expect(verify(null, data, text, sign(null, data, text))).toBe(true);
});

test('a server and a client with signed certificates trust each other', async () => {
  const [ca, server, client] = make(`
    let ca = sprig.genCA('test ca', 2);
    [ca, sprig.genSignedCert('db', ['127.0.0.1'], nil, 1, ca), sprig.genSignedCert('app', nil, nil, 1, ca)]`);
  const listener = createServer({ ca: ca.Cert, cert: server.Cert, key: server.Key, requestCert: true }, (socket) =>
    socket.end(socket.getPeerCertificate().subject.CN),
  );
  onTestFinished(() => void listener.close());
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  const { port } = listener.address();
  const socket = connect({ host: '127.0.0.1', port, ca: ca.Cert, cert: client.Cert, key: client.Key });
  expect((await socket.toArray()).join('')).toBe('app');
});

test.each([
  ['P-256', pem('ec', { namedCurve: 'P-256' })],
  ['P-384', pem('ec', { namedCurve: 'P-384' })],
  ['P-521', pem('ec', { namedCurve: 'P-521' })],
  ['Ed25519', key],
])('an imported %s authority signs', (_, caKey) => {
  const { Cert, Key } = make("sprig.genCAWithKey('Zürich CA', 1, caKey)", { caKey });
  const signed = make(
    "sprig.genSignedCertWithKey('db', [], [], 1, sprig.buildCustomCert(toBase64(Cert), toBase64(Key)), key)",
    { Cert, Key, key },
  );
  const [ca, leaf] = [new X509Certificate(Cert), new X509Certificate(signed.Cert)];
  expect([ca.ca, leaf.ca]).toEqual([true, false]);
  expect(leaf.issuer).toBe('CN=Zürich CA');
  expect(leaf.checkIssued(ca) && leaf.verify(ca.publicKey) && ca.verify(ca.publicKey)).toBe(true);
  expect(leaf.checkPrivateKey(createPrivateKey(key))).toBe(true);
});

test.each([30, 36500])('a certificate holds its names and lasts %i days', (days) => {
  const ips = "['10.0.0.7', '::1', 'fd00::', '::ffff:10.0.0.8', '1:2:3:4:5:6:7:8']";
  const { Cert } = make(`sprig.genSelfSignedCertWithKey('db', ${ips}, ['*.db.test'], ${days}, key)`, { key });
  const certificate = new X509Certificate(Cert);
  expect(certificate.subjectAltName.replaceAll('IP Address:', '')).toBe(
    'DNS:*.db.test, 10.0.0.7, 0:0:0:0:0:0:0:1, FD00:0:0:0:0:0:0:0, 10.0.0.8, 1:2:3:4:5:6:7:8',
  );
  expect(Date.parse(certificate.validTo) - Date.parse(certificate.validFrom)).toBe(days * 86_400_000);
  expect(certificate.verify(certificate.publicKey)).toBe(true);
});

describe('refusals', () => {
  const variables = { key, other: pem('ed25519'), exchange: pem('x25519') };
  test.each([
    ["sprig.genCAWithKey('ca', 1, 'junk')", 'not an unencrypted private key'],
    ["sprig.genCAWithKey('ca', 1, exchange)", 'x25519 key cannot sign'],
    ["sprig.genCAWithKey('ca', 9999999, key)", 'cannot be valid for 9999999 days'],
    ["sprig.genSelfSignedCert('db', ['db.test'], [], 1)", 'db.test is not an IP address'],
    ["sprig.genSelfSignedCert('db', [], ['é.test'], 1)", 'not a DNS name'],
    ["sprig.genSignedCertWithKey('db', [], [], 1, 'ca', key)", '"ca" must be a certificate'],
    ["sprig.buildCustomCert(toBase64('junk'), toBase64(key))", 'not an X.509 certificate'],
    [
      `let ca = sprig.buildCustomCert(toBase64(sprig.genCAWithKey('ca', 1, key).Cert), toBase64(other));
       sprig.genSignedCertWithKey('db', [], [], 1, ca, key)`,
      'does not belong to its certificate',
    ],
  ])('%s', (source, message) => expect(() => run(source, variables)).toThrow(message));
});
