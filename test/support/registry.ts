// Real registries on loopback (Debian's docker-registry), a token server, and a proxy that can misbehave.
import { execFileSync, spawn } from 'node:child_process';
import { createSign, X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { createServer, request as send, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buffer, text } from 'node:stream/consumers';
import { hashSync } from 'bcryptjs';
import { afterAll, beforeEach, vi } from 'vitest';
import { basicAuthorization } from '../../src/http/index.ts';
import { findTool, removeTree, requireTool } from '../../src/system/index.ts';
import { writeOciLayout, type TestImage } from './oci-image.ts';
import { freePort, serve } from './servers.ts';

export const LOGIN = { username: 'ada', password: 'hunter:two' };
export const REFRESH_TOKEN = 'refresh-me';

/**
 * One per test file, whose tests are skipped without a registry. All its registries serve the same images. Each test
 * has no logins to begin with, and a proxy that is down for whatever is not on loopback.
 */
export function registryFixture() {
  const missing = ['docker-registry', 'openssl', 'flock'].filter((tool) => !findTool(tool));
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'windlass-registry-')));
  const newFolder = () => mkdtempSync(join(folder, 'test-'));
  const stops: (() => unknown)[] = [];
  afterAll(async () => {
    await Promise.all(stops.map((stop) => stop()));
    await removeTree(folder);
  });
  beforeEach(({ skip }) => {
    skip(missing.length > 0, `${missing.join(', ')} is not installed`);
    const closed = 'http://127.0.0.1:1';
    const variables = {
      DOCKER_CONFIG: newFolder(),
      HTTPS_PROXY: closed,
      HTTP_PROXY: closed,
      NO_PROXY: '',
      no_proxy: '',
    };
    for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
    return () => void vi.unstubAllEnvs();
  });

  async function start({ auth = undefined as object | undefined, tls = undefined as object | undefined }) {
    const host = `127.0.0.1:${await freePort()}`;
    const file = join(newFolder(), 'config.yaml');
    const storage = { filesystem: { rootdirectory: join(folder, 'storage') } };
    writeFileSync(file, JSON.stringify({ version: '0.1', storage, http: { addr: host, tls }, auth }));
    const child = spawn(requireTool('docker-registry'), ['serve', file], { stdio: ['ignore', 'ignore', 'pipe'] });
    const closed = once(child, 'close');
    stops.push(() => (child.kill('SIGKILL'), closed));
    let log = '';
    await new Promise((resolve, reject) => {
      child.stderr.on('data', (chunk) => (log = (log + chunk).slice(-4000)).includes('listening on') && resolve(host));
      void closed.then(() => reject(new Error(log)));
    });
    return host;
  }

  const certificate = lazily(() => {
    const [key, cert] = [join(folder, 'key.pem'), join(folder, 'cert.pem')];
    const subject = ['-subj', '/CN=test', '-addext', 'subjectAltName=DNS:registry.test,IP:127.0.0.1'];
    execFileSync(
      requireTool('openssl'),
      ['req', '-x509', '-newkey', 'rsa:2048', '-nodes', '-keyout', key, '-out', cert, ...subject],
      { stdio: 'ignore' },
    );
    return { key, cert };
  });
  const open = lazily(() => start({}));
  const withTls = lazily(() => start({ tls: { certificate: certificate().cert, key: certificate().key } }));
  const withPasswords = lazily(() => {
    const path = join(folder, 'htpasswd');
    writeFileSync(path, `${LOGIN.username}:${hashSync(LOGIN.password, 4)}\n`);
    return start({ auth: { htpasswd: { realm: 'test', path } } });
  });
  const withTokens = lazily(async () => {
    const server = createServer((request, response) => void giveToken(request, response, certificate()));
    await once(server.listen(0, '127.0.0.1'), 'listening');
    stops.push(() => server.close().closeAllConnections());
    const realm = `http://127.0.0.1:${(server.address() as AddressInfo).port}/token`;
    return start({ auth: { token: { realm, service: 'test', issuer: 'test', rootcertbundle: certificate().cert } } });
  });

  /** Pushes the layout of an `oci:` reference as `name:tag`, and gives its digest. */
  async function pushLayout(nameAndTag: string, layout: string): Promise<string> {
    const [name, tag] = nameAndTag.split(':');
    const [base, from] = [`http://${await open()}/v2/${name}`, layout.slice('oci:'.length, -':test'.length)];
    const read = ({ digest }) => readFileSync(join(from, 'blobs', ...digest.split(':')));
    const put = async (url: string, type: string, body: Buffer) => {
      const response = await fetch(url, {
        method: 'PUT',
        headers: { 'content-type': type },
        body: new Uint8Array(body),
      });
      if (!response.ok) throw new Error(await response.text());
    };
    const pushManifest = async (descriptor, version: string) => {
      const { manifests = [], config, layers = [] } = JSON.parse(String(read(descriptor)));
      for (const child of manifests) await pushManifest(child, child.digest);
      for (const blob of config ? [config, ...layers] : []) {
        const { headers } = await fetch(`${base}/blobs/uploads/`, { method: 'POST' });
        await put(`${headers.get('location')}&digest=${blob.digest}`, 'application/octet-stream', read(blob));
      }
      await put(`${base}/manifests/${version}`, descriptor.mediaType, read(descriptor));
    };
    const [top] = JSON.parse(readFileSync(join(from, 'index.json'), 'utf8')).manifests;
    await pushManifest(top, tag);
    return top.digest;
  }
  const push = (nameAndTag: string, ...images: TestImage[]) =>
    pushLayout(nameAndTag, writeOciLayout(newFolder(), ...images));

  return { newFolder, certificate, open, withTls, withPasswords, withTokens, push, pushLayout };
}

