import { expect, test } from 'vitest';
import { WorkflowMetrics } from './workflow-metrics.ts';

function sinkOf(metrics: WorkflowMetrics) {
  const [faults, ending] = [[] as string[], new AbortController()];
  return { faults, ending, sink: metrics.sinkFor((fault) => faults.push(fault), ending.signal) };
}
const described = { name: 'm', help: 'h', labels: [{ name: 'team', value: 'a"b' }] };

test('a realtime gauge is read at each scrape until its run lets go', async () => {
  const metrics = new WorkflowMetrics();
  const { sink, ending } = sinkOf(metrics);
  let reads = 0;
  sink.follow({ ...described, kind: 'gauge', operation: 'Set' }, () => ++reads);
  await metrics.text();
  expect(await metrics.text()).toContain('argo_workflows_m{team="a\\"b"} 2');
  ending.abort();
  expect(await metrics.text()).toContain('} 2');
});

test("one run's bad metric is told to that run once, and spoils nothing", async () => {
  const metrics = new WorkflowMetrics();
  const { sink, faults } = sinkOf(metrics);
  sink.record({ ...described, kind: 'counter' }, 2);
  sink.record({ ...described, kind: 'counter' }, -1);
  for (let count = 0; count < 2; count++) sink.record({ ...described, kind: 'histogram' }, 1);
  sink.record({ ...described, name: 'not a name', kind: 'counter' }, 1);
  expect(faults).toEqual([
    expect.stringContaining('decrease'),
    'metric "m": it is already a counter with the labels team',
    expect.stringContaining('not a name'),
  ]);
  expect((await metrics.text()).split('\n').filter((line) => /^[a-z]/.test(line))).toEqual([
    'argo_workflows_m{team="a\\"b"} 2',
  ]);
});
