// The manual's commands that need Kubernetes, as one visit: run a pod, install, use the controller, and go back.
// It installs for the whole cluster, so no other test may run beside it.
import { cpSync, existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { STAND_IN } from '../support/agent-image.ts';
import { kubeconfig } from '../support/cluster.ts';
import { uninstall } from '../support/installation.ts';
import { repository } from '../support/windlass.ts';
import { pages, read } from './pages.ts';
import { newReader } from './reader.ts';
import { stepsOf } from './steps.ts';

/** It stands in for every other, both for the nodes and for Podman. */
const [REGISTRY] = STAND_IN.split('/');
const PUBLIC_IMAGES = ['alpine:3.22', 'node:22-slim', 'node:22-alpine', 'busybox:1.37.0-musl'];

const idleDeployment = (namespace: string, name: string) =>
  `kubectl -n ${namespace} create deployment ${name} --image ${STAND_IN} --replicas 0`;
const emptyWebhook = (kind: string, name: string) =>
  `kubectl create -f - <<<'${JSON.stringify({ apiVersion: 'admissionregistration.k8s.io/v1', kind, metadata: { name } })}'`;

/** The pages in the order that they are followed, each with the commands that set up what it takes for granted. */
const VISIT = {
  'docs/kubernetes-pods.md': [
    ...PUBLIC_IMAGES.map(
      (image) =>
        `skopeo copy --src-tls-verify=false --dest-tls-verify=false docker://${STAND_IN} docker://${REGISTRY}/library/${image}`,
    ),
    'kubectl create namespace ci',
    'kubectl config set-context --current --namespace ci',
    'until kubectl get serviceaccount default; do sleep 0.2; done',
  ],
  'docs/portability.md': [
    'kubectl create namespace tekton-pipelines',
    'kubectl -n tekton-pipelines create configmap feature-flags --from-literal enable-param-enum=true',
  ],
  'docs/kubernetes.md': [`IMAGE=${REGISTRY}/windlass:manual`],
  'docs/explain.md': [],
  'docs/controller.md': [
    'kubectl create serviceaccount deployer',
    'kubectl create rolebinding deployer --clusterrole edit --serviceaccount ci:deployer',
    'kubectl apply -f examples/ci/tasks.yaml -f examples/argo/rollout.yaml',
    'OLD=$(kubectl -n windlass get pods -o name)',
    'windlass release --image "$IMAGE" --serve',
    'kubectl apply -f release.yaml',
    'kubectl -n windlass rollout status deployment/windlass-controller',
    // A forward to the Service could otherwise lead to the pod that is leaving.
    'until [ -z "$(kubectl -n windlass get $OLD --ignore-not-found)" ]; do sleep 0.5; done',
  ],
  'docs/migrating.md': [
    'kubectl create namespace argo',
    'kubectl -n tekton-pipelines create configmap config-defaults',
    'kubectl -n argo create configmap workflow-controller-configmap',
    idleDeployment('tekton-pipelines', 'tekton-pipelines-controller'),
    idleDeployment('tekton-pipelines', 'tekton-pipelines-webhook'),
    idleDeployment('argo', 'workflow-controller'),
    emptyWebhook('ValidatingWebhookConfiguration', 'validation.webhook.pipeline.tekton.dev'),
    emptyWebhook('ValidatingWebhookConfiguration', 'config.webhook.pipeline.tekton.dev'),
    emptyWebhook('MutatingWebhookConfiguration', 'webhook.pipeline.tekton.dev'),
  ],
};

test('the visit takes in every page that has a command for a cluster', () => {
  const withCommands = pages.filter((page) => stepsOf(page, 'cluster').length > 0).map(({ path }) => path);
  expect(Object.keys(VISIT).toSorted()).toEqual(withCommands.toSorted());
});

test("the manual's commands work on a cluster", { timeout: 900_000 }, async ({ skip }) => {
  skip(kubeconfig === '', 'WINDLASS_TEST_KUBECONFIG names no cluster to test on');
  const podmanSettings = Object.entries(process.env).filter(([name]) => name.startsWith('CONTAINERS_'));
  const { folder, prepare, follow } = newReader({
    ...Object.fromEntries(podmanSettings),
    HTTPS_PROXY: undefined,
    BUILDAH_ISOLATION: 'chroot',
    BUILDAH_LAYERS: 'false',
  });
  const forTheImage = [...read('.dockerignore').matchAll(/^!(.*)/gm)].map(([, path]) => path);
  for (const path of ['Containerfile', '.dockerignore', ...forTheImage]) {
    if (existsSync(join(repository, path))) cpSync(join(repository, path), join(folder, path), { recursive: true });
  }
  writeFileSync(join(folder, 'logins.json'), '{}');
  await prepare('export REGISTRY_AUTH_FILE=$PWD/logins.json');
  await prepare(`kubectl --kubeconfig '${kubeconfig}' config view --raw --flatten > "$KUBECONFIG"`);
  onTestFinished(() => uninstall('windlass', ['ci', 'tekton-pipelines', 'argo']));

  for (const [path, preparations] of Object.entries(VISIT)) {
    for (const command of preparations) await prepare(command);
    const page = pages.find((each) => each.path === path);
    await follow(stepsOf(page, 'cluster'));
  }
});
