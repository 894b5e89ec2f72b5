// Before I push: the repository's own pipeline, on my uncommitted code, with no cluster and no edits.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { webServer } from '../resolvers/support.ts';
import { checkOut } from '../support/checkout.ts';
import { project } from '../support/windlass.ts';

const CLONE = `apiVersion: tekton.dev/v1
kind: Task
metadata: { name: git-clone }
spec:
  params: [{ name: url }, { name: revision }]
  workspaces: [{ name: output }, { name: basic-auth, optional: true }]
  results: [{ name: commit }]
  steps: [{ name: clone, image: git, script: "echo the real clone ran; exit 1" }]
`;

const TEST = `apiVersion: tekton.dev/v1
kind: Task
metadata: { name: unit-test }
spec:
  workspaces: [{ name: source }]
  steps: [{ name: test, image: busybox, script: "cat $(workspaces.source.path)/app.txt" }]
`;

const pullRequest = (catalog: string) => `apiVersion: tekton.dev/v1
kind: PipelineRun
metadata:
  name: pull-request
  annotations:
    pipelinesascode.tekton.dev/on-event: "[pull_request]"
    pipelinesascode.tekton.dev/on-target-branch: "[main]"
    pipelinesascode.tekton.dev/task: "[git-clone:0.9]"
spec:
  params:
    - { name: url, value: "{{ repo_url }}" }
    - name: revision
      value: "{{ revision }}"
  workspaces:
    - { name: source, volumeClaimTemplate: { spec: { accessModes: [ReadWriteOnce] } } }
    - { name: basic-auth, secret: { secretName: "{{ git_auth_secret }}" } }
  pipelineSpec:
    params: [{ name: url }, { name: revision }]
    workspaces: [{ name: source }, { name: basic-auth }]
    tasks:
      - name: clone
        taskRef: { name: git-clone }
        params: [{ name: url, value: $(params.url) }, { name: revision, value: $(params.revision) }]
        workspaces: [{ name: output, workspace: source }, { name: basic-auth }]
      - name: test
        runAfter: [clone]
        taskRef: { resolver: http, params: [{ name: url, value: "${catalog}/unit-test.yaml" }] }
        workspaces: [{ name: source }]
      - name: build
        runAfter: [test]
        params: [{ name: commit, value: $(tasks.clone.results.commit) }]
        taskSpec:
          params: [{ name: commit }]
          steps: [{ name: build, image: busybox, script: "echo built {{ repo_name }}:$(params.commit)" }]
    finally:
      - name: notify
        taskSpec:
          steps:
            - name: post
              image: busybox
              env: [{ name: TOKEN, valueFrom: { secretKeyRef: { name: chat, key: token } } }]
              script: echo "posting {{ source_branch }} with $TOKEN"
`;

const PUSH = `apiVersion: tekton.dev/v1
kind: PipelineRun
metadata:
  name: publish
  annotations:
    pipelinesascode.tekton.dev/on-event: "[push]"
    pipelinesascode.tekton.dev/on-target-branch: "[main]"
spec:
  pipelineSpec:
    tasks: [{ name: publish, taskSpec: { steps: [{ image: busybox, script: echo publishing }] } }]
`;

test('one command runs .tekton on the dirty tree, masks the secrets, and works offline the second time', async () => {
  const hub = '/api/v1/packages/tekton-task/tekton-catalog-tasks/git-clone';
  const catalog = await webServer({
    [hub]: { available_versions: [{ version: '0.9.0' }] },
    [`${hub}/0.9.0`]: { data: { manifestRaw: CLONE } },
    '/unit-test.yaml': TEST,
  });
  const written = pullRequest(catalog.url);
  const user = project({ '.tekton/pull-request.yaml': written, '.tekton/push.yaml': PUSH, 'app.txt': 'committed\n' });
  const commit = checkOut(user.folder, 'git@127.0.0.1:acme/shop.git')('rev-parse', 'HEAD');
  user.write('app.txt', 'not committed yet\n');
  user.write('chat.env', 'token=hunter2-hunter2\n');

  const command = ['.tekton/', '--mock', `clone:commit=${commit}`, '-w', 'source=.', '--secret', 'chat=chat.env'];
  const beforePush = async (...more: string[]) => {
    const { code, logs, stdout, stderr } = await user.run(...command, '--artifact-hub', catalog.url, ...more);
    expect(code, stderr).toBe(0);
    expect(logs).toEqual([
      expect.stringContaining('mocked'),
      'not committed yet',
      `built shop:${commit}`,
      'posting feature with ***',
    ]);
    expect(stdout + stderr).not.toContain('hunter2');
    return stderr;
  };
  expect(await beforePush()).toContain('a pull_request into main starts pull-request');

  const asked = catalog.asked.length;
  expect(await beforePush('--offline')).not.toContain('warning');
  expect(catalog.asked).toHaveLength(asked);
  catalog.down = true;
  expect(await beforePush()).toContain('using the copy of');
  expect(readFileSync(join(user.folder, '.tekton/pull-request.yaml'), 'utf8')).toBe(written);
});
