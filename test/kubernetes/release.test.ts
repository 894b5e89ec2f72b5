import { hash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadAll } from 'js-yaml';
import { describe, expect, test } from 'vitest';
import { findTool } from '../../src/system/index.ts';
import { hasTag, imageReferencesIn, skopeoObjection } from '../support/image-references.ts';
import { freePort, serve } from '../support/servers.ts';
import { project } from '../support/windlass.ts';

const DIGEST = `sha256:${'ab'.repeat(32)}`;
const NAME = 'localhost:5000/team/windlass';

async function release(...args: string[]) {
  const { windlass, folder } = project();
  const { code, stderr } = await windlass('release', '--out', 'out', ...args);
  const read = (name: string) =>
    existsSync(join(folder, 'out', name)) ? loadAll(readFileSync(join(folder, 'out', name), 'utf8')) : undefined;
  return { code, stderr, tagged: read('release.yaml'), notags: read('release.notags.yaml') };
}

const usual = (...args: string[]) => release('--image', `${NAME}:v1@${DIGEST}`, ...args);
const ofKind = (objects, kind: string) => objects.filter((object) => object.kind === kind);

describe('images', () => {
  test('the walker finds a reference wherever it stands', () => {
    const pod = {
      image: 'plain',
      args: ['-shell-image', 'after-flag', '--other=registry.test/a:1', '127.0.0.1:80', 'word'],
      env: [{ name: 'GIT_IMAGE', value: 'in-env' }],
      data: { 'config.yaml': `helper: "b:two@${DIGEST}"\nlevel: info` },
    };
    expect(imageReferencesIn(pod)).toEqual(['plain', 'after-flag', 'registry.test/a:1', 'in-env', `b:two@${DIGEST}`]);
  });

  test('no reference in release.notags.yaml has a tag, and the files differ in nothing else', async () => {
    const { tagged, notags } = await usual();
    expect(imageReferencesIn(notags)).toEqual([`${NAME}@${DIGEST}`, `${NAME}@${DIGEST}`]);
    expect(imageReferencesIn(tagged).map(hasTag)).toEqual([true, true]);
    expect(JSON.stringify(tagged).replaceAll(':v1@', '@')).toBe(JSON.stringify(notags));
  });

  test('skopeo takes every reference of release.notags.yaml, and none that has both tag and digest', async ({
    skip,
  }) => {
    skip(!findTool('skopeo'), 'skopeo is not installed');
    const { tagged, notags } = await usual();
    for (const reference of imageReferencesIn(notags)) expect(await skopeoObjection(reference)).toBeUndefined();
    for (const reference of imageReferencesIn(tagged))
      expect(await skopeoObjection(reference)).toContain('both a tag and digest');
  });

  test('a tag alone is looked up in its registry', async () => {
    const blob = { mediaType: 'application/vnd.oci.image.config.v1+json', digest: DIGEST, size: 2 };
    const manifest = JSON.stringify({ schemaVersion: 2, config: blob, layers: [] });
    const name = `127.0.0.1:${await serve((_, response) => response.end(manifest))}/windlass`;
    const { notags, stderr } = await release('--image', `${name}:v1`);
    expect(imageReferencesIn(notags)[0], stderr).toBe(`${name}@sha256:${hash('sha256', manifest)}`);
  });

  test('with no digest to be had, nothing is written', async () => {
    const { code, stderr, tagged } = await release('--image', `127.0.0.1:${await freePort()}/windlass:v1`);
    expect([code, tagged]).toEqual([2, undefined]);
    expect(stderr).toContain('needs the digest');
  });
});

test.each([
  [['--image', 'UPPER case'], 'no image reference'],
  [['--image', `${NAME}@${DIGEST}`, '--namespace', 'a: b'], "can't name a namespace"],
])('%j is refused', async (args, why) => {
  expect(await release(...args)).toMatchObject({ code: 2, stderr: expect.stringContaining(why) });
});

test('no rule has a wildcard, none lists Secrets, and users gain nothing on the journal', async () => {
  const { notags } = await usual();
  const roles = [...ofKind(notags, 'Role'), ...ofKind(notags, 'ClusterRole')];
  expect(JSON.stringify(roles)).not.toContain('*');
  const onSecrets = roles.flatMap(({ rules }) => rules).filter(({ resources }) => resources.includes('secrets'));
  expect(onSecrets.filter(({ resourceNames }) => !resourceNames).map(({ verbs }) => verbs)).toEqual([['get']]);
  const aggregated = roles.filter(({ metadata }) =>
    Object.keys(metadata.labels).some((key) => key.includes('aggregate')),
  );
  expect(aggregated).toHaveLength(2);
  expect(JSON.stringify(aggregated)).not.toMatch(/journalsegments|\/status/);
});

