// The controller beside a bare pod, on the cluster that WINDLASS_TEST_KUBECONFIG names and on no other.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { importSource, windlass } from './harness.js';
import { workload } from './workloads.js';

const CHAIN = 10;
const FAN = 50;
const PODS = { apiVersion: 'v1', plural: 'pods' };
const PIPELINE_RUNS = { apiVersion: 'tekton.dev/v1', plural: 'pipelineruns' };

export default async function* kubernetes() {
  const kubeconfig = process.env.WINDLASS_TEST_KUBECONFIG;
  if (!kubeconfig) return yield { work: 'The controller beside a bare pod', skipped: 'set WINDLASS_TEST_KUBECONFIG' };
  const { connect, readKubeconfig } = await importSource('src/kubernetes/index.ts');
  const { customResourceDefinitions } = await importSource('src/release/definitions.ts');
  const { pushAgentImage } = await importSource('test/support/agent-image.ts');
  const client = connect(await readKubeconfig({ path: kubeconfig }));
  const image = await pushAgentImage();

  const definitions = client.resources({ apiVersion: 'apiextensions.k8s.io/v1', plural: 'customresourcedefinitions' });
  for (const definition of customResourceDefinitions()) {
    if (!(await definitions.find(definition.metadata.name))) await definitions.create(definition);
  }
  const namespaces = client.resources({ apiVersion: 'v1', plural: 'namespaces' });
  const namespace = (await namespaces.create({ metadata: { generateName: 'controller-bench-' } })).metadata.name;
  const accounts = client.resources({ apiVersion: 'v1', plural: 'serviceaccounts' }, namespace);
  await accounts.apply('default', { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name: 'default' } });

  const where = ['--kubeconfig', kubeconfig, '--namespace', namespace, '--system-namespace', namespace];
  const [node, ...args] = windlass('controller', '--image', image, ...where, '--host', '127.0.0.1', '--port', '0');
  const controller = spawn(node, args, { stdio: ['ignore', 'pipe', 'inherit'] });
  const closed = once(controller, 'close');
  try {
    const [first] = await once(createInterface({ input: controller.stdout }), 'line');
    const pipeline = (name) => {
      const run = JSON.parse(readFileSync(workload(name), 'utf8'));
      return secondsTo(client.resources(PIPELINE_RUNS, namespace), run, ({ conditions }) => conditions?.[0].status);
    };
    const barePod = () => {
      const containers = [
        { name: 'add', image: 'busybox', imagePullPolicy: 'IfNotPresent', command: ['sh', '-c', 'echo $((1 + 1))'] },
      ];
      const pod = { metadata: { generateName: 'bare-' }, spec: { restartPolicy: 'Never', containers } };
      return secondsTo(
        client.resources(PODS, namespace),
        pod,
        ({ phase }) => ({ Succeeded: 'True', Failed: 'False' })[phase],
      );
    };
    // The first of each pulls its images.
    await Promise.all([barePod(), pipeline('tekton chain 1')]);
    const bare = [];
    for (let round = 0; round < 3; round++) bare.push(await barePod());
    const chain = await pipeline(`tekton chain ${CHAIN}`);
    for (let round = 0; round < 2; round++) bare.push(await barePod());
    const floor = { name: 'a bare pod to Succeeded', value: bare.sort((a, b) => a - b)[2] };
    yield {
      work: `A task of a Tekton chain of ${CHAIN}, by the controller`,
      value: chain / CHAIN,
      unit: 's',
      floor,
      reach: 1.25,
    };
    yield {
      work: `A Tekton fan of ${FAN}, by the controller`,
      value: await pipeline(`tekton fan ${FAN}`),
      unit: 's',
      reach: 43,
    };
    const metrics = await (await fetch(`http://127.0.0.1:${JSON.parse(first).port}/metrics`)).text();
    const peak = Number(/^windlass_peak_resident_memory_bytes (.*)/m.exec(metrics)[1]);
    yield { work: "The controller's peak memory", value: peak / 1e6, unit: 'MB', reach: 150 };
  } finally {
    controller.kill();
    await closed;
    await namespaces.delete(namespace);
    client.close();
  }
}

/** From creating an object until a watch shows it succeeded. One that fails is no measurement, so it throws. */
async function secondsTo(resources, object, verdictOf) {
  const start = performance.now();
  const { name, resourceVersion } = (await resources.create(object)).metadata;
  for await (const event of resources.watch({ resourceVersion, fieldSelector: `metadata.name=${name}` })) {
    const { status = {} } = event.object;
    if (verdictOf(status) === 'True') return (performance.now() - start) / 1000;
    if (verdictOf(status) === 'False') throw new Error(`${name} failed: ${JSON.stringify(status).slice(0, 2000)}`);
  }
  throw new Error(`the watch of ${name} ended before it did`);
}
