import { randomBytes } from 'node:crypto';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { WORKFLOW } from '../kinds/argo.ts';
import { TASK_RUN } from '../kinds/tekton.ts';
import { fitStatus } from './fit.ts';

const ROOM = 100_000;
const noise = (length: number) => randomBytes(length / 2).toString('hex');
const statusWith = (count: number, node: (index: number) => object) => ({
  phase: 'Failed',
  nodes: Object.fromEntries(
    Array.from({ length: count }, (_, index) => [`n${index}`, { phase: 'Succeeded', ...node(index) }]),
  ),
});
const nodesOf = (status) => JSON.parse(gunzipSync(Buffer.from(status.compressedNodes, 'base64')).toString());
async function fitted(kind, status) {
  const text = JSON.stringify(await fitStatus(kind, status, ROOM));
  expect(Buffer.byteLength(text)).toBeLessThanOrEqual(ROOM);
  return JSON.parse(text);
}
const TRUNCATED = { type: 'StatusTruncated', status: 'True' };

test('a status that fits is left as it is', async () => {
  const status = statusWith(10, () => ({}));
  expect(await fitted(WORKFLOW, status)).toEqual(status);
});

test('nodes are compressed before anything is lost, and size is counted in bytes', async () => {
  const status = statusWith(100, () => ({ message: '語'.repeat(500) }));
  const result = await fitted(WORKFLOW, status);
  expect([result.nodes, result.conditions, nodesOf(result)]).toEqual([undefined, undefined, status.nodes]);
});

test('long values go before any node does', async () => {
  const result = await fitted(
    WORKFLOW,
    statusWith(50, () => ({ outputs: { result: noise(50_000) } })),
  );
  expect(Object.keys(result.nodes)).toHaveLength(50);
  expect(result.nodes.n0.outputs.result).toMatch(/^\w{256}… \(truncated\)$/);
  expect(result.conditions).toMatchObject([TRUNCATED]);
});

test('of too many nodes, the failed stay, and no node names one that went', async () => {
  const node = (index: number) => ({
    name: noise(100),
    children: [`n${index + 1}`],
    ...(index === 4000 && { phase: 'Failed' }),
  });
  const result = await fitted(WORKFLOW, statusWith(5000, node));
  const nodes = nodesOf(result);
  expect(nodes.n4000).toMatchObject({ phase: 'Failed', children: [] });
  expect(Object.keys(nodes).length).toBeGreaterThan(500);
  expect(result.conditions).toMatchObject([TRUNCATED]);
});

test("Tekton's own condition stays first", async () => {
  const conditions = [{ type: 'Succeeded', status: 'True' }];
  const result = await fitted(TASK_RUN, { conditions, results: [{ name: 'big', value: noise(1_000_000) }] });
  expect(result.conditions).toMatchObject([...conditions, TRUNCATED]);
});
