// Deciding a retry of a wide run, against the same run with nothing in its steps.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { medians, scratch, timeOnce, windlass } from './harness.js';

function fan(count) {
  const each = {
    name: 'each',
    template: 'echo',
    withSequence: { count: String(count) },
    arguments: { parameters: [{ name: 'item', value: '{{item}}' }] },
  };
  const echo = {
    name: 'echo',
    inputs: { parameters: [{ name: 'item' }] },
    container: { image: 'busybox', args: ['echo', '{{inputs.parameters.item}}'] },
  };
  const spec = {
    entrypoint: 'main',
    arguments: { parameters: [{ name: 'unread', value: 'old' }] },
    templates: [{ name: 'main', steps: [[each]] }, echo],
  };
  const metadata = { name: `fan-${count}` };
  const path = join(scratch, `retry-${count}.json`);
  writeFileSync(path, JSON.stringify({ apiVersion: 'argoproj.io/v1alpha1', kind: 'Workflow', metadata, spec }));
  return path;
}

export default function* retry() {
  for (const count of [2000, 20_000]) {
    const run = windlass('run', fan(count), '--runtime', 'mock');
    timeOnce(run);
    const decide = windlass('retry', `fan-${count}`, '--dry-run', '--from', 'each(7:7)', '-p', 'unread=new');
    const [floor, value] = medians(3, run, decide);
    const work = `\`retry --dry-run\` of ${count.toLocaleString('en')} items, after an edit`;
    yield { work, value, unit: 'ms', floor: { name: 'the run on the mock runtime', value: floor } };
  }
}
