import { expect, test } from 'vitest';
import { containersIn, onceCaughtUp } from './log-containers.ts';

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
  return containersIn(pod, { name: 'node', startedAt: 1, finishedAt, ...JOURNALS[journal] });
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

test('waits for the kubelet to see the end', async () => {
  const states = ['waiting', 'running', 'terminated'];
  const ask = async () => containers('has ended', states.shift(), Date.now());
  expect(await onceCaughtUp(ask, new AbortController().signal)).toMatchObject([{ state: 'terminated', label: 'say' }]);
});

test.each([
  ['for a step that ended long ago', 60_000, new AbortController().signal],
  ['once the reader has left', 0, AbortSignal.abort()],
])('does not wait %s', async (_, agoMs, signal) => {
  const states = ['running', 'terminated'];
  const ask = async () => containers('has ended', states.shift(), Date.now() - agoMs);
  expect(await onceCaughtUp(ask, signal)).toMatchObject([{ state: 'running' }]);
});
