import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { withStore } from '../../src/engine/index.ts';
import { steps, workflow } from '../argo/workflows.ts';
import { run } from '../support/in-process.ts';
import { serving, shell } from '../support/server.ts';
import { project } from '../support/windlass.ts';
import { ESCAPE_CODES } from './payloads.ts';

const PATTERNS = ['%', '________', '********', '[0-f]*', "' OR '1'='1", '" OR 1=1 --', '$.a'];
const NEW_HEADER = 'a\r\nx-injected: 1';

test('a name finds only the run that has it, and stays inside the headers of a download', async () => {
  const item = `";${NEW_HEADER}${ESCAPE_CODES}é`;
  const templates = [steps('main', [{ name: 'a', template: 'say', withItems: [item] }]), shell('say', 'echo a')];
  const here = project({ 'a.yaml': { ...workflow(templates), metadata: { name: item, labels: { a: 'b' } } } });
  const { uid } = (await here.run('a.yaml')).resource.metadata;
  const server = await serving(here);
  const listed = async (query) =>
    (await server.api('GET', `workflows/default?${new URLSearchParams(query)}`)).items ?? [];
  const named = (name: string, nameFilter: string) =>
    listed({ 'listOptions.fieldSelector': `metadata.name=${name}`, nameFilter });

  expect(await named('x-injected', 'Contains')).toHaveLength(1);
  expect((await here.windlass('get', '%')).code).toBe(2);
  for (const pattern of PATTERNS.filter((text) => !text.includes('='))) {
    for (const nameFilter of ['Exact', 'Contains', 'Prefix']) expect(await named(pattern, nameFilter)).toEqual([]);
    expect(await listed({ 'listOptions.labelSelector': `a=${pattern}` })).toEqual([]);
  }
  for (const pattern of PATTERNS) {
    expect((await server.request('GET', `archived-workflows/${encodeURIComponent(pattern)}`)).status).toBe(404);
    expect((await server.api('GET', `workflows/${encodeURIComponent(pattern)}`)).items ?? []).toEqual([]);
  }

  const key = await withStore((store) => store.historyOf(store.runs.find(uid)).root.key, here.home);
  const download = await server.request('GET', `/api/page/runs/${uid}/nodes/${key}/log.txt`);
  expect(download.headers.get('content-disposition')).toMatch(/^attachment; filename="[^"\\]*"(; filename\*=[^;"]*)?$/);
  expect(download.headers.has('x-injected')).toBe(false);
  expect(await download.text()).toMatch(/\] a\n$/);
});

test("an http template's text starts no header and no request", async () => {
  const heard: string[] = [];
  const listener = createServer((request, response) => {
    heard.push(...Object.keys(request.headers));
    response.end();
  }).listen(0, '127.0.0.1');
  onTestFinished(() => listener.close().closeAllConnections());
  await once(listener, 'listening');
  const url = `http://127.0.0.1:${listener.address().port}/`;
  const phaseOf = async (http) => (await run(workflow([{ name: 'a', http: { url, ...http } }]))).phase;

  expect(await phaseOf({})).toBe('succeeded');
  await phaseOf({ url: `${url} HTTP/1.1\r\n${NEW_HEADER}` });
  for (const http of [
    { method: `GET / HTTP/1.1\r\n${NEW_HEADER}` },
    { headers: [{ name: 'a', value: NEW_HEADER }] },
    { headers: [{ name: `a: ${NEW_HEADER}`, value: 'a' }] },
  ])
    expect(await phaseOf(http)).not.toBe('succeeded');
  expect(heard).not.toContain('x-injected');
});
