import { expect, test } from 'vitest';
import { inTurn, serving, shell, workflow } from '../support/server.ts';

const task = (name: string, script: string, runAfter: string[] = []) => ({
  name,
  runAfter,
  taskSpec: { steps: [{ name: 'only', image: 'alpine', script }] },
});
const tasks = [task('good', 'true'), task('bad', 'exit 3', ['good'])];

test.each([
  ['workflows', workflow('run', [inTurn('good', 'bad'), shell('good', 'true'), shell('bad', 'exit 3')])],
  ['pipeline-runs', { pipelineRun: { metadata: { name: 'run' }, spec: { pipelineSpec: { tasks } } } }],
])("a page's view, which reads a run's files once, explains as a fresh look does: %s", async (stem, body) => {
  const { api, finished, request } = await serving();
  const { uid } = (await api('POST', `${stem}/default`, body)).metadata;
  await finished(`${stem}/default/run`);

  const reader = (await request('GET', `/api/page/runs/${uid}`)).body!.pipeThrough(new TextDecoderStream()).getReader();
  let text = '';
  while (!text.endsWith('}\n')) text += (await reader.read()).value;
  const { view, rows } = JSON.parse(text);
  const summaries: string[] = [];
  for (const [, key] of [...rows, ...rows]) {
    const path = `/api/page/runs/${uid}/nodes/${encodeURIComponent(key)}/explanation`;
    const fresh = await api('GET', path);
    expect(await api('GET', `${path}?view=${view}`)).toEqual(fresh);
    summaries.push(fresh.summary);
  }
  expect(summaries).toContainEqual(expect.stringMatching(/bad failed/));
  await reader.cancel();
});
