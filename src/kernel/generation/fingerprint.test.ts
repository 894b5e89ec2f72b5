import { expect, test } from 'vitest';
import { changeSince, fingerprintOf } from './fingerprint.ts';

const noConfig = () => undefined;
const planWith = ({ place = 'a.yaml:3:9', label = 'here' }) => {
  const late = { kind: 'output', container: 'first', output: 'r', origin: `$(steps.first.results.r) at ${place}` };
  const containers = [{ name: 'main', image: 'busybox', args: [[late]], env: [] }];
  const cluster = { metadata: { labels: { origin: label } } };
  return { initContainers: [], sidecars: [], containers, volumes: [], files: [], cluster };
};

test.each([
  [{ place: 'a.yaml:4:9' }, undefined],
  [{ label: 'there' }, 'its definition changed'],
])('after an edit of %j, the change is %s', (edit, change) => {
  expect(changeSince(fingerprintOf(planWith({}), noConfig), planWith(edit), noConfig)).toBe(change);
});
