import { ValueError } from '../errors.ts';
import { conversionHint, defineFunction } from '../function.ts';
import { spendSteps } from '../limits.ts';
import { itemsOf, typedLike, typedList, typeNameOf, type Value } from '../value.ts';
import { withAliases, withMust } from './aliases.ts';
import { toInt } from './cast.ts';

/** These functions are declared to take anything, as in Go, where only that admits lists of every element type. */
export function asList(value: Value): Value[] {
  const items = itemsOf(value);
  if (items) return items;
  throw new ValueError(`needs a list, not ${typeNameOf(value)}`, conversionHint(typeNameOf(value), 'list'));
}

function concat(lists: Value[][]): Value[] {
  for (const list of lists) spendSteps(list.length);
  return ([] as Value[]).concat(...lists);
}

export const listFunctions = [
  ...withAliases(
    defineFunction({
      name: 'list',
      params: ['...items: any'],
      returns: 'list',
      summary: 'A list of the arguments.',
      example: ["sprig.list('a', 1)", '["a",1]'],
      run: (items) => items,
    }),
    'tuple',
  ),
  ...withMust(
    defineFunction({
      name: 'first',
      params: ['list: any'],
      returns: 'any',
      summary: 'The first item, or nil if there is none.',
      example: ["sprig.first(['a', 'b'])", 'a'],
      run: (list) => asList(list)[0] ?? null,
    }),
  ),
  ...withMust(
    defineFunction({
      name: 'last',
      params: ['list: any'],
      returns: 'any',
      summary: 'The last item, or nil if there is none.',
      example: ["sprig.last(['a', 'b'])", 'b'],
      run: (list) => asList(list).at(-1) ?? null,
    }),
  ),
  ...withMust(
    defineFunction({
      name: 'rest',
      params: ['list: any'],
      returns: 'list',
      summary: 'All but the first item.',
      example: ['sprig.rest([7, 8, 9])', '[8,9]'],
      run: (list) => asList(list).slice(1),
    }),
  ),
  ...withMust(
    defineFunction({
      name: 'initial',
      params: ['list: any'],
      returns: 'list',
      summary: 'All but the last item.',
      example: ['sprig.initial([7, 8, 9])', '[7,8]'],
      run: (list) => asList(list).slice(0, -1),
    }),
  ),
  ...withAliases(
    defineFunction({
      name: 'append',
      params: ['list: any', 'item: any'],
      returns: 'list',
      summary: 'A new list with the item at its end.',
      example: ["sprig.append(['test'], '-v')", '["test","-v"]'],
      run: (list, item) => concat([asList(list), [item]]),
    }),
    'mustAppend',
    'push',
    'mustPush',
  ),
  ...withMust(
    defineFunction({
      name: 'prepend',
      params: ['list: any', 'item: any'],
      returns: 'list',
      summary: 'A new list with the item at its start.',
      example: ["sprig.prepend(['test'], 'go')", '["go","test"]'],
      run: (list, item) => concat([[item], asList(list)]),
    }),
  ),
  defineFunction({
    name: 'concat',
    params: ['...lists: any'],
    returns: 'list',
    summary: 'The items of all the lists, in one.',
    example: ['sprig.concat([7], [8, 9])', '[7,8,9]'],
    run: (lists) => concat(lists.map(asList)),
  }),
  ...withMust(
    defineFunction({
      name: 'reverse',
      params: ['list: any'],
      returns: 'list',
      summary: 'The items in reverse order.',
      example: ['sprig.reverse([7, 8, 9])', '[9,8,7]'],
      run: (list) => asList(list).toReversed(),
    }),
  ),
  ...withMust(
    defineFunction({
      name: 'slice',
      params: ['list: any', '...bounds: any'],
      returns: 'any',
      summary: 'The items from a start up to an end, both optional. An empty list gives nil.',
      example: ['sprig.slice([6, 7, 8, 9], 1, 3)', '[7,8]'],
      run(list, bounds) {
        const items = asList(list);
        if (items.length === 0) return null;
        const [start = 0n, end = BigInt(items.length)] = bounds.map(toInt);
        if (start < 0 || start > end || end > items.length) {
          throw new ValueError(`${start} to ${end} is out of range for a list of ${items.length}`);
        }
        if (list instanceof Uint8Array) return list.subarray(Number(start), Number(end));
        return typedLike(items, items.slice(Number(start), Number(end)));
      },
    }),
  ),
  ...withMust(
    defineFunction({
      name: 'chunk',
      params: ['size: int', 'list: any'],
      returns: 'list',
      summary: 'Cuts a list into lists of a size. The last may be shorter.',
      example: ['sprig.chunk(2, [7, 8, 9])', '[[7,8],[9]]'],
      subjectLast: true,
      run(size, list) {
        const items = asList(list);
        if (size < 1) throw new ValueError(`the size must be at least 1, not ${size}`);
        const step = Number(size);
        const chunkAt = (_: unknown, index: number) => items.slice(index * step, (index + 1) * step);
        return typedList('[]interface {}', Array.from({ length: Math.ceil(items.length / step) }, chunkAt));
      },
    }),
  ),
];
