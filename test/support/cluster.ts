// Tests on a real cluster. Only WINDLASS_TEST_KUBECONFIG names one: a default kubeconfig is never used.
import { execFile } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { afterAll, beforeAll, beforeEach } from 'vitest';
import { connect, readKubeconfig, type KubeClient } from '../../src/kubernetes/index.ts';

export const kubeconfig = process.env.WINDLASS_TEST_KUBECONFIG ?? '';

const NAMESPACES = { apiVersion: 'v1', plural: 'namespaces' };

/** Call once in a file. Its tests are skipped without a cluster, and otherwise share a namespace that is deleted after them. */
export function useCluster(prefix: string, labels: Record<string, string> = {}) {
  const namespace = `${prefix}-${randomBytes(3).toString('hex')}`;
  let client: KubeClient | undefined;

  beforeEach(({ skip }) => skip(kubeconfig === '', 'WINDLASS_TEST_KUBECONFIG names no cluster to test on'));
  beforeAll(async () => {
    if (kubeconfig === '') return;
    client = connect(await readKubeconfig({ path: kubeconfig }));
    await client.resources(NAMESPACES).create({ metadata: { name: namespace, labels } });
    // Pods are refused until the namespace has this account, which Kubernetes makes in its own time.
    const accounts = client.resources({ apiVersion: 'v1', plural: 'serviceaccounts' }, namespace);
    await accounts.apply('default', { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name: 'default' } });
  });
  afterAll(async () => {
    await client?.resources(NAMESPACES).delete(namespace);
    client?.close();
  });

  return {
    namespace,
    get client() {
      return client!;
    },
    /** kubectl in the namespace, with `input` on its standard input. */
    kubectl: (args: readonly string[], input = '') =>
      new Promise<{ code: number; stdout: string; stderr: string }>((resolve) => {
        const all = ['--kubeconfig', kubeconfig, '--namespace', namespace, ...args];
        execFile('kubectl', all, { maxBuffer: 2 ** 26 }, (error, stdout, stderr) =>
          resolve({ code: error ? Number(error.code) || 1 : 0, stdout, stderr: stderr || (error?.message ?? '') }),
        )
          .stdin?.on('error', () => undefined)
          .end(input);
      }),
  };
}
