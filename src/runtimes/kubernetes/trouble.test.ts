import { expect, test } from 'vitest';
import type { PodState } from './pod-watch.ts';
import { isForsaken, troubleOf } from './trouble.ts';

const podWith = (states: Record<string, object>, status: object = {}) =>
  ({
    metadata: {},
    spec: {},
    status: {
      ...status,
      containerStatuses: Object.entries(states).map(([name, state]) => ({ name, image: 'img', state })),
    },
  }) as unknown as PodState;
const waiting = (reason: string, message = '') => ({ waiting: { reason, message } });
const ended = (exitCode: number, reason = 'Error') => ({ terminated: { exitCode, reason } });

test.for([
  ['a step that failed', podWith({ 'windlass-shim': ended(0), main: ended(1) }), undefined],
  ['a pull that may yet work', podWith({ main: waiting('ErrImagePull', 'i/o timeout') }), undefined],
  [
    'a slow kubelet',
    podWith({ main: waiting('CreateContainerConfigError', 'failed to sync secret cache') }),
    undefined,
  ],
  ['a child that ran out of memory', podWith({ main: ended(0, 'OOMKilled') }), undefined],
  ['a step that did', podWith({ main: ended(137, 'OOMKilled') }), /^memory main: OOMKilled \(exit code 137\)$/],
  [
    'a pull that was given up',
    podWith({ main: waiting('ImagePullBackOff', 'timeout') }),
    /^image .*img for "main": timeout$/,
  ],
  [
    'steps that lack the shim, because its image is missing',
    podWith({ main: ended(128, 'StartError'), 'windlass-shim': waiting('ErrImagePull', 'not found') }),
    /^image .*--agent-image$/,
  ],
  ['an agent with no Node.js', podWith({ 'windlass-agent': ended(128, 'StartError') }), /^pod .*must have Node.js/],
  [
    'a node that is short of disk',
    podWith({ 'windlass-agent': ended(137) }, { phase: 'Failed', reason: 'Evicted', message: 'low on storage' }),
    /^evicted .*low on storage$/,
  ],
  [
    'a node that would not have it',
    podWith({}, { phase: 'Failed', reason: 'OutOfcpu', message: 'full' }),
    /^pod .*OutOfcpu.*full/,
  ],
] as const)('the trouble with %s', ([, pod, expected]) => {
  const trouble = troubleOf(pod, false);
  expect(trouble && `${trouble.errorCause} ${trouble.message}`).toEqual(expected && expect.stringMatching(expected));
});

test('only a pod whose agent gave up before anything ran may be made again', () => {
  expect([75, 1].map((code) => isForsaken(podWith({ 'windlass-agent': ended(code) })))).toEqual([true, false]);
});
