// What the command says about a cluster before it has reached one.
import { expect, test } from 'vitest';
import { project } from '../support/windlass.ts';

const FILES = {
  'run.yaml': {
    apiVersion: 'tekton.dev/v1',
    kind: 'TaskRun',
    metadata: { name: 'hi' },
    spec: { taskSpec: { steps: [{ name: 'hi', image: 'alpine', script: 'echo hi' }] } },
  },
  unreadable: '{',
  closed: {
    'current-context': 'c',
    contexts: [{ name: 'c', context: { cluster: 'c' } }],
    clusters: [{ name: 'c', cluster: { server: 'http://127.0.0.1:1' } }],
  },
};

test.for([
  ['--namespace x', 2, /--namespace is for --runtime kubernetes/],
  ['--runtime kubernetes,sandbox', 2, /name the kubernetes runtime alone/],
  ['--runtime kubernetes --host-tools', 2, /a cluster can't run a host or oci: image/],
  ['--runtime kubernetes --kubeconfig absent', 2, /there is no file absent/],
  ['--runtime kubernetes --namespace a/b', 2, /not a namespace's name/],
  ['--runtime kubernetes --kubeconfig closed --context other', 3, /has no context "other"; it has: c/],
  ['--runtime kubernetes --kubeconfig closed', 3, /cannot reach the cluster at http:\/\/127.0.0.1:1/],
] as const)('run %s', async ([flags, code, message]) => {
  const here = project(FILES);
  const ended = here.start(['run', 'run.yaml', ...flags.split(' ')], {
    environment: { KUBECONFIG: 'unreadable' },
  }).ended;
  expect(await ended).toMatchObject({ code, stderr: expect.stringMatching(message) });
});

test("a project's file can't send a run to a cluster", async () => {
  const here = project({ ...FILES, 'windlass.yaml': 'runtime: kubernetes' });
  const ended = here.start(['run', 'run.yaml'], { environment: { KUBECONFIG: 'unreadable' } }).ended;
  expect(await ended).toMatchObject({ code: 2, stderr: expect.stringContaining('Only --runtime itself') });
});

test('doctor reads a kubeconfig only when asked', async () => {
  const here = project(FILES);
  const environment = { KUBECONFIG: 'unreadable', DOCKER_HOST: `unix://${here.folder}/none` };
  const doctor = (...flags: string[]) => here.start(['doctor', ...flags], { environment }).ended;
  expect(await doctor()).toMatchObject({ code: 0, stdout: expect.not.stringMatching(/✗ kubernetes/) });
  expect(await doctor('--kubernetes')).toMatchObject({
    code: 3,
    stdout: expect.stringMatching(/✗ kubernetes .*unreadable/),
  });
});
