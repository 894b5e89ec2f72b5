// A real `windlass serve`: a thousand runs submitted at once, and a page of the list as the store grows.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { Agent, request } from 'node:http';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { setTimeout as delay } from 'node:timers/promises';
import { DatabaseSync } from '@photostructure/sqlite';
import { importSource, medians, scratch, windlass } from './harness.js';
import { workload } from './workloads.js';

const COUNT = 1000;
const ROUNDS = 101;
const LIST = 'workflows/default?listOptions.limit=50';

/** Each finds a full page in either store. The runs that the rare ones find are the oldest. */
const PAGES = {
  'no filter': LIST,
  'a label left out': `${LIST}&listOptions.labelSelector=age!%3Dnone`,
  'a rare label': `${LIST}&listOptions.labelSelector=age%3Dold`,
  'a rare phase': `${LIST}&listOptions.labelSelector=workflows.argoproj.io/phase%3DFailed`,
  'a rare part of the name': `${LIST}&listOptions.fieldSelector=metadata.name%3Dearly&nameFilter=Contains`,
};

async function serving(home, flags) {
  const { NODE_EXTRA_CA_CERTS: _, ...inherited } = process.env;
  const folders = { WINDLASS_HOME: join(scratch, home), WINDLASS_CACHE: join(scratch, 'cache') };
  const [command, ...args] = windlass('serve', '--port', '0', ...flags);
  const env = { ...inherited, ...folders, WINDLASS_TOKEN: 'bench' };
  const child = spawn(command, args, { env, stdio: ['ignore', 'pipe', 'ignore'] });
  const closed = once(child, 'close');
  const { value: line } = await createInterface(child.stdout)[Symbol.asyncIterator]().next();
  if (!line) throw new Error('windlass serve did not start');
  const agent = new Agent({ keepAlive: true });
  const api = async (path, body) => {
    const options = { agent, method: body ? 'POST' : 'GET', headers: { authorization: 'Bearer bench' } };
    const [response] = await once(request(`${line.split(' ').at(-1)}api/v1/${path}`, options).end(body), 'response');
    const answer = await text(response);
    if (response.statusCode !== 200) throw new Error(`${path}: ${answer}`);
    return JSON.parse(answer);
  };
  const stop = () => (agent.destroy(), child.kill(), closed);
  return { api, stop };
}

/** From the first request until no run is unfinished. */
async function submitAtOnce({ api }, count) {
  const script = { image: 'busybox', command: ['sh'], source: 'echo $(( 1 + 1 ))' };
  const spec = { entrypoint: 'add', templates: [{ name: 'add', script }] };
  const body = JSON.stringify({ workflow: { metadata: { generateName: 'one-' }, spec } });
  const any = async (selector) =>
    (await api(`workflows/default?listOptions.limit=1&listOptions.labelSelector=workflows.argoproj.io/${selector}`))
      .items.length > 0;
  const start = performance.now();
  await Promise.all(Array.from({ length: count }, () => api('workflows/default', body)));
  while (await any('completed%3Dfalse')) await delay(50);
  const elapsed = performance.now() - start;
  if (await any('phase!%3DSucceeded')) throw new Error('a workflow did not succeed');
  return elapsed;
}

/** Copies the store's one real run, journal and all. */
function multiply(home, count) {
  const database = new DatabaseSync(join(scratch, home, 'windlass.db'));
  database.exec(`
    BEGIN;
    WITH RECURSIVE numbers (n) AS (SELECT 2 UNION ALL SELECT n + 1 FROM numbers WHERE n < ${count})
    INSERT INTO runs (id, uid, name, namespace, dialect, kind, created_at, finished_at, phase, labels)
    SELECT n, 'uid-' || n, iif(n <= 60, 'early-', 'later-') || n, namespace, dialect, kind, created_at + n, finished_at + n,
      iif(n <= 60, 'failed', phase), json_object('age', iif(n <= 60, 'old', 'new'))
    FROM numbers, runs WHERE id = 1;
    INSERT INTO segments SELECT id, number, events FROM runs, segments WHERE run = 1 AND id > 1;
    INSERT INTO run_labels SELECT 'age=' || (labels ->> 'age'), id FROM runs WHERE id > 1;
    COMMIT;
  `);
  database.close();
}

async function* pages(flags) {
  const servers = [];
  try {
    for (const count of [100, 100_000]) {
      servers.push(await serving(`list-${count}`, flags));
      await submitAtOnce(servers.at(-1), 1);
      multiply(`list-${count}`, count);
    }
    for (const [filter, path] of Object.entries(PAGES)) {
      const times = servers.map(() => []);
      for (let round = 0; round < ROUNDS; round++) {
        for (const [index, { api }] of servers.entries()) {
          const start = performance.now();
          if ((await api(path)).items.length !== 50) throw new Error(`${path} gave no full page`);
          times[index].push(performance.now() - start);
        }
      }
      const [few, many] = times.map((each) => each.sort((a, b) => a - b)[ROUNDS >> 1]);
      const floor = { name: 'of 100 runs', value: few };
      yield { work: `A page of 50 of 100,000 runs, ${filter}`, value: many, unit: 'ms', floor, reach: 2 };
    }
  } finally {
    await Promise.all(servers.map(({ stop }) => stop()));
  }
}

export default async function* server() {
  if (process.platform !== 'linux') return yield { work: 'The server', skipped: 'the sandbox needs Linux' };
  const { writeShellImage } = await importSource('test/support/oci-image.ts');
  const flags = ['--runtime', 'sandbox', '--image', `*=${writeShellImage(join(scratch, 'server-image'))}`];

  const [fan] = medians(3, windlass('run', workload(`argo fan ${COUNT}`), ...flags));
  const times = [];
  for (const round of [0, 1, 2]) {
    const running = await serving(`burst-${round}`, flags);
    times.push(await submitAtOnce(running, COUNT).finally(running.stop));
  }
  const floor = { name: '`argo fan 1000`', value: fan };
  const value = times.sort((a, b) => a - b)[1];
  yield { work: '1,000 one-step workflows, submitted at once', value, unit: 'ms', floor, reach: 2 };
  yield* pages(flags);
}
