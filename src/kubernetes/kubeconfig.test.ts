import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { project } from '../../test/support/windlass.ts';
import { issue } from '../expr/sprig/x509/issue.ts';
import { alternativeNames } from '../expr/sprig/x509/names.ts';
import { connect, inClusterConfig, readKubeconfig } from './index.ts';

function kubeconfig(user: object, cluster = {}, files = {}) {
  const { folder } = project({
    ...files,
    config: {
      'current-context': 'main',
      contexts: [{ name: 'main', context: { cluster: 'c', user: 'u', namespace: 'team' } }],
      clusters: [{ name: 'c', cluster: { server: 'https://127.0.0.1:1', ...cluster } }],
      users: [{ name: 'u', user }],
    },
  });
  return join(folder, 'config');
}

function pairFor(name: string) {
  const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const cert = issue(
    { commonName: name, alternativeNames: alternativeNames([], [name]), days: 1n, isAuthority: true },
    privateKey,
  );
  return { cert, key: privateKey.export({ type: 'pkcs8', format: 'pem' }) };
}

const PLUGIN = `console.log(JSON.stringify({ status: { token: process.env.WORD + JSON.parse(process.env.KUBERNETES_EXEC_INFO).kind } }))`;

test.each([
  [{ token: 't' }, { authorization: 'Bearer t' }],
  [{ tokenFile: 'token' }, { authorization: 'Bearer from-file' }],
  [
    { token: 't', as: 'ada' },
    { authorization: 'Bearer t', 'impersonate-user': 'ada' },
  ],
  [
    { exec: { command: process.execPath, args: ['-e', PLUGIN], env: [{ name: 'WORD', value: 'an' }] } },
    { authorization: 'Bearer anExecCredential' },
  ],
])('the user %j logs in', async (user, headers) => {
  const { login } = await readKubeconfig({ path: kubeconfig(user, {}, { token: 'from-file\n' }) });
  expect((await login()).headers).toEqual(headers);
});

test("a client certificate is shown, and only the named authority and server's name are trusted", async () => {
  const [own, theirs] = [pairFor('ada'), pairFor('api')];
  const server = createServer({ ...theirs, ca: own.cert, requestCert: true }, (request, response) =>
    response.end(JSON.stringify(request.socket.getPeerCertificate().subject.CN)),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const ask = async (cluster: object) => {
    const place = {
      server: `https://127.0.0.1:${server.address().port}`,
      'tls-server-name': 'api',
      'certificate-authority': 'ca',
      ...cluster,
    };
    const path = kubeconfig({ 'client-certificate-data': btoa(own.cert), 'client-key': 'key' }, place, {
      ca: theirs.cert,
      key: own.key,
    });
    return connect(await readKubeconfig({ path })).request({ path: '/' });
  };
  expect(await ask({})).toBe('ada');
  await expect(ask({ 'tls-server-name': 'other' })).rejects.toThrow('cannot reach');
  await expect(ask({ 'certificate-authority-data': btoa(own.cert) })).rejects.toThrow('certificate-authority');
});

test('of several files the first wins, and a context may use what another defines', async () => {
  const { folder } = project({
    first: { contexts: [{ name: 'main', context: { cluster: 'c', user: 'u', namespace: 'mine' } }] },
  });
  const KUBECONFIG = [join(folder, 'absent'), join(folder, 'first'), kubeconfig({ token: 't' })].join(':');
  expect(await readKubeconfig({}, { KUBECONFIG })).toMatchObject({ namespace: 'mine', server: 'https://127.0.0.1:1' });
});

test('what is wrong is named', async () => {
  const { folder } = project({ broken: 'users: [{token: hunter2' });
  await expect(readKubeconfig({ path: kubeconfig({}), context: 'other' })).rejects.toThrow(
    'has no context "other"; it has: main',
  );
  await expect(readKubeconfig({}, { HOME: folder })).rejects.toThrow('there is no kubeconfig');
  await expect(readKubeconfig({ path: join(folder, 'broken') })).rejects.toThrow(/^(?!.*hunter2).*not valid YAML.*$/);
  const { login } = await readKubeconfig({
    path: kubeconfig({ exec: { command: './absent', installHint: 'Get it.' } }),
  });
  await expect(login()).rejects.toThrow('is not installed. Get it.');
});

test("a pod's token is read again once it has been refused", async () => {
  const { folder, write } = project({ token: 'old', 'ca.crt': '', namespace: 'own' });
  const config = await inClusterConfig({ KUBERNETES_SERVICE_HOST: '::1', KUBERNETES_SERVICE_PORT: '1' }, folder);
  const old = await config.login();
  write('token', 'new');
  expect([config.server, (await config.login(old)).headers]).toEqual([
    'https://[::1]:1',
    { authorization: 'Bearer new' },
  ]);
  expect(await inClusterConfig({}, folder)).toBeUndefined();
});
