import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { BARE_NODE, medians, repository, row, windlass } from './harness.js';
import { workload } from './workloads.js';

const CATALOG = join(repository, '../shared/suites/tekton/catalog');

export default function* lint() {
  const besideNode = (work, path, reach) => {
    const [node, value] = medians(15, BARE_NODE, windlass('lint', path));
    return row(work, value, '`node -e 0`', node, reach);
  };
  yield besideNode('`lint` of `tekton chain 1`', workload('tekton chain 1'), 4);
  yield besideNode('`lint` of `argo chain 1`', workload('argo chain 1'), 4);
  const catalog = "`lint` of 40 of Tekton's catalog Tasks";
  yield existsSync(CATALOG)
    ? besideNode(catalog, CATALOG, 10)
    : { work: catalog, skipped: 'the conformance suites are not here' };

  for (const dialect of ['tekton', 'argo']) {
    for (const format of ['json', 'yaml']) {
      const sizes = [1000, 10_000].map((count) => windlass('lint', workload(`${dialect} chain ${count}`, format)));
      const [small, large] = medians(3, ...sizes);
      yield row(`\`lint\` of \`${dialect} chain 10000\`, as ${format.toUpperCase()}`, large, '`chain 1000`', small, 12);
    }
  }
}