function lazily<T>(make: () => T): () => T {
  let made: T | undefined;
  return () => (made ??= make());
}

/** Repositories under `public/` are anyone's. */
async function giveToken(request: IncomingMessage, response: ServerResponse, { key, cert }) {
  const form = new URLSearchParams(request.method === 'POST' ? await text(request) : request.url!.split('?')[1]);
  const offered = request.headers.authorization ?? form.get('refresh_token');
  const isKnown = offered === basicAuthorization(LOGIN.username, LOGIN.password) || offered === REFRESH_TOKEN;
  if (offered && !isKnown) return void response.writeHead(401).end(`no such login: ${offered}`);
  const access = form
    .getAll('scope')
    .map((scope) => scope.split(':'))
    .filter(([, name]) => isKnown || name.startsWith('public/'))
    .map(([type, name, actions]) => ({ type, name, actions: actions.split(',') }));
  const now = Math.floor(Date.now() / 1000);
  const header = { typ: 'JWT', alg: 'RS256', x5c: [new X509Certificate(readFileSync(cert)).raw.toString('base64')] };
  const claims = {
    iss: 'test',
    aud: form.get('service'),
    nbf: now - 10,
    exp: now + 300,
    jti: crypto.randomUUID(),
    access,
  };
  const signed = [header, claims].map((part) => Buffer.from(JSON.stringify(part)).toString('base64url')).join('.');
  const token = `${signed}.${createSign('sha256').update(signed).sign(readFileSync(key), 'base64url')}`;
  response.end(JSON.stringify(request.method === 'POST' ? { access_token: token } : { token }));
}

export interface Exchange {
  request: IncomingMessage;
  response: ServerResponse;
  /** The registry's answer, which may be changed before it is passed on. */
  answer: { status: number; headers: IncomingMessage['headers']; body: Buffer };
  /** It is a blob of at least 10 kB. */
  isLayer: boolean;
  /** Sends the headers and this much of the body. */
  sendOnly: (bytes: number) => Promise<unknown>;
}

/** Stands before a registry until the test ends. The answer is passed on unless `meddle` has begun another. */
export async function inFrontOf(registry: string, meddle: (exchange: Exchange) => unknown = () => undefined) {
  const requests: IncomingMessage[] = [];
  const port = await serve(async (request, response) => {
    requests.push(request);
    const asking = send(`http://${registry}${request.url}`, { method: request.method, headers: request.headers });
    const [reply] = await once(asking.end(), 'response');
    const answer = { status: reply.statusCode, headers: reply.headers, body: await buffer(reply) };
    const isLayer = request.url!.includes('/blobs/') && answer.body.length >= 10_000;
    const sendOnly = (bytes: number) =>
      new Promise((resolve) =>
        response.writeHead(answer.status, answer.headers).write(answer.body.subarray(0, bytes), resolve),
      );
    await meddle({ request, response, answer, isLayer, sendOnly });
    if (!response.headersSent) response.writeHead(answer.status, answer.headers).end(answer.body);
  });
  return { host: `127.0.0.1:${port}`, requests };
}
