import { medians, timeOnce, windlass } from './harness.js';
import { workload } from './workloads.js';

export default function* explain() {
  for (const name of ['tekton chain 1', 'argo chain 1', 'tekton chain 1000', 'argo chain 1000']) {
    timeOnce(windlass('run', workload(name), '--runtime', 'mock'));
    const [floor, value] = medians(7, windlass('lint', workload(name)), windlass('explain', '@latest'));
    yield { work: `\`explain\` of \`${name}\``, value, unit: 'ms', floor: { name: 'its `lint`', value: floor } };
  }
}
