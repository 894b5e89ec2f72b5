import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { ValueError } from '../errors.ts';
import { writeJson } from '../go/json-write.ts';
import { resetBudget } from '../limits.ts';
import { jsonpathFunctions } from './index.ts';

const DOCUMENT = {
  name: 'büild',
  'dry-run': true,
  owner: null,
  jobs: [
    { id: 'lint', secs: 12, ok: true, tags: ['go'] },
    { id: 'test', secs: 340, ok: false, tags: [] },
    { id: 'pack', secs: 45, note: null },
  ],
  pools: { small: { cpu: 1 }, large: { cpu: 16 } },
  grid: [
    [1, 2],
    [3, null],
  ],
  ports: [80, 443, 8080, 9090],
};

function query(path, document = DOCUMENT) {
  resetBudget();
  return JSON.parse(writeJson(jsonpathFunctions[0].call([JSON.stringify(document), path])));
}

describe('gives what Argo gives', () => {
  test.each([
    ['$.dry-run', true],
    ['$.owner', null],
    ['$["pools"].[\'large\'].cpu', 16],
    ['$.jobs[-1].id', 'pack'],
    ['$.name.length', 6],
    ['$.pools.length', 2],
    ['$.pools.*.cpu', [16, 1]],
    ['$.jobs[*].note', []],
    [
      '$.grid[*]',
      [
        [1, 2],
        [3, null],
      ],
    ],
    [
      '$.grid[*][*]',
      [
        [1, 2],
        [3, null],
      ],
    ],
    ['$.grid[*][1]', [2]],
    ['$.grid[0:2][1]', [3, null]],
    ['$.ports[ 3, 0, 7 ]', [9090, 80]],
    ["$.jobs[0]['id','nope','secs']", ['lint', 12]],
    ['$.ports[1:-1]', [443, 8080]],
    ['$.ports[-9:9:3]', [80, 9090]],
    ['$.ports[1:4:-2]', [9090, 443]],
    ['$.ports[3:1:-1]', []],
    ['$.ports[(@.length/2):]', [8080, 9090]],
    ['$.ports[(@.length-1)]', 9090],
    ['$.pools[(small)]', { cpu: 1 }],
    ['$..cpu', [16, 1]],
    ['$..tags', ['go']],
    [
      '$.grid..',
      [
        [
          [1, 2],
          [3, null],
        ],
        [1, 2],
        1,
        2,
        [3, null],
        3,
      ],
    ],
    ['$.grid..[0]', [1, 2, 1, 3]],
    ['$.jobs[?(@.ok)].id', ['lint']],
    ['$.jobs[?(!@.ok)].id', ['test']],
    ['$.jobs[?(@.tags)].id', ['lint']],
    ["$.jobs[?(@.id == 'test')][0].secs", 340],
    ['$.jobs[?(@.id != "test" && @.secs >= 45)].id', ['pack']],
    ['$.jobs[?(@.ok || @.secs == 45)].id', ['lint']],
    ['$.jobs[?(@.note == null)].id', ['pack']],
    ["$.jobs[?(@.secs == '12')].id", []],
    ["$.jobs[?(@.id > 'a')].id", []],
    ["$.jobs[?(@.id =~ '^\\w.[ns]t$')].id", ['lint', 'test']],
    ['$.jobs[?(@.secs * 2 + 1 > $.ports[0])].id', ['test', 'pack']],
    ['$.jobs[?(@.secs in [12,45])].id', ['lint', 'pack']],
    ['$.jobs[?(@.nope not in [1])].id', ['lint', 'test', 'pack']],
    ['$.jobs[?(!(@.secs % 2 == 0))].id', ['pack']],
    ['$.pools[?(@ == {"cpu":1})]', [{ cpu: 1 }]],
  ])('%s', (path, expected) => expect(query(path)).toEqual(expected));
});

describe('finds what Argo misses', () => {
  const items = [
    { kind: 'Pod', 'dry-run': true, n: 5 },
    { kind: 'Job', 'dry-run': false, n: 1 },
  ];
  test.each([
    "$[?(@.kind == 'Pod')].n",
    '$[?(@.dry-run == true)].n',
    "$[?(@['kind'] in ['Pod'])].n",
    '$[?((@.n > 2) && (@.n < 9))].n',
    '$[?(@.n - 2 - 1 == 2)].n',
  ])('%s', (path) => expect(query(path, items)).toEqual([5]));
});

test.each([
  ['$.nope', 'found no key "nope"'],
  ['$.constructor', 'found no key "constructor"'],
  ['$.ports[4]', 'no index 4 in a list of 4'],
  ['$.name[0]', 'needs a list for the index 0, and found string'],
  ['$.owner.id', 'needs a map for the key "id", and found nil'],
  ['$.ports[::0]', 'step of 0'],
  ["$.ports[0,'a']", 'all keys or all indexes'],
  ['.name', 'needs "$" at ".name"'],
  ['$.ports[', 'at its end'],
  ['$.jobs[?(@.id = 1)]', 'needs ")" at "= 1)]"'],
  ['$.jobs[?(@.id =~ /t/)]', 'needs a value at "/t/)]"'],
])('%s fails: %s', (path, message) => expect(() => query(path)).toThrow(message));

test('refuses a path that is too deep or too costly', () => {
  expect(() => query(`$[?(${'('.repeat(5000)})]`)).toThrow('250 steps');
  const nested = JSON.parse('['.repeat(200) + ']'.repeat(200));
  expect(() => query('$..*..*..*..*..*..nope', nested)).toThrow('budget exceeded');
});

test('any path gives a value or a ValueError', () => {
  const piece = fc.constantFrom(..."$ @ . .. * [ ] ( ) ?( ' , : ! == && - 0 1 jobs ports length in { }".split(' '));
  fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      try {
        query(`$.jobs${pieces.join('')}`);
      } catch (error) {
        expect(error).toBeInstanceOf(ValueError);
      }
    }),
    { numRuns: 2000 },
  );
});
