import { writeFileSync } from 'node:fs';
import { BARE_NODE, medians, row, windlass } from './harness.js';
import { workload } from './workloads.js';

const [TESTS, TASKS] = [100, 10];

/** Each test has a mock and an assertion of its own, and every third one fails a task. */
function suiteFor(dialect) {
  const test = (_, index) => {
    const [task, next] = [`t${index % (TASKS - 1)}`, `t${(index % (TASKS - 1)) + 1}`];
    const gives = dialect === 'tekton' ? { results: { n: index } } : { stdout: index };
    return index % 3 === 2
      ? { name: `test ${index}`, mocks: { [task]: 'fail' }, expect: { phase: 'Failed', tasks: { [next]: 'Skipped' } } }
      : { name: `test ${index}`, mocks: { [task]: gives }, expect: { tasks: { [next]: { params: { n: index } } } } };
  };
  const path = workload(`${dialect} chain ${TASKS}`).replace(/\.json$/, '.test.yaml');
  writeFileSync(path, JSON.stringify({ tests: Array.from({ length: TESTS }, test) }, null, 1));
  return path;
}

export default function* tests() {
  for (const dialect of ['tekton', 'argo']) {
    const [node, value] = medians(7, BARE_NODE, windlass('test', suiteFor(dialect)));
    yield row(`${TESTS} unit tests of \`${dialect} chain ${TASKS}\``, value, '`node -e 0`', node, 25);
  }
}
