// Real object stores on loopback, for tests and the benchmark. Each is found on PATH, and has none of this machine's settings.
import { execFileSync, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { AwsClient } from 'aws4fetch';

export const MINIO_LOGIN = { accessKeyId: 'windlass-tests', secretAccessKey: 'a-secret/of+minio' };
export const AZURE_LOGIN = { account: 'windlass', key: randomBytes(32).toString('base64') };

/** Why a test that needs these programs can't run, if it can't. */
export function lacking(...programs: string[]): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const missing = programs.find((program) => !folders.some((folder) => existsSync(join(folder, program))));
  return missing && `${missing} is not on PATH`;
}

/** A certificate that is its own authority, for `127.0.0.1`, `store.test` and the names below that. */
export function makeCertificate() {
  const folder = mkdtempSync(join(tmpdir(), 'windlass-test-'));
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key -out cert -subj /CN=store';
  const names = 'subjectAltName=IP:127.0.0.1,DNS:store.test,DNS:*.store.test';
  execFileSync('openssl', [...request.split(' '), '-addext', names], { cwd: folder, stdio: 'ignore' });
  const [cert, key] = ['cert', 'key'].map((name) => readFileSync(join(folder, name), 'utf8'));
  rmSync(folder, { recursive: true });
  return { cert, key };
}

async function start(command: (port: number, folder: string) => string[], settings: object, isReady: RegExp, at = 0) {
  const folder = mkdtempSync(join(tmpdir(), 'windlass-test-'));
  const probe = createServer();
  await once(probe.listen(at, '127.0.0.1'), 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  const [program, ...args] = command(port, folder);
  const env = { PATH: process.env.PATH, HOME: folder, ...settings };
  const child = spawn(program, args, { cwd: folder, env, stdio: ['ignore', 'pipe', 'pipe'] });
  const exited = once(child, 'exit');
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text));
  const stop = async () => {
    child.kill('SIGKILL');
    await exited;
    rmSync(folder, { recursive: true, force: true });
  };
  for (const giveUpAt = Date.now() + 100_000; !isReady.test(output); await delay(20)) {
    if (child.exitCode === null && Date.now() < giveUpAt) continue;
    await stop();
    throw new Error(`${program} did not start:\n${output}`);
  }
  return { port, endpoint: `127.0.0.1:${port}`, stop };
}

export function startMinio({ tls, settings = {}, at = 0 } = {}) {
  const command = (port, folder) => {
    mkdirSync(join(folder, 'certs'));
    if (tls) writeFileSync(join(folder, 'certs/public.crt'), tls.cert);
    if (tls) writeFileSync(join(folder, 'certs/private.key'), tls.key);
    return ['minio', 'server', '--address', `127.0.0.1:${port}`, '--certs-dir', 'certs', join(folder, 'data')];
  };
  const quiet = { MINIO_UPDATE: 'off', MINIO_BROWSER: 'off', MINIO_CALLHOME_ENABLE: 'off' };
  const login = { MINIO_ROOT_USER: MINIO_LOGIN.accessKeyId, MINIO_ROOT_PASSWORD: MINIO_LOGIN.secretAccessKey };
  return start(command, { ...quiet, ...login, ...settings }, /^API: /m, at);
}

export function startAzurite() {
  const command = (port) => ['azurite-blob', '--blobPort', String(port), '--disableTelemetry', '--inMemoryPersistence'];
  return start(command, { AZURITE_ACCOUNTS: `${AZURE_LOGIN.account}:${AZURE_LOGIN.key}` }, /successfully listens/);
}

/** Talks to MinIO without the code under test. */
export function minioClient({ endpoint }) {
  const client = new AwsClient({ ...MINIO_LOGIN, service: 's3', region: 'us-east-1' });
  const send = (method: string, path: string, body?) => client.fetch(`http://${endpoint}/${path}`, { method, body });
  const read = async (path: string) => (await send('GET', path)).text();
  const keys = async (bucket: string) =>
    [...(await read(`${bucket}?list-type=2`)).matchAll(/<Key>(.*?)<\/Key>/g)].map(([, key]) => key);
  return { send, read, keys };
}
