import { distinct } from '../builtins/collections.ts';
import { defineFunction } from '../function.ts';
import { deepEqual } from '../go/equal.ts';
import { formatValue } from '../go/format.ts';
import { spendSteps } from '../limits.ts';
import type { Value } from '../value.ts';
import { withMust } from './aliases.ts';
import { isEmpty } from './cast.ts';
import { asList } from './lists.ts';

function holds(items: Value[], wanted: Value): boolean {
  return items.some((item) => deepEqual(item, wanted));
}

/** Zero and minus zero are equal, and print apart. */
const printOf = (item: Value) => (item === 0 ? '0' : formatValue(item));

export const listFilterFunctions = [
  ...withMust(
    defineFunction({
      name: 'has',
      params: ['item: any', 'list: any'],
      returns: 'bool',
      summary: 'Whether the list holds the item. Types must match: `1` is not `1.0`, and numbers from JSON are floats.',
      example: ["sprig.has('arm64', ['amd64', 'arm64'])", 'true'],
      subjectLast: true,
      run: (item, list) => list !== null && holds(asList(list), item),
    }),
  ),
  ...withMust(
    defineFunction({
      name: 'without',
      params: ['list: any', '...items: any'],
      returns: 'list',
      summary: 'Leaves out the given items, compared as by `has`.',
      example: ["sprig.without(['dev', 'prod'], 'prod')", '["dev"]'],
      run(list, unwanted) {
        const items = asList(list);
        spendSteps(items.length * unwanted.length);
        return items.filter((item) => !holds(unwanted, item));
      },
    }),
  ),
  ...withMust(
    defineFunction({
      name: 'uniq',
      params: ['list: any'],
      returns: 'list',
      summary: 'Leaves out repeats, compared as by `has`.',
      example: ["sprig.uniq(['a', 'b', 'a'])", '["a","b"]'],
      run: (list) => distinct(asList(list), printOf, deepEqual),
    }),
  ),
  ...withMust(
    defineFunction({
      name: 'compact',
      params: ['list: any'],
      returns: 'list',
      summary: 'Leaves out the items that are `empty`.',
      example: ["sprig.compact(['a', '', 'b'])", '["a","b"]'],
      run: (list) => asList(list).filter((item) => !isEmpty(item)),
    }),
  ),
];
