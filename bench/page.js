// From asking for a run's address, in a tab with an empty cache, until its graph is drawn.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { importSource, scratch, timeOnce, windlass } from './harness.js';

const TASKS = 10_000;
const LAYER = 100;
const ROUNDS = 3;
const TOKEN = 'a-token-for-benchmarks';

const tasksWith = (awaited, count = TASKS) =>
  Array.from({ length: count }, (_, index) => ({
    name: `t${index}`,
    template: 'work',
    dependencies: awaited(index).map((other) => `t${other}`),
  }));

const SHAPES = {
  one: () => tasksWith(() => [], 1),
  fan: () => [{ name: 't', template: 'work', withSequence: { count: `${TASKS}` } }],
  chain: () => tasksWith((index) => (index > 0 ? [index - 1] : [])),
  layers: () =>
    tasksWith((index) => {
      const before = index - (index % LAYER) - LAYER;
      return before < 0 ? [] : [before + (index % LAYER), before + ((index * 7 + 1) % LAYER)];
    }),
};

function runOnMocks(name) {
  const templates = [
    { name: 'main', dag: { tasks: SHAPES[name]() } },
    { name: 'work', container: { image: 'busybox', command: ['true'] } },
  ];
  const workflow = { apiVersion: 'argoproj.io/v1alpha1', kind: 'Workflow', metadata: { name } };
  const path = join(scratch, `page-${name}.json`);
  writeFileSync(path, JSON.stringify({ ...workflow, spec: { entrypoint: 'main', templates } }, null, 1));
  timeOnce(windlass('run', path, '--runtime', 'mock'));
}

async function timeOpening(browser, origin, name) {
  const session = await browser.newContext({ baseURL: origin, extraHTTPHeaders: { authorization: `Bearer ${TOKEN}` } });
  try {
    const listed = await session.request.get('/api/v1/workflows/default', {
      params: { 'listOptions.fieldSelector': `metadata.name=${name}`, fields: 'items.metadata.uid' },
    });
    const page = await session.newPage();
    await page.goto(`/runs/${(await listed.json()).items[0].metadata.uid}`, { waitUntil: 'commit' });
    await page.waitForFunction(() => document.querySelector('[role=treeitem]'), undefined, { timeout: 120_000 });
    return await page.evaluate(() => new Promise((drawn) => requestAnimationFrame(() => drawn(performance.now()))));
  } finally {
    await session.close();
  }
}

export default async function* page() {
  const { browserOptions } = await importSource('test/page/browser.ts');
  if (!browserOptions.executablePath) return yield { work: 'Opening a run', skipped: 'Chromium is not on PATH' };
  Object.keys(SHAPES).forEach(runOnMocks);
  const [command, ...args] = windlass('serve', '--port', '0');
  const env = {
    ...process.env,
    WINDLASS_HOME: join(scratch, 'home'),
    WINDLASS_CACHE: join(scratch, 'cache'),
    WINDLASS_TOKEN: TOKEN,
  };
  const server = spawn(command, args, { env, stdio: ['ignore', 'pipe', 'inherit'] });
  let browser;
  try {
    const [printed] = await Promise.race([once(server.stdout, 'data'), once(server, 'exit')]);
    const origin = /http:\S+/.exec(printed)?.[0];
    if (!origin) throw new Error('the server did not start');
    browser = await chromium.launch(browserOptions);
    for (const name of Object.keys(SHAPES)) {
      const times = [];
      while (times.length < ROUNDS) times.push(await timeOpening(browser, origin, name));
      const value = times.sort((a, b) => a - b)[ROUNDS >> 1];
      if (name === 'one') yield { work: 'Opening a run of one task in the page', value, unit: 'ms' };
      else yield { work: `Opening a run of 10,000 tasks in the page: ${name}`, value, unit: 'ms', reach: 2000 };
    }
  } finally {
    await browser?.close();
    server.kill();
  }
}
