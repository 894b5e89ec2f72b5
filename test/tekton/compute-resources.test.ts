import { expect, test } from 'vitest';
import { runYaml } from '../support/windlass.ts';
import { taskRun } from './build.ts';

const limits = (memory: number, more = {}) => ({ limits: { memory: String(memory), ...more } });
const env = ['memory', 'cpu'].map((name) => ({
  name,
  valueFrom: { resourceFieldRef: { resource: `limits.${name}` } },
}));
const steps = [
  { name: 'a', image: 'any', script: 'echo $memory $cpu', env, computeResources: limits(100, { cpu: '77' }) },
];

test.each([
  [{}, '100 77'],
  [{ stepSpecs: [{ name: 'a', computeResources: limits(200) }] }, '200 77'],
  [{ computeResources: limits(300, { cpu: '88' }) }, '300 88'],
])("a run's %j gives the step the limits %s", async (settings, seen) => {
  const { logs } = await runYaml(taskRun({ steps }, settings));
  expect(logs).toEqual([seen]);
});
