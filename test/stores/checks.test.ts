import { expect, test } from 'vitest';
import { lint, run } from '../support/in-process.ts';
import { needsSandbox } from '../support/windlass.ts';
import { keyOf, pipeline, repositories } from './manifests.ts';

// Nothing here gets as far as a connection.
const bucket = { endpoint: '127.0.0.1:1', bucket: 'b' };
const keys = { accessKeySecret: keyOf('a'), secretKeySecret: keyOf('s') };
const together = (...resources: object[]) => resources.map((each) => JSON.stringify(each, null, 1)).join('\n---\n');
const messages = (diagnostics) => diagnostics.map(({ message }) => message);

test.each([
  [{ s3: { ...bucket, useSDKCreds: true } }, '"useSDKCreds" can\'t run here'],
  [{ s3: { ...bucket, roleARN: 'arn' } }, '"roleARN" can\'t run here'],
  [{ oss: { ...bucket, ...keys, useSDKCreds: true } }, '"useSDKCreds" can\'t run here'],
  [{ azure: { endpoint: bucket.endpoint, container: 'c', useSDKCreds: true } }, 'give accountKeySecret in its place'],
  [{ hdfs: { addresses: ['h'], path: '/p', hdfsUser: 'u' } }, '"hdfs" can\'t run here'],
  [{ plugin: { name: 'p' } }, '"plugin" can\'t run here'],
])('%j is valid, but refused before a run, on an artifact or as a repository', async (store, message) => {
  for (const files of [
    together(pipeline([{ name: 'a', ...store }])),
    together(pipeline([{ name: 'a' }]), repositories(store)),
  ]) {
    expect((await lint(files)).errors).toEqual([]);
    const { phase, errors } = await run(files);
    expect([phase, ...messages(errors)]).toEqual(['invalid', expect.stringContaining(message)]);
  }
});

test.each([
  [
    { s3: { bucket: 'b', key: 'k' } },
    'notices',
    '"bucket" has no effect without "endpoint", where only the key counts',
  ],
  [{ s3: { ...bucket, ...keys, roleARN: 'arn' } }, 'notices', '"roleARN" has no effect beside an access key'],
  [{ s3: { ...bucket, encryptionOptions: { kmsKeyId: 'k' } } }, 'warnings', 'nothing is encrypted without'],
  [
    { s3: { ...bucket, encryptionOptions: { kmsKeyId: 'k', serverSideCustomerKeySecret: keyOf('k') } } },
    'errors',
    "can't be used with",
  ],
  [{ s3: { ...bucket, addressingStyle: 'virtual' } }, 'errors', '"addressingStyle" can\'t be "virtual"'],
  [{ oss: { ...bucket, lifecycleRule: { markDeletionAfterDays: 1 } } }, 'warnings', '"lifecycleRule" is ignored'],
  [{ http: { url: 'u', auth: { clientCert: { clientCertSecret: keyOf('c') } } } }, 'errors', 'needs "clientKeySecret"'],
])('lint names %j', async (store, severity, message) => {
  expect(messages((await lint(pipeline([{ name: 'a', ...store }])))[severity])).toEqual([
    expect.stringContaining(message),
  ]);
});

test("a repository's faults have their lines", async () => {
  const { errors } = await lint(`apiVersion: v1
kind: ConfigMap
metadata:
  name: artifact-repositories
data:
  main: |
    s3:
      endpiont: minio:9000
      bucket: b
      keyFormat: "{{workflow.nmae}}/{{pod.name}}"
---
${together(pipeline([{ name: 'a' }], { artifactRepositoryRef: { key: 'main' } }))}`);
  expect(errors.map(({ place, marked }) => [place, marked])).toEqual([
    ['test.yaml:8:7', 'endpiont'],
    ['test.yaml:10:19', '{{workflow.nmae}}'],
  ]);
});

test("a repository that isn't there is named", async () => {
  const workflow = pipeline([{ name: 'a' }], { artifactRepositoryRef: { key: 'mian' } });
  expect((await lint(together(workflow, repositories({})))).errors).toMatchObject([
    { message: 'ConfigMap "artifact-repositories" has no repository "mian"', hint: 'did you mean "main"?' },
  ]);
  expect(messages((await lint(workflow)).warnings)).toEqual([
    'ConfigMap "artifact-repositories" wasn\'t supplied, so artifacts are kept on this machine',
  ]);
});

test('a missing Secret is named before the run, and fails the step', async (context) => {
  needsSandbox(context);
  const { warnings, phase } = await run(
    together(pipeline([{ name: 'a' }]), repositories({ s3: { ...bucket, ...keys } })),
  );
  expect(messages(warnings)).toContain('Secret "login" wasn\'t supplied, so a step that needs it will fail');
  expect(phase).not.toBe('succeeded');
});

test('a repository with no endpoint is the local one, with its own keys', async (context) => {
  needsSandbox(context);
  const repository = repositories({ s3: { keyFormat: 'kept/{{workflow.name}}' } });
  const { logs, resource } = await run(together(pipeline([{ name: 'a' }]), repository));
  expect(logs).toEqual(['hello']);
  expect(JSON.stringify(resource.status.nodes)).toContain('"s3":{"key":"kept/pass/a.tgz"}');
});
