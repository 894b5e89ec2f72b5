import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { BARE_NODE, medians, repository, windlass } from './harness.js';
import { workload } from './workloads.js';

const CATALOG = join(repository, '../shared/suites/tekton/catalog');

export default function* lint() {
  const row = (work, path, reach) => {
    const [node, value] = medians(15, BARE_NODE, windlass('lint', path));
    return { work, value, unit: 'ms', floor: { name: '`node -e 0`', value: node }, reach };
  };
  yield row('`lint` of `tekton chain 1`', workload('tekton chain 1'));
  yield row('`lint` of `argo chain 1`', workload('argo chain 1'));
  const catalog = "`lint` of 40 of Tekton's catalog Tasks";
  yield existsSync(CATALOG)
    ? row(catalog, CATALOG, 10)
    : { work: catalog, skipped: 'the conformance suites are not here' };

  for (const dialect of ['tekton', 'argo']) {
    const [small, large] = medians(
      3,
      ...[1000, 10_000].map((count) => windlass('lint', workload(`${dialect} chain ${count}`))),
    );
    yield {
      work: `\`lint\` of \`${dialect} chain 10000\``,
      value: large,
      unit: 'ms',
      floor: { name: '`chain 1000`', value: small },
    };
  }
}
