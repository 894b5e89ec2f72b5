import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { request as plainRequest } from 'node:http';
import { request as tlsRequest } from 'node:https';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { findTool } from '../../src/system/index.ts';
import { serving, shell, TOKEN, workflow } from '../support/server.ts';
import { serve } from '../support/servers.ts';
import { needsSandbox, project } from '../support/windlass.ts';

const bearer = { authorization: `Bearer ${TOKEN}` };

/** `fetch` lets nobody choose the Host header, or stop reading. */
async function ask(url: string, options, send: typeof tlsRequest = plainRequest) {
  const [response] = await once(send(url, options).end(), 'response');
  return response;
}

test('every route but health needs the token, which the link trades for a cookie', async () => {
  const { url, link, kill } = await serving(project(), [], { WINDLASS_TOKEN: '' });
  const token = /^http:\/\/127\.0\.0\.1:\d+\/\?token=([\w-]{32})$/.exec(link)![1];
  const get = (path, headers = {}) => fetch(url + path, { headers, redirect: 'manual' });
  expect((await get('/healthz')).status).toBe(200);
  for (const path of ['/', '/api/v1/version', '/api/v1/workflows/a', '/artifacts/a/b/c/d', '/api/page/runs', '/none']) {
    for (const headers of [{}, { authorization: 'Bearer ' }, { authorization: `Bearer ${token}x` }])
      expect(await (await get(path, headers)).json(), path).toMatchObject({ code: 16 });
  }
  expect((await get('/api/v1/version', { authorization: `Bearer ${token}` })).status).toBe(200);
  expect((await get('/?token=wrong')).status).toBe(401);

  const traded = await get(`/runs?a=1&token=${token}`);
  expect([traded.status, traded.headers.get('location')]).toEqual([303, '/runs?a=1']);
  const cookie = traded.headers.get('set-cookie')!;
  expect(cookie).toMatch(/HttpOnly; SameSite=Lax/);
  expect((await get('/api/v1/userinfo', { cookie: cookie.split(';')[0] })).status).toBe(200);
  const body = new URLSearchParams({ token, next: '//127.0.0.1:1/' });
  expect((await fetch(`${url}/sign-in`, { method: 'POST', body, redirect: 'manual' })).headers.get('location')).toBe(
    '/',
  );
  expect((await kill('SIGTERM')).stderr).not.toContain(token);
});

test('other hosts and origins are refused, and so are large bodies', async () => {
  const { url, request } = await serving(project(), ['--hostname', 'ci.test']);
  for (const [headers, status] of [
    [{ host: 'localhost:1' }, 200],
    [{ host: 'CI.test', origin: 'https://ci.test' }, 200],
    [{ origin: url }, 200],
    [{ host: 'other.test' }, 403],
    [{ host: '127.0.0.1.other.test' }, 403],
    [{ origin: 'http://127.0.0.1:1' }, 403],
    [{ origin: 'null' }, 403],
  ] as const) {
    const response = await ask(`${url}/api/v1/info`, { headers: { ...bearer, ...headers } });
    expect(response.resume().statusCode, JSON.stringify(headers)).toBe(status);
  }
  const large = ' '.repeat(4 * 2 ** 20 + 1);
  expect((await request('POST', 'workflows/a', large)).status).toBe(413);
  const unmeasured = { method: 'POST', headers: bearer, body: new Blob([large]).stream(), duplex: 'half' } as const;
  expect((await fetch(`${url}/api/v1/workflows/a`, unmeasured)).status).toBe(413);
  const small = new Blob([JSON.stringify(workflow('fits', [shell('main', 'true')]))]).stream();
  expect((await fetch(`${url}/api/v1/workflows/a/lint`, { ...unmeasured, body: small })).status).toBe(200);
});