test('the controller edits no pod or journal, makes no schedule, and answers no CustomRun', async () => {
  const { rules } = ofKind((await usual()).notags, 'ClusterRole').find(
    ({ metadata }) => metadata.name === 'windlass-runs',
  );
  const may = (resource: string) =>
    rules.flatMap(({ resources, verbs }) => (resources.includes(resource) ? verbs : []));
  expect(may('pods')).not.toContain('patch');
  expect(may('journalsegments')).toEqual(['get', 'list', 'create']);
  expect(may('cronworkflows')).toEqual(['get', 'list', 'watch', 'patch']);
  expect(may('customruns/status')).toEqual([]);
});

test('for some namespaces, rights and webhooks reach no others', async () => {
  const { notags } = await usual('--system-namespace', 'ci', '-n', 'a', '-n', 'b');
  const bindings = [...ofKind(notags, 'RoleBinding'), ...ofKind(notags, 'ClusterRoleBinding')];
  const forRuns = bindings.filter(({ roleRef }) => roleRef.name === 'windlass-ci-runs');
  expect(forRuns.map(({ metadata }) => metadata.namespace)).toEqual(['a', 'b']);
  for (const { namespaceSelector, rules } of notags.flatMap(({ webhooks }) => webhooks ?? [])) {
    expect(namespaceSelector.matchExpressions[0].values).toEqual(['a', 'b']);
    expect(rules.flatMap(({ resources }) => resources).join()).not.toContain('cluster');
  }
  expect(ofKind(notags, 'Deployment')[0].spec.template.spec.containers[0].args.join(' ')).toContain(
    '--namespace a --namespace b',
  );
});

test("the controller's options that are given, and no others, become its arguments", async () => {
  const argumentsOf = ({ notags }) => ofKind(notags, 'Deployment')[0].spec.template.spec.containers[0].args;
  const given = ['--instance-id=trial', '--jobs=9', '--deny-network=10.0.0.0/8', '--deny-network=fd00::/8'];
  expect(argumentsOf(await usual(...given))).toEqual([...argumentsOf(await usual()), ...given]);
});

test.for([
  ['--deny-network=10.0.0/99', '10.0.0/99'],
  ['--git-image=alpine/git:2', 'give --git-image as alpine/git@sha256:'],
])('%s is refused before it can reach a cluster', async ([option, message]) => {
  expect(await usual(option)).toMatchObject({ code: 2, stderr: expect.stringContaining(message), notags: undefined });
});

test("--no-crds defines only windlass's own kind, and asks no right to the others", async () => {
  const { notags } = await usual('--no-crds');
  expect(ofKind(notags, 'CustomResourceDefinition').map(({ metadata }) => metadata.name)).toEqual([
    'journalsegments.windlass.dev',
  ]);
  expect(JSON.stringify(ofKind(notags, 'ClusterRole'))).not.toContain('customresourcedefinitions');
});

test('--serve adds the port, its Service, and the names and certificate that it goes by', async () => {
  const { notags } = await usual('--serve', '--hostname', 'runs.example.test', '--tls-secret', 'own');
  const { containers, volumes } = ofKind(notags, 'Deployment')[0].spec.template.spec;
  const names = ['windlass-server.windlass.svc', 'runs.example.test'].map((name) => `--hostname=${name}`);
  expect(containers[0].args).toEqual(
    expect.arrayContaining(['--serve=0.0.0.0:2746', '--tls-key=/etc/windlass/tls/tls.key', ...names]),
  );
  expect(containers[0].ports).toContainEqual({ name: 'api', containerPort: 2746 });
  expect(volumes).toContainEqual({ name: 'tls', secret: { secretName: 'own' } });
  expect(ofKind(notags, 'Service').at(-1).spec.ports).toEqual([{ name: 'api', port: 2746, targetPort: 'api' }]);
  expect(JSON.stringify((await usual()).notags)).not.toContain('2746');
  expect(await usual('--tls-secret', 'own')).toMatchObject({ code: 2, stderr: expect.stringContaining('--serve') });
});
