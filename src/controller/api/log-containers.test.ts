import { expect, test } from 'vitest';
import { containersIn, isAnyAwaited, readableUpTo } from './log-containers.ts';

const step = { name: 'main', label: 'say', startedAt: 5 };
const JOURNALS = {
  'has not started': {},
  'has started': { containers: new Map([['main', step]]) },
  'has ended': { pod: { containers: [step] } },
  'was skipped': { pod: { containers: [{ ...step, startedAt: undefined }] } },
};

function containers(journal: string, state: string | undefined, finishedAt?: number) {
  const pod = {
    metadata: { name: 'pod' },
    spec: { containers: [{ name: 'main' }] },
    status: state && { containerStatuses: [{ name: 'main', state: { [state]: {} } }] },
  };
  return containersIn(pod, { name: 'node', startedAt: 1000, finishedAt, ...JOURNALS[journal] });
}

test.each([
  ['has not started', []],
  ['has started', [undefined, 'waiting']],
  ['has ended', [undefined, 'waiting', 'running']],
  ['was skipped', []],
])('of a step that %s, the kubelet is behind when it says %j', (journal, behind) => {
  const states = [undefined, 'waiting', 'running', 'terminated'];
  expect(states.filter((state) => containers(journal, state)[0].isBehind)).toEqual(behind);
});

test.each([
  ['has ended', 'running', 0, 0, true],
  ['has ended', 'terminated', 0, 0, false],
  ['has ended', 'running', 60_000, 0, false],
  ['has started', 'waiting', undefined, 0, true],
  ['has started', 'waiting', undefined, 60_000, false],
])('a step that %s and is %s, %s ms after its end and %s into the wait, is awaited: %s', (...row) => {
  const [journal, state, endedMs, waitedMs, expected] = row;
  const found = containers(journal, state, endedMs === undefined ? undefined : Date.now() - endedMs);
  expect(isAnyAwaited(found, Date.now() - waitedMs)).toBe(expected);
});

test.each([
  ['has not started', 'waiting', 2000, 1000],
  ['has ended', 'waiting', 2000, 1000],
  ['has started', 'running', 2000, 2000],
  ['was skipped', 'waiting', 2000, 2000],
  ['has not started', 'waiting', 100_000, 70_000],
])('with a step that %s and is %s, a cursor at %i stands for %i', (journal, state, now, expected) => {
  expect(readableUpTo(containers(journal, state), now)).toBe(expected);
});
