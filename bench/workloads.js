// In a chain each task adds one to the result of the task before it. In a fan the tasks are independent.
// In a recursion a template runs one task and then calls itself.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { dump } from 'js-yaml';
import { scratch } from './harness.js';

const image = 'busybox';
const range = (count) => Array.from({ length: count }, (_, index) => index);

function tekton(shape, count) {
  const task = (index) => ({
    name: `t${index}`,
    params: [{ name: 'n', value: shape === 'chain' && index > 0 ? `$(tasks.t${index - 1}.results.n)` : '0' }],
    taskSpec: {
      params: [{ name: 'n' }],
      results: [{ name: 'n' }],
      steps: [{ name: 'add', image, script: 'printf %s $(( $(params.n) + 1 )) > $(results.n.path)' }],
    },
  });
  const results = [{ name: 'last', value: `$(tasks.t${count - 1}.results.n)` }];
  return {
    apiVersion: 'tekton.dev/v1',
    kind: 'PipelineRun',
    spec: { pipelineSpec: { results, tasks: range(count).map(task) } },
  };
}

function recursion(depth) {
  const again = {
    name: 'again',
    template: 'main',
    when: `{{inputs.parameters.n}} < ${depth}`,
    arguments: { parameters: [{ name: 'n', value: '{{=asInt(inputs.parameters.n) + 1}}' }] },
  };
  const add = { name: 'add', template: 'add', arguments: { parameters: [{ name: 'n', value: '0' }] } };
  return { name: 'main', inputs: { parameters: [{ name: 'n', value: '1' }] }, steps: [[add], [again]] };
}

function argo(shape, count) {
  const call = (name, value, rest) => ({
    name,
    template: 'add',
    arguments: { parameters: [{ name: 'n', value }] },
    ...rest,
  });
  const link = (index) =>
    index > 0
      ? call(`t${index}`, `{{tasks.t${index - 1}.outputs.result}}`, { depends: `t${index - 1}` })
      : call('t0', '0');
  const tasks =
    shape === 'chain' ? range(count).map(link) : [call('t', '{{item}}', { withSequence: { count: `${count}` } })];
  const script = { image, command: ['sh'], source: 'echo $(( {{inputs.parameters.n}} + 1 ))' };
  const templates = [
    shape === 'recursion' ? recursion(count) : { name: 'main', dag: { tasks } },
    { name: 'add', inputs: { parameters: [{ name: 'n' }] }, script },
  ];
  return { apiVersion: 'argoproj.io/v1alpha1', kind: 'Workflow', spec: { entrypoint: 'main', templates } };
}

/** Writes a workload such as `tekton chain 10` and gives its path. */
export function workload(name, format = 'json') {
  const [dialect, shape, count] = name.split(' ');
  const path = join(scratch, `${dialect}-${shape}-${count}.${format}`);
  const resource = { tekton, argo }[dialect](shape, Number(count));
  const named = { ...resource, metadata: { generateName: `${shape}-` } };
  writeFileSync(path, format === 'json' ? JSON.stringify(named, null, 1) : dump(named));
  return path;
}
