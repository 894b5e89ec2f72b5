import { once } from 'node:events';
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:https';
import { text } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test } from 'vitest';
import { serve } from '../support/servers.ts';
import { needsSandbox, project } from '../support/windlass.ts';
import { azuriteClient } from './azure-client.ts';
import { inFrontOf, running } from './fixture.ts';
import { keyOf, pipeline, repositories, secretOf } from './manifests.ts';
import {
  AZURE_LOGIN,
  lacking,
  makeCertificate,
  MINIO_LOGIN,
  minioClient,
  startAzurite,
  startMinio,
} from './servers.ts';

const outputsOf = ({ status }) => Object.values(status.nodes).flatMap((node) => node.outputs?.artifacts ?? []);

describe('with MinIO', () => {
  const server = running(['minio'], startMinio);
  const s3 = (bucket: string, more = {}) => ({
    endpoint: server.endpoint,
    insecure: true,
    bucket,
    accessKeySecret: keyOf('accessKeyId'),
    secretKeySecret: keyOf('secretAccessKey'),
    createBucketIfNotPresent: {},
    ...more,
  });
  const start = (workflow, repository) =>
    project({
      'workflow.yaml': workflow,
      'repositories.yaml': repositories(repository),
      'login.yaml': secretOf(MINIO_LOGIN),
    });

  test('runs of one name keep their folders apart, even empty ones, and each deletes only its own', async (context) => {
    needsSandbox(context);
    const folders = ['full', 'empty'].map((name) => ({ name, path: `/tmp/${name}`, archive: { none: {} } }));
    const spec = { artifactGC: { strategy: 'OnWorkflowDeletion' }, arguments: { parameters: [{ name: 'file' }] } };
    const make = 'mkdir /tmp/full /tmp/empty; touch /tmp/full/{{workflow.parameters.file}}';
    const workflow = pipeline(folders, spec, { make, use: 'cd /tmp/in; echo * */*' });
    const { run, windlass } = start(workflow, { s3: s3('twice', { keyFormat: '{{workflow.name}}/{{pod.name}}' }) });
    const first = await run('.', '-p', 'file=one');
    const second = await run('.', '-p', 'file=two');
    expect([first.logs, second.logs], first.stderr).toEqual([['empty full full/one'], ['empty full full/two']]);
    expect(await windlass('delete', first.resource.metadata.uid)).toMatchObject({ code: 0 });
    const left = await minioClient(server).keys('twice');
    expect(left.map((key) => key.split('/').slice(2).join('/'))).toEqual(['empty/', 'full/two']);
  });

  test('the default repository takes outputs, bare keys and logs, and history holds no key', async (context) => {
    needsSandbox(context);
    const list = {
      name: 'list',
      data: {
        source: { artifactPaths: { name: 'all', s3: { key: 'bare' } } },
        transformation: [{ expression: 'data' }],
      },
    };
    const workflow = pipeline([{ name: 'chosen' }, { name: 'bare', s3: { key: 'bare/a b+c' }, archive: { none: {} } }]);
    workflow.spec.templates.push(list);
    workflow.spec.templates[0].steps.push([{ name: 'list', template: 'list' }]);
    const keyFormat = '{{workflow.name}}/{{=upper(workflow.namespace)}}/{{steps.name}}';
    const { run, windlass, folder, home } = start(workflow, { archiveLogs: true, s3: s3('default', { keyFormat }) });
    const { logs, resource, stderr } = await run('.');
    expect(logs, stderr).toEqual(['hello', 'hello']);
    expect(await minioClient(server).keys('default')).toEqual([
      'bare/a b+c',
      'pass/DEFAULT/make/chosen.tgz',
      'pass/DEFAULT/make/main.log',
      'pass/DEFAULT/use/main.log',
    ]);
    expect(await minioClient(server).read('default/pass/DEFAULT/use/main.log')).toBe('hello\nhello\n');
    expect(Object.values(resource.status.nodes).find((node) => node.displayName === 'list').outputs.result).toBe(
      '["bare/a b+c"]',
    );
    expect(outputsOf(resource)[1].s3).toEqual({ endpoint: server.endpoint, bucket: 'default', key: 'bare/a b+c' });
    expect(resource.status.artifactRepositoryRef).toEqual({ configMap: 'artifact-repositories', key: 'main' });

    expect((await windlass('cp', 'pass', 'copies', '--artifact', 'bare')).stdout).toBe('copies/make/a_b+c\n');
    expect(readFileSync(`${folder}/copies/make/a_b+c`, 'utf8')).toBe('hello\n');
    const files = readdirSync(home, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
    const history = files.map(({ parentPath, name }) => readFileSync(`${parentPath}/${name}`, 'latin1')).join();
    expect(history).toContain('bare/a b+c');
    for (const value of Object.values(MINIO_LOGIN)) expect(history + stderr).not.toContain(value);
    // With no artifactGC, a server's objects outlive the run.
    expect((await windlass('delete', 'pass')).code).toBe(0);
    expect(await minioClient(server).keys('default')).toHaveLength(4);
  });

  test('GC deletes on completion and, with the Secret read again, on deletion', async (context) => {
    needsSandbox(context);
    const artifacts = ['OnWorkflowCompletion', 'OnWorkflowDeletion', 'Never'].map((strategy) => ({
      name: strategy,
      s3: { key: strategy },
      artifactGC: { strategy },
    }));
    const { run, windlass, folder, write } = start(pipeline(artifacts), { s3: s3('swept') });
    const { resource } = await run('.');
    expect(outputsOf(resource).map(({ deleted }) => deleted)).toEqual([true, undefined, undefined]);
    expect(await minioClient(server).keys('swept')).toEqual(['Never', 'OnWorkflowDeletion']);
    expect((await windlass('cp', 'pass', 'copies')).stderr).toContain('"OnWorkflowCompletion" is no longer at key');

    rmSync(`${folder}/login.yaml`);
    const refused = await windlass('delete', 'pass');
    expect(refused.code).toBe(1);
    expect(refused.stderr).toMatch(/key "OnWorkflowDeletion" .* Secret "login" is no longer .*\npass is kept/);
    expect((await windlass('delete', 'pass', '--secrets-from', 'absent.yaml')).code).toBe(2);
    write('moved.yaml', secretOf(MINIO_LOGIN));
    expect((await windlass('delete', 'pass', '--secrets-from', 'moved.yaml')).stdout).toBe('pass deleted\n');
    expect(await minioClient(server).keys('swept')).toEqual(['Never']);
  });

  test("what GC can't delete is named, and doesn't fail the run", async (context) => {
    needsSandbox(context);
    const { endpoint } = await inFrontOf(
      server,
      ({ method }, response) => method === 'DELETE' && response.writeHead(403).end(),
    );
    const workflow = pipeline([{ name: 'a', s3: s3('stuck', { endpoint, key: 'k' }) }], {
      artifactGC: { strategy: 'OnWorkflowCompletion' },
    });
    const { run, windlass } = start(workflow, {});
    const { code, resource, stderr } = await run('.');
    const message = 'key "k" of s3 bucket "stuck" can\'t be deleted';
    expect([code, outputsOf(resource)[0].deleted]).toEqual([0, undefined]);
    expect(stderr).toContain(message);
    expect(resource.status.conditions[1]).toMatchObject({
      type: 'ArtifactGCError',
      message: expect.stringContaining(message),
    });
    const forced = await windlass('delete', 'pass', '--force');
    expect([forced.code, forced.stdout]).toEqual([0, 'pass deleted, but not those artifacts\n']);
    expect(forced.stderr).toContain(message);
  });

  test("a run's expiry deletes its objects", async (context) => {
    needsSandbox(context);
    const spec = { artifactGC: { strategy: 'OnWorkflowDeletion' }, ttlStrategy: { secondsAfterCompletion: 0 } };
    const { run, windlass } = start(pipeline([{ name: 'a' }], spec), { s3: s3('expired', { keyPrefix: 'old' }) });
    await run('.');
    expect(await minioClient(server).keys('expired')).toEqual([
      expect.stringMatching(/^old\/pass\/pass-make-\d+-[\da-f]{8}\/a.tgz$/),
    ]);
    await windlass('list');
    expect(await minioClient(server).keys('expired')).toEqual([]);
  });

  test("this machine's credentials are not used", async (context) => {
    needsSandbox(context);
    const anonymous = s3('default', { key: 'k', accessKeySecret: undefined, secretKeySecret: undefined });
    const environment = {
      AWS_ACCESS_KEY_ID: MINIO_LOGIN.accessKeyId,
      AWS_SECRET_ACCESS_KEY: MINIO_LOGIN.secretAccessKey,
    };
    const { start: launch } = start(pipeline([{ name: 'a', s3: anonymous }]), {});
    const { code, stderr } = await launch(['run', '.', '--runtime', 'sandbox', '--host-tools'], { environment }).ended;
    expect([code, stderr]).toEqual([
      1,
      expect.stringContaining('refused access (403 AccessDenied); give accessKeySecret'),
    ]);
  });
});

describe('with Azurite', () => {
  const server = running(['azurite-blob'], startAzurite);

  test('a workflow picks its repository by name', async (context) => {
    needsSandbox(context);
    const { url: endpoint, createContainer, send } = azuriteClient(server);
    await createContainer('picked');
    const azure = {
      endpoint,
      container: 'picked',
      blobNameFormat: 'runs/{{workflow.name}}',
      accountKeySecret: keyOf('key'),
    };
    const { run } = project({
      'workflow.yaml': pipeline([{ name: 'a', archive: { none: {} } }], { artifactRepositoryRef: { key: 'other' } }),
      'repositories.yaml': repositories({}, { other: { azure } }),
      'login.yaml': secretOf(AZURE_LOGIN),
    });
    const { logs, resource } = await run('.');
    expect(logs).toEqual(['hello']);
    expect(outputsOf(resource)[0].azure).toEqual({ endpoint, container: 'picked', blob: 'runs/pass/a' });
    expect(await (await send('picked/runs/pass/a')).text()).toBe('hello\n');
  });
});

function fileServer(admits) {
  const files = new Map<string, string>();
  const answer = async (request, response) => {
    const body = await text(request);
    if (request.url === '/token') return response.end('{"access_token":"granted"}');
    if (!admits(request)) return response.writeHead(401).end();
    if (request.method === 'PUT') files.set(request.url, body);
    return response.end(files.get(request.url));
  };
  return { files, answer };
}

test('Artifactory serves as a repository', async (context) => {
  needsSandbox(context);
  const { files, answer } = fileServer(({ headers }) => headers.authorization === `Basic ${btoa('ada:hush')}`);
  const repoURL = `http://127.0.0.1:${await serve(answer)}/artifactory/builds`;
  const artifactory = {
    repoURL,
    keyFormat: 'run #1',
    usernameSecret: keyOf('user'),
    passwordSecret: keyOf('password'),
  };
  const { run, windlass } = project({
    'workflow.yaml': pipeline([{ name: 'a', archive: { none: {} } }]),
    'repositories.yaml': repositories({ artifactory }),
    'login.yaml': secretOf({ user: 'ada', password: 'hush' }),
  });
  const { logs, resource } = await run('.');
  expect(logs).toEqual(['hello']);
  expect([...files]).toEqual([['/artifactory/builds/run%20%231/a', 'hello\n']]);
  expect(outputsOf(resource)[0].artifactory).toEqual({ url: `${repoURL}/run%20%231/a` });
  expect((await windlass('cp', 'pass', 'copies')).stdout).toBe('copies/make/a\n');
});

test('an HTTP server may want a client certificate and an OAuth 2 token', async (context) => {
  needsSandbox(context);
  context.skip(lacking('openssl') !== undefined, lacking('openssl'));
  const [host, client] = [makeCertificate(), makeCertificate()];
  const { answer } = fileServer(({ headers }) => headers.authorization === 'Bearer granted');
  const server = createServer(
    { ...host, ca: client.cert, requestCert: true },
    (...exchange) => void answer(...exchange),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const origin = `https://127.0.0.1:${server.address().port}`;
  const auth = {
    clientCert: { clientCertSecret: keyOf('cert'), clientKeySecret: keyOf('key') },
    oauth2: { clientIDSecret: keyOf('id'), clientSecretSecret: keyOf('id'), tokenURLSecret: keyOf('url') },
  };
  const { start, folder } = project({
    'workflow.yaml': pipeline([{ name: 'a', archive: { none: {} }, http: { url: `${origin}/a`, auth } }]),
    'login.yaml': secretOf({ ...client, id: 'ci', url: `${origin}/token` }),
    'host.pem': host.cert,
  });
  const environment = { NODE_EXTRA_CA_CERTS: `${folder}/host.pem` };
  const { logs, stderr } = await start(['run', '.', '--runtime', 'sandbox', '--host-tools'], { environment }).ended;
  expect(logs, stderr).toEqual(['hello']);
});

test('cp tells apart artifacts whose files have one name', async (context) => {
  needsSandbox(context);
  const artifacts = ['a', 'b'].map((name) => ({ name, s3: { key: `${name}/data.tgz` } }));
  const { run, windlass } = project({ 'workflow.yaml': pipeline(artifacts) });
  await run('.');
  expect((await windlass('cp', 'pass', 'copies')).stdout).toBe('copies/make/a/data.tgz\ncopies/make/b/data.tgz\n');
});