test('TLS', async ({ skip }) => {
  skip(!findTool('openssl'), 'openssl is not installed');
  const here = project();
  const subject = ['-subj', '/CN=test', '-addext', 'subjectAltName=IP:127.0.0.1'];
  const key = ['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-nodes', '-keyout', 'key.pem'];
  execFileSync('openssl', ['req', '-x509', ...key, '-out', 'cert.pem', ...subject], {
    cwd: here.folder,
    stdio: 'ignore',
  });
  expect((await here.windlass('serve', '--tls-cert', 'key.pem', '--tls-key', 'cert.pem')).code).toBe(2);
  const { url } = await serving(here, ['--tls-cert', 'cert.pem', '--tls-key', 'key.pem']);
  const response = await ask(`${url}/?token=${TOKEN}`, { ca: readFileSync(join(here.folder, 'cert.pem')) }, tlsRequest);
  expect(response.resume().headers['set-cookie'][0]).toContain('Secure');
});

const mounting = (spec) => workflow({ generateName: 'try-' }, [{ name: 'main', container: reader }], spec);
const reader = {
  image: 'alpine',
  command: ['cat', '/host/file'],
  volumeMounts: [{ name: 'host', mountPath: '/host' }],
};

test("a workflow can't reach the machine's files or the server's environment", async () => {
  const here = project({ file: 'private\n' });
  const { api, attempt, finished, logs } = await serving(here, [], { SERVERS_OWN: 'private' });
  const volumes = [{ name: 'host', hostPath: { path: here.folder } }];
  const harmless = [{ name: 'host', emptyDir: {} }];
  const privileged = { containers: [{ name: 'main', securityContext: { privileged: true } }] };
  const taskSpec = { volumes, steps: [reader] };
  for (const [path, body, power] of [
    ['workflows/a', mounting({ volumes }), 'host-path'],
    ['workflows/a', mounting({ Volumes: [{ name: 'host', HOSTPATH: { path: here.folder } }] }), 'host-path'],
    ['workflows/a', mounting({ volumes: harmless, podSpecPatch: JSON.stringify({ volumes }) }), 'host-path'],
    ['workflows/a', mounting({ volumes: harmless, podSpecPatch: JSON.stringify(privileged) }), 'privileged'],
    ['workflow-templates/a', { template: mounting({ volumes }).workflow }, 'host-path'],
    ['task-runs/a', { taskRun: { metadata: { name: 'x' }, spec: { taskSpec } } }, 'host-path'],
  ] as const) {
    const { code, message } = await attempt('POST', path, body);
    expect([3, 7]).toContain(code);
    expect(message).toContain(`--allow ${power}`);
  }

  const outcomeOf = async (body) => {
    const answer = await attempt('POST', 'workflows/a', body);
    if (answer.code) return answer.message;
    const path = `workflows/a/${answer.metadata.name}`;
    return `${(await finished(path)).status.message} ${(await logs(`${path}/log`)).join('\n')}`;
  };
  const patchedBy = (patch, rest = {}) =>
    mounting({
      podSpecPatch: '{{workflow.parameters.p}}',
      arguments: { parameters: [{ name: 'p', value: JSON.stringify(patch) }] },
      ...rest,
    });
  expect(await outcomeOf(patchedBy({ volumes }, { volumes: harmless }))).toContain('--allow host-path');
  expect(await outcomeOf(patchedBy(privileged, { volumes: harmless }))).toContain('--allow privileged');

  const url = `file://${here.folder}/file`;
  for (const source of [{ http: { url } }, { git: { repo: url } }, { git: { repo: here.folder } }]) {
    const inputs = { artifacts: [{ name: 'a', path: '/tmp/a', ...source }] };
    expect(await outcomeOf(workflow({ generateName: 'try-' }, [shell('main', 'cat /tmp/a', { inputs })]))).toMatch(
      /https?:\/\//,
    );
  }
  for (const resolver of ['http', 'git']) {
    const params = Object.entries({ url, ...(resolver === 'git' && { pathInRepo: 'file' }) }).map(([name, value]) => ({
      name,
      value,
    }));
    const taskRun = { metadata: { name: 'x' }, spec: { taskRef: { resolver, params } } };
    expect(await attempt('POST', 'task-runs/a', { taskRun })).toMatchObject({
      status: 400,
      message: expect.stringMatching(/https?:\/\//),
    });
  }
  const environment = await outcomeOf(workflow('env', [shell('main', 'env')]));
  expect(environment).toContain('PATH=');
  expect(environment).not.toMatch(new RegExp(`private|${TOKEN}`));
  expect((await api('GET', 'workflow-templates/a')).items).toEqual([]);
});

test('unless the operator allows it', async (context) => {
  needsSandbox(context);
  const here = project({ file: 'shared\n' });
  const { api, logs } = await serving(here, ['--allow', 'host-path']);
  const { metadata } = await api(
    'POST',
    'workflows/a',
    mounting({ volumes: [{ name: 'host', hostPath: { path: here.folder } }] }),
  );
  expect(await logs(`workflows/a/${metadata.name}/log?logOptions.follow=true`)).toEqual(['shared']);
});

test('nor through a run that the command line gave one of its folders', async () => {
  const spec = { taskSpec: { workspaces: [{ name: 'w' }], steps: [{ image: 'alpine', script: 'exit 1' }] } };
  const here = project({
    'run.yaml': { apiVersion: 'tekton.dev/v1', kind: 'TaskRun', metadata: { name: 'own' }, spec },
  });
  expect((await here.run('run.yaml', '-w', 'w=.')).code).toBe(1);
  const { attempt } = await serving(here);
  for (const verb of ['retry', 'resubmit'])
    expect((await attempt('PUT', `task-runs/default/own/${verb}`, {})).status).toBe(403);
});

test.each([
  [[], false],
  [['--allow', 'registry-logins'], true],
])("with %j, a registry is offered the machine's login: %s", async (args, isOffered) => {
  const offers: unknown[] = [];
  const port = await serve(({ headers }, response) => {
    offers.push(headers.authorization);
    response.writeHead(401, { 'www-authenticate': 'Basic realm="test"' }).end();
  });
  const registry = `127.0.0.1:${port}`;
  const here = project({ 'docker/config.json': { auths: { [registry]: { auth: btoa('ada:pass') } } } });
  const { attempt } = await serving(here, ['--plain-http', registry, ...args], {
    DOCKER_CONFIG: join(here.folder, 'docker'),
  });
  const params = Object.entries({ bundle: `${registry}/tasks:1`, name: 'a', kind: 'task' }).map(([name, value]) => ({
    name,
    value,
  }));
  const taskRun = { metadata: { name: 'x' }, spec: { taskRef: { resolver: 'bundles', params } } };
  expect((await attempt('POST', 'task-runs/a', { taskRun })).status).toBe(400);
  expect(offers).toContain(undefined);
  expect(offers.some(Boolean)).toBe(isOffered);
});

test('readers that stop reading cost no memory, and hold up no step', async ({ skip }) => {
  skip(process.platform !== 'linux', 'it reads /proc');
  const { api, url, child, finished } = await serving();
  await api('POST', 'workflows/a', workflow('loud', [shell('main', 'yes $(printf %0999d 0) | head -n 40000')]));
  const path = `${url}/api/v1/workflows/a/loud/log?logOptions.follow=true`;
  const readers = [await ask(path, { headers: bearer })];
  expect((await finished('workflows/a/loud')).status.phase).toBe('Succeeded');
  const bytesRead = () => Number(/rchar: (\d+)/.exec(readFileSync(`/proc/${child.pid}/io`, 'utf8'))![1]);
  const onceIdle = async () => {
    for (let last = -1; last !== bytesRead(); await delay(500)) last = bytesRead();
    return bytesRead();
  };
  const before = await onceIdle();
  readers.push(await ask(path, { headers: bearer }));
  // Of 40 MB, no more than the sockets' buffers hold.
  expect((await onceIdle()) - before).toBeLessThan(20e6);
  let lines = 0;
  for await (const chunk of readers[0]) lines += chunk.toString('latin1').split('\n').length - 1;
  expect(lines).toBe(40_000);
  readers[1].destroy();
});
