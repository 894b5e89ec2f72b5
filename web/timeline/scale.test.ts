import { expect, test } from 'vitest';
import { nodesOf } from '../../test/page/nodes.ts';
import { scaleOf } from './scale.ts';

const scaleFor = (end, ...tasks) => {
  const [root, ...rest] = nodesOf(...tasks);
  return scaleOf([{ ...root, finishedAt: end }, ...rest], end, 5);
};

test('steady work is drawn to scale, with round ticks', () => {
  const { at, pauses, ticks } = scaleFor(
    100_000,
    { name: 'a', span: [0, 40_000] },
    { name: 'b', span: [46_000, 100_000] },
  );
  expect([at(0), at(25_000), at(100_000), pauses]).toEqual([0, 0.25, 1, []]);
  expect(ticks.map(({ label }) => label)).toEqual(['0', '30s', '1m']);
});

test('a long wait for an approval is drawn short', () => {
  const hour = 3_600_000;
  const { at, pauses, ticks } = scaleFor(
    hour + 4000,
    { name: 'a', span: [0, 4000] },
    { name: 'approve', role: 'approval', span: [4000, hour] },
    { name: 'b', span: [hour, hour + 4000] },
  );
  expect(pauses).toEqual([{ from: 4000, to: hour }]);
  expect(at(4000)).toBeGreaterThan(0.4);
  expect(at(hour + 4000) - at(hour)).toBeCloseTo(at(4000));
  expect(ticks.map(({ label }) => label)).toEqual(['0', '2s', '+0', '+2s']);
});
