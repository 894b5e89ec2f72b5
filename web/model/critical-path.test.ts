import { expect, test } from 'vitest';
import { many, nodesOf } from '../../test/page/nodes.ts';
import { criticalPath } from './critical-path.ts';

const task = (name, start, end, ...after) => ({ name, span: [start, end], after });
const namesOn = (nodes) =>
  [...criticalPath(nodes)]
    .map((id) => nodes[id].name)
    .slice(1)
    .sort((a, b) => a.localeCompare(b));

test.each([
  [
    'the slower arm of a diamond',
    [task('a', 0, 1), task('b', 1, 2, 'a'), task('c', 1, 5, 'a'), task('d', 5, 6, 'b', 'c')],
    'a c d',
  ],
  ['a long task that nothing waits for', [task('a', 0, 1), task('b', 1, 2, 'a'), task('c', 0, 9)], 'c'],
  [
    'the task waited for, and not one that merely ended in between',
    [task('a', 0, 2), task('b', 0, 3), task('c', 4, 9, 'a')],
    'a c',
  ],
  ['the last of each stage', [task('a', 0, 3), task('b', 0, 1), { ...task('c', 3, 4), stage: 1 }], 'a c'],
  ['a chain that ends within one millisecond, written backwards', [task('b', 1, 1, 'a'), task('a', 0, 1)], 'a b'],
  ['what still runs', [task('a', 0, 5), task('b', 0, undefined)], 'b'],
  ['no task that is only planned', [task('a', 0, undefined), task('b', undefined, undefined, 'a')], 'a'],
  ['no daemon that lasts to the end', [{ ...task('db', 0, 9), role: 'daemon' }, task('a', 1, 8)], 'a'],
  [
    'the slowest item of a fan',
    [{ ...task('f', 0, 7), role: 'fan', inside: [task('f0', 0, 7), task('f1', 0, 2)] }],
    'f f0',
  ],
  ['every attempt', [{ ...task('r', 0, 7), role: 'retry', inside: [task('r0', 0, 3), task('r1', 4, 7)] }], 'r r0 r1'],
  [
    'nothing inside a group that is off the path',
    [{ ...task('g', 0, 2), inside: [task('x', 0, 2)] }, task('a', 0, 5)],
    'a',
  ],
])('the critical path has %s', (_, tasks, expected) => {
  expect(namesOn(nodesOf(...tasks))).toEqual(expected.split(' '));
});

test('it follows a chain of 10,000', () => {
  const chain = many(10_000, (index) => task(`t${index}`, index, index + 1, ...(index > 0 ? [`t${index - 1}`] : [])));
  expect(namesOn(nodesOf(...chain))).toHaveLength(10_000);
});
