import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { pushAgentImage, STAND_IN } from '../support/agent-image.ts';
import { kubeconfig, useCluster } from '../support/cluster.ts';
import { PATIENTLY } from '../support/pods.ts';
import { project } from '../support/windlass.ts';

const cluster = useCluster(process.env.WINDLASS_TEST_PREFIX ?? 'runtime', {
  'pod-security.kubernetes.io/enforce': 'restricted',
});

const RESTRICTED = `{runAsNonRoot: true, runAsUser: 1000770000, allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}, seccompProfile: {type: RuntimeDefault}}`;
const onCluster = (...more: string[]) => {
  const where = ['--kubeconfig', kubeconfig, '--namespace', cluster.namespace, '--image', `*=${STAND_IN}`];
  return ['run', 'run.yaml', '--runtime', 'kubernetes', ...where, '-o', 'json', ...more];
};
const made = async (kinds = 'pods,secrets,configmaps,serviceaccounts,pvc') =>
  JSON.parse((await cluster.kubectl(['get', kinds, '-l', 'windlass.dev/run', '-o', 'json'])).stdout).items;
const kindsMade = async () => (await made()).map(({ kind }) => kind);

test("a run uses the files' objects and the cluster's, survives its engine, and leaves nothing behind", async () => {
  await cluster.kubectl(['create', 'secret', 'generic', 'both', '--from-literal', 'key=the-clusters-own']);
  await cluster.kubectl(['create', 'secret', 'generic', 'there', '--from-literal', 'key=only-in-cluster']);
  await cluster.kubectl(['create', 'configmap', 'settings', '--from-literal', 'greeting=ahoy']);
  const here = project({
    'run.yaml': `
apiVersion: v1
kind: Secret
metadata: {name: both}
stringData: {key: from-the-file}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: builder}
---
apiVersion: argoproj.io/v1alpha1
kind: Workflow
metadata: {name: both}
spec:
  entrypoint: main
  serviceAccountName: builder
  volumes: [{name: secret, secret: {secretName: both}}]
  templates:
    - name: main
      inputs: {parameters: [{name: greeting, valueFrom: {configMapKeyRef: {name: settings, key: greeting}}}]}
      script:
        image: alpine
        command: [sh]
        securityContext: ${RESTRICTED}
        env: [{name: THERE, valueFrom: {secretKeyRef: {name: there, key: key}}}]
        volumeMounts: [{name: secret, mountPath: /secret}]
        source: |
          echo {{inputs.parameters.greeting}} {{workflow.namespace}} $THERE $(rev </secret/key) $(echo $THERE | rev)
          until [ -e /tmp/go ]; do sleep 0.1; done
          echo last
`,
  });
  const first = here.start(onCluster());
  await first.printed(`ahoy ${cluster.namespace} *** elif-eht-morf retsulc-ni-ylno`);
  const [pod] = await made('pods');
  expect(pod.metadata.labels).toMatchObject({ 'workflows.argoproj.io/workflow': 'both' });
  expect(JSON.stringify(pod)).not.toMatch(/from-the-file|only-in-cluster/);
  await first.kill();
  await cluster.kubectl(['exec', pod.metadata.name, '--', 'touch', '/tmp/go']);

  expect(await here.windlass('resume', 'both')).toMatchObject({ code: 0, logs: ['last'] });
  await expect.poll(kindsMade, PATIENTLY).toEqual([]);
  expect(atob((await cluster.kubectl(['get', 'secret', 'both', '-o', 'jsonpath={.data.key}'])).stdout)).toBe(
    'the-clusters-own',
  );
  const files = readdirSync(here.home, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  expect(
    files.filter(({ parentPath, name }) =>
      /only-in-cluster|b25seS1pbi1jbHVzdGVy/.test(readFileSync(join(parentPath, name), 'latin1')),
    ),
  ).toEqual([]);
});

test("with our own image no reference has a tag; terminate ends a dead run's pods, and delete its claims", async () => {
  const image = await pushAgentImage();
  const here = project({
    'run.yaml': `
apiVersion: tekton.dev/v1
kind: TaskRun
metadata: {name: own}
spec:
  workspaces: [{name: data, volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Mi}}}}}]
  taskSpec:
    workspaces: [{name: data}]
    steps: [{name: wait, image: alpine, securityContext: ${RESTRICTED}, script: 'echo $(workspaces.data.claim); sleep 600'}]
`,
  });
  const run = here.start(onCluster('--agent-image', image));
  await run.printed('] pvc-');
  const { logs } = await run.kill();
  const [pod, claim, ...others] = await made();
  expect([pod.metadata.name, claim.metadata.name, others]).toEqual(['own-pod', logs[0], []]);
  expect(pod.spec.containers.map(({ name, image }) => [name, image])).toEqual([
    ['windlass-shim', image],
    ['step-wait', STAND_IN],
    ['windlass-agent', image],
  ]);

  expect(await here.windlass('terminate', 'own')).toMatchObject({ code: 0 });
  await expect.poll(kindsMade, PATIENTLY).toEqual(['PersistentVolumeClaim']);
  expect(await here.windlass('delete', 'own')).toMatchObject({ code: 0 });
  await expect.poll(kindsMade, PATIENTLY).toEqual([]);
});

test('doctor asks the cluster that it is told to', async () => {
  const { code, stdout } = await project().windlass(
    'doctor',
    '--kubeconfig',
    kubeconfig,
    '--namespace',
    cluster.namespace,
  );
  expect([code, stdout]).toEqual([0, expect.stringContaining(`you may run pods in namespace "${cluster.namespace}"`)]);
});
