import { defineFunction } from '../function.ts';
import { spendItems } from '../limits.ts';
import { typedList } from '../value.ts';

/** Empty when the step leads away from `stop`. */
function countUntil(start: bigint, stop: bigint, step: bigint): bigint[] {
  if ((stop - start) * step <= 0) return [];
  const count = (stop - start - direction(start, stop)) / step + 1n;
  spendItems(count);
  return Array.from({ length: Number(count) }, (_, index) => start + BigInt(index) * step);
}

const direction = (start: bigint, end: bigint) => (end < start ? -1n : 1n);

export const sequenceFunctions = [
  defineFunction({
    name: 'until',
    params: ['stop: int'],
    returns: 'int[]',
    summary: 'Counts from 0 towards `stop`, which is left out.',
    example: ['sprig.until(3)', '[0,1,2]'],
    run: (stop) => typedList('int', countUntil(0n, stop, direction(0n, stop))),
  }),
  defineFunction({
    name: 'untilStep',
    params: ['start: int', 'stop: int', 'step: int'],
    returns: 'int[]',
    summary: 'Counts in steps from `start` towards `stop`, which is left out.',
    example: ['sprig.untilStep(0, 300, 100)', '[0,100,200]'],
    run: (start, stop, step) => typedList('int', countUntil(start, stop, step)),
  }),
  defineFunction({
    name: 'seq',
    params: ['...bounds: int'],
    returns: 'string',
    summary: 'Counts up or down, with spaces between. Takes `last`, or `first, last`, or `first, step, last`.',
    example: ['sprig.seq(2, 2, 8)', '2 4 6 8'],
    run(bounds) {
      const last = bounds.pop();
      if (last === undefined || bounds.length > 2) return '';
      const [first = 1n, step = direction(first, last)] = bounds;
      return countUntil(first, last + direction(first, last), step).join(' ');
    },
  }),
];
