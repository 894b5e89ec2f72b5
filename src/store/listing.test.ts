import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { repository, scratchFolder } from '../../test/support/windlass.ts';
import { ROOT_KEY } from '../kernel/index.ts';
import { Database } from './database.ts';
import { Store, type Clues } from './index.ts';

function open(home = scratchFolder()) {
  const store = new Store(home);
  onTestFinished(() => store.close());
  return store;
}

async function filled(count: number, describe: (index: number) => { name; namespace; createdAt; labels }) {
  const store = open();
  for (let index = 0; index < count; index++) {
    const { labels, ...run } = describe(index);
    const stored = store.runs.add(
      { ...run, uid: `uid-${index}`, dialect: 'd', kind: 'K' },
      { launch: {}, sources: [] },
    );
    await store
      .journalOf(stored, {})
      .append([{ type: 'start', key: ROOT_KEY, name: '', kind: '', at: 0, info: { labels } }]);
  }
  return store;
}

test('the candidates hold every run that fits the clues, newest first, whatever the clock did', async () => {
  const store = await filled(120, (index) => ({
    name: `run-"${index % 11}é-${index}`,
    namespace: `n${index % 3}`,
    createdAt: (index * 37) % 100,
    labels: index % 2 ? { a: `${index % 5}` } : { b: '' },
  }));
  const all = [...store.listing.candidates({})].flat();
  expect(all).toHaveLength(120);
  const clues = fc.record(
    {
      namespace: fc.constantFrom('n0', 'n1', 'none'),
      labels: fc.array(fc.subarray(['a', 'a=1', 'a=3', 'b=', 'c']), { maxLength: 2 }),
      partOfName: fc.constantFrom('1', 'n-"1', '"10é-1', '-11', '%', 'é'),
      createdAfter: fc.nat(100),
      createdBefore: fc.nat(100),
    },
    { requiredKeys: [] },
  );
  fc.assert(
    fc.property(clues, fc.integer({ min: 1, max: 20 }), (given, count) => {
      const fits = ({ name, namespace, createdAt, labels }) =>
        namespace === (given.namespace ?? namespace) &&
        name.includes(given.partOfName ?? '') &&
        createdAt >= (given.createdAfter ?? 0) &&
        createdAt < (given.createdBefore ?? 100) &&
        (given.labels ?? []).every((terms) =>
          Object.entries(labels).some(
            ([key, value]) => terms.includes(key) || terms.includes(`${key}=${String(value)}`),
          ),
        );
      expect([...store.listing.candidates(given, undefined, count)].flat().filter(fits)).toEqual(all.filter(fits));
    }),
  );
});

test('the rarest clue decides how many runs are read', async () => {
  const store = await filled(600, (index) => ({
    name: index === 3 ? 'needle' : `hay-${index}`,
    namespace: index === 3 ? 'rare' : 'usual',
    createdAt: index,
    labels: { all: 'yes', own: `${index}` },
  }));
  const common = { kinds: ['K'], phases: [null], labels: [['all=yes']] };
  const rare: Clues[] = [
    { namespace: 'rare' },
    { partOfName: 'eedl' },
    { partOfName: 'ee' },
    { name: 'needle' },
    { labels: [['all'], ['own=3']] },
  ];
  for (const clue of rare)
    expect([...store.listing.candidates({ ...common, ...clue })].flat()).toMatchObject([{ name: 'needle' }]);
  store.runs.remove(store.runs.find('needle')!);
  for (const clue of rare) expect([...store.listing.candidates(clue)].flat()).toEqual([]);
});

test('runs that were stored in format 1 are found by label and by name', () => {
  const home = scratchFolder();
  const database = new Database(join(home, 'windlass.db'), 0);
  database.exec(readFileSync(join(repository, 'test/formats/1/windlass.sql'), 'utf8'));
  const fact = JSON.stringify({ type: 'fact', key: ROOT_KEY, name: 'labels', value: [{ name: 'team', value: 'a' }] });
  const first = "number = 0 AND run = (SELECT id FROM runs WHERE name = 'argo-done')";
  database.run(`UPDATE segments SET events = json_insert(events, '$[#]', json(?)) WHERE ${first}`, fact);
  database.close();
  const names = (clues: Clues) => [...listing.candidates(clues)].flat().map(({ name }) => name);
  const { listing } = open(home);
  expect(names({ labels: [['team=a']] })).toEqual(['argo-done']);
  expect(names({ labels: [['tekton.dev/pipeline']] }).sort()).toEqual(['tekton-done', 'tekton-killed']);
  expect(names({ partOfName: 'killed' }).sort()).toEqual(['argo-killed', 'tekton-killed']);
});
