// Output passes through buffers that are used again and again, so these compare every line of a lot of it.
import { setTimeout as delay } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { pipelineRun, script, workflow } from '../support/manifests.ts';
import { project, runtime } from '../support/windlass.ts';

const COUNT = 100_000;
const counting = (name) => `seq ${COUNT} | sed 's/^/${name} /'`;
const countOf = (name) => Array.from({ length: COUNT }, (_, index) => `${name} ${index + 1}`).join('\n');

test('steps that print at once to a reader that keeps stalling lose and mix nothing', async () => {
  const names = ['a', 'bb', 'ccc'];
  const tasks = Object.fromEntries(names.map((name) => [name, { steps: { say: counting(name) } }]));
  const here = project({ 'a.json': pipelineRun(tasks) });
  const run = here.start(['run', 'a.json', '--runtime', runtime, '--host-tools', '--jobs', '3']);
  run.child.stdout.on('data', () => void delay(2, run.child.stdout.pause()).then((stream) => stream.resume()));
  for (const { code, lines } of [await run.ended, await here.windlass('logs', 'demo')]) {
    expect([code, lines.length]).toEqual([0, names.length * COUNT]);
    for (const name of names) {
      const label = `[${name}/say] `;
      const own = lines.filter((line) => line.startsWith(label)).map((line) => line.slice(label.length));
      expect(own.join('\n') === countOf(name), name).toBe(true);
    }
  }
});

test('a result of many chunks is what the step printed', async () => {
  const steps = [[{ name: 'count', template: 'count' }]];
  const outputs = { parameters: [{ name: 'all', valueFrom: { parameter: '{{steps.count.outputs.result}}' } }] };
  const here = project({ 'a.json': workflow([{ name: 'main', steps, outputs }, script('count', counting('n'))]) });
  const { resource } = await here.run('a.json');
  expect(resource.status.nodes.flow.outputs.parameters[0].value === countOf('n')).toBe(true);
});
