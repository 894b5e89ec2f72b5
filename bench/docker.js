// What one more step costs, on each runtime, beside `docker run` of the same image. Only an engine that
// WINDLASS_TEST_DOCKER_HOST names is used, and the sandbox pulls WINDLASS_TEST_DOCKER_IMAGE from its registry.
import { medians, scratch, timeOnce, windlass } from './harness.js';
import { workload } from './workloads.js';

const DOCKER_STEPS = 10;
const SANDBOX_STEPS = 200;

export default function* docker() {
  const { WINDLASS_TEST_DOCKER_HOST: host, WINDLASS_TEST_DOCKER_IMAGE: image } = process.env;
  if (!host || !image) {
    return yield {
      work: 'Steps beside `docker run`',
      skipped: 'set WINDLASS_TEST_DOCKER_HOST and WINDLASS_TEST_DOCKER_IMAGE',
    };
  }
  const onEngine = (command) => ['env', `DOCKER_HOST=${host}`, `DOCKER_CONFIG=${scratch}/docker`, ...command];
  const chain = (runtime, steps, ...more) =>
    onEngine(windlass('run', workload(`argo chain ${steps}`), '--runtime', runtime, '--image', `*=${image}`, ...more));
  for (const runtime of ['docker', 'sandbox']) timeOnce(chain(runtime, 1));

  const loop = `for step in $(seq ${DOCKER_STEPS}); do docker run --rm --entrypoint sh "$0" -c 'echo $((1 + 1))' || exit; done`;
  const [runs, dockerOne, dockerMany, sandboxOne, sandboxMany] = medians(
    5,
    onEngine(['sh', '-c', loop, image]),
    chain('docker', 1, '--offline'),
    chain('docker', 1 + DOCKER_STEPS, '--offline'),
    chain('sandbox', 1, '--offline'),
    chain('sandbox', 1 + SANDBOX_STEPS, '--offline'),
  );
  const floor = { name: '`docker run --rm`', value: runs / DOCKER_STEPS };
  const row = (work, value, reach) => ({ work, value, unit: 'ms', floor, reach });
  yield row('A step in the sandbox', (sandboxMany - sandboxOne) / SANDBOX_STEPS, 0.1);
  yield row('A step on `docker`', (dockerMany - dockerOne) / DOCKER_STEPS, 1.5);
  yield row('A whole run of one step on `docker`', dockerOne);
}
