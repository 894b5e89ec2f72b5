import fc from 'fast-check';
import { expect, test } from 'vitest';
import { many, nodesOf } from '../../test/page/nodes.ts';
import { layOut } from './layers.ts';
import { foldsAround, sceneOf } from './scene.ts';

const drawn = (nodes, ...open) => sceneOf(nodes, new Map(open.map((key) => [key, true])));
const linesOf = ({ lines }) => lines.map(({ from, to }) => `${from.label || '•'}>${to.label || '•'}`).sort();
const overlap = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
const holds = (a, b) => a.x <= b.x && a.y <= b.y && a.x + a.width >= b.x + b.width && a.y + a.height >= b.y + b.height;

test('in any graph, boxes lie apart and in bounds, and links run rightwards through no box', () => {
  const size = fc.record({
    width: fc.integer({ min: 6, max: 300 }),
    height: fc.integer({ min: 3, max: 100 }).map((half) => 2 * half),
  });
  fc.assert(
    fc.property(
      fc.array(size, { minLength: 1, maxLength: 25, size: 'max' }),
      fc.array(fc.tuple(fc.nat(), fc.nat()), { maxLength: 50, size: 'max' }),
      (sizes, pairs) => {
        const links = pairs.map((pair) => pair.map((each) => each % sizes.length)).filter(([from, to]) => from > to);
        const { corners, routes, width, height } = layOut(sizes, links);
        const boxes = sizes.map((each, index) => ({ ...each, ...corners[index] }));
        expect(boxes.filter((box) => !holds({ x: 0, y: 0, width, height }, box))).toEqual([]);
        expect(boxes.filter((a) => boxes.some((b) => a !== b && overlap(a, b)))).toEqual([]);
        links.forEach(([from, to], index) => {
          const [route, source, target] = [routes[index], boxes[from], boxes[to]];
          expect(route[0]).toEqual({ x: source.x + source.width, y: source.y + source.height / 2 });
          expect(route.at(-1)).toEqual({ x: target.x, y: target.y + target.height / 2 });
          const pieces = route.slice(1).map(({ x, y }, at) => {
            const before = route[at];
            return { x: before.x, y: Math.min(y, before.y), width: x - before.x, height: Math.abs(y - before.y) };
          });
          expect(
            pieces.filter((piece) => piece.width < 0 || (piece.width > 0 && boxes.some((box) => overlap(piece, box)))),
          ).toEqual([]);
        });
      },
    ),
  );
});

test('a chain is straight, and lines that need not cross do not', () => {
  const { boxes } = drawn(
    nodesOf({ name: 'a' }, { name: 'b' }, { name: 'd', after: ['b'] }, { name: 'c', after: ['a'] }),
  );
  const y = Object.fromEntries(boxes.map((box) => [box.label, box.y]));
  expect([y.c, y.d]).toEqual([y.a, y.b]);
});

test.each([
  [
    'a line that others imply is left out',
    [{ name: 'a' }, { name: 'b', after: ['a'] }, { name: 'c', after: ['a', 'b'] }],
    'a>b b>c',
  ],
  [
    'a stage follows only the ends of the one before',
    [{ name: 'a' }, { name: 'b', after: ['a'] }, { name: 'z', stage: 9 }],
    'a>b b>z',
  ],
  [
    'many to many goes through a junction',
    [{ name: 'a' }, { name: 'b' }, { name: 'c', stage: 1 }, { name: 'd', stage: 1 }],
    'a>• b>• •>c •>d',
  ],
])('%s', (_, tasks, expected) => {
  expect(linesOf(drawn(nodesOf(...tasks)))).toEqual(expected.split(' '));
});

test('a junction pushes no task into a later column', () => {
  const after = ['a', 'b'];
  const { boxes } = drawn(
    nodesOf({ name: 'a' }, { name: 'b' }, { name: 'c', after }, { name: 'd', after }, { name: 'e', after: ['a'] }),
  );
  expect(new Set(boxes.filter(({ kind }) => kind === 'task').map(({ x }) => x)).size).toBe(2);
});

test('a big fan is folded, and opens to a grid inside its frame', () => {
  const nodes = nodesOf({ name: 'fan', role: 'fan', inside: many(100, (index) => ({ name: `i${index}` })) });
  expect(drawn(nodes).boxes).toMatchObject([{ kind: 'folded', members: { length: 100 } }]);
  const [frame, ...items] = drawn(nodes, 'fan').boxes;
  expect(items.filter((item) => holds(frame, item))).toHaveLength(100);
  expect(frame.width).toBeGreaterThan(frame.height);
});

test('many tasks in the same place are bundled, and what hides a node can be opened', () => {
  const middle = many(20, (index) => ({ name: `t${index}`, after: ['first'] }));
  const nodes = nodesOf({ name: 'first' }, ...middle, { name: 'last', after: middle.slice(1).map(({ name }) => name) });
  expect(linesOf(drawn(nodes))).toEqual(['first>t0', 'first>t1 … t19', 't1 … t19>last']);
  const hidden = nodes.find(({ name }) => name === 't7');
  expect(drawn(nodes, ...foldsAround(nodes, hidden)).boxes.map(({ key }) => key)).toContain('t7');
});

test('a chain of 10,000 and nesting 10,000 deep overflow no stack', () => {
  const chain = many(10_000, (index) => ({ name: `t${index}`, after: index > 0 ? [`t${index - 1}`] : [] }));
  expect(drawn(nodesOf(...chain)).lines).toHaveLength(9999);
  const nest = chain.reduce((inner, { name }) => ({ name, inside: [inner] }), { name: 'core' });
  const nodes = nodesOf(nest);
  expect(drawn(nodes, ...foldsAround(nodes, nodes.at(-1))).boxes).toHaveLength(10_001);
});
