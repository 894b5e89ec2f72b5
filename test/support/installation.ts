// Installs release.notags.yaml on the test cluster, for some namespaces only.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { parseImageReference } from '../../src/pod/index.ts';
import { customResourceDefinitions } from '../../src/release/definitions.ts';
import { releaseFiles } from '../../src/release/manifest.ts';
import { installationName } from '../../src/release/names.ts';
import { kubeconfig } from './cluster.ts';

async function kubectl(args: readonly string[], input = '') {
  const running = promisify(execFile)('kubectl', ['--kubeconfig', kubeconfig, ...args]);
  running.child.stdin?.end(input);
  return (await running).stdout;
}

/** Resolves when the controller is ready. The cluster has one set of definitions, so only one test file at a time may install. */
export async function install(image: string, systemNamespace: string, namespaces: readonly string[]): Promise<void> {
  const files = releaseFiles({ image: parseImageReference(image), systemNamespace, namespaces, crds: true });
  await kubectl(['apply', '-f', '-'], files.get('release.notags.yaml'));
  await kubectl(['-n', systemNamespace, 'rollout', 'status', 'deployment/windlass-controller', '--timeout=180s']);
}

/** Leaves the definitions, without their webhook. */
export async function uninstall(systemNamespace: string, otherNamespaces: readonly string[] = []): Promise<void> {
  const name = installationName(systemNamespace);
  await kubectl(
    ['apply', '-f', '-'],
    JSON.stringify({ apiVersion: 'v1', kind: 'List', items: customResourceDefinitions() }),
  );
  const objects = [
    `validatingwebhookconfiguration/${name}`,
    `mutatingwebhookconfiguration/${name}`,
    ...['cluster', 'runs', 'view', 'edit'].map((role) => `clusterrole/${name}-${role}`),
    `clusterrolebinding/${name}-cluster`,
    ...[systemNamespace, ...otherNamespaces].map((namespace) => `namespace/${namespace}`),
  ];
  await kubectl(['delete', '--ignore-not-found', '--wait=false', ...objects]);
}
