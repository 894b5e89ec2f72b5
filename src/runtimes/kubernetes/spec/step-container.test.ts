import { expect, test } from 'vitest';
import { shell } from '../../../../test/support/pods.ts';
import { stepContainer } from './step-container.ts';

const parts = {
  volumes: { mountOf: ({ volume, path }) => ({ name: volume, mountPath: path }) },
  objects: { nameOf: async (_kind, name) => `copy-of-${name}` },
};

test("a container with a hook gives the kubelet its variables, and names the run's copies of Secrets", async () => {
  const container = shell('main', 'true', {
    cluster: { lifecycle: {} },
    envFrom: [{ from: { kind: 'ConfigMap', name: 'all', optional: true }, prefix: 'P_' }],
    env: [
      { name: 'TOKEN', from: { kind: 'Secret', name: 'login' }, key: 'token' },
      { name: 'IP', field: 'podIP' },
      { name: 'TEXT', value: ['$(IP) ', { kind: 'verbatim', text: '$(IP)' }] },
    ],
  });
  const { env, envFrom } = await stepContainer(container, 0, { reference: 'image' }, parts as never);
  expect(envFrom).toEqual([{ prefix: 'P_', configMapRef: { name: 'copy-of-all', optional: true } }]);
  expect(env).toEqual([
    { name: 'TOKEN', valueFrom: { secretKeyRef: { name: 'copy-of-login', key: 'token' } } },
    { name: 'IP', valueFrom: { fieldRef: { fieldPath: 'status.podIP' } } },
    { name: 'TEXT', value: '$(IP) $$(IP)' },
  ]);
});
