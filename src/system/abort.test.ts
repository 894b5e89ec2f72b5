import fc from 'fast-check';
import { expect, test } from 'vitest';
import { onAbort } from './abort.ts';

test('those who still listen are told once, in order, however often the others left', () => {
  fc.assert(
    fc.property(fc.nat(12), fc.array(fc.nat(12)), (count, leavers) => {
      const control = new AbortController();
      const [all, told] = [[...Array(count).keys()], []];
      const leave = all.map((index) => onAbort(control.signal, () => told.push(index)));
      for (const index of leavers) leave[index]?.();
      control.abort();
      expect(told).toEqual(all.filter((index) => !leavers.includes(index)));
    }),
  );
});

test('a listener may dismiss the next, and one that comes late is told at once', () => {
  const control = new AbortController();
  const told = [];
  const listen = (name, then = () => undefined) =>
    onAbort(control.signal, () => {
      told.push(name);
      then();
    });
  listen('first', () => {
    dismiss();
    listen('late');
  });
  const dismiss = listen('dismissed');
  listen('last');
  control.abort();
  expect(told).toEqual(['first', 'late', 'last']);
});
