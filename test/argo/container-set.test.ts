import { expect, test } from 'vitest';
import { run } from '../support/in-process.ts';
import { needsSandbox } from '../support/windlass.ts';
import { workflow } from './workflows.ts';

test("a container set's outputs are read after all its containers, however soon main ends", async (context) => {
  needsSandbox(context);
  const container = (name, script, dependencies) => ({ name, image: 'i', command: ['sh', '-c', script], dependencies });
  const template = {
    name: 'set',
    volumes: [{ name: 'desk', emptyDir: {} }],
    containerSet: {
      volumeMounts: [{ name: 'desk', mountPath: '/desk' }],
      containers: [
        container('main', 'true'),
        container('a', 'sleep 0.3'),
        container('b', 'echo late > /desk/out', ['a']),
      ],
    },
    outputs: { parameters: [{ name: 'out', valueFrom: { path: '/desk/out' } }] },
  };
  const { resource } = await run(workflow([template]));
  expect(resource.status.nodes.wf.outputs.parameters).toMatchObject([{ name: 'out', value: 'late' }]);
});
