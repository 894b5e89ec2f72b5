import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { scratchFolder, until } from '../../test/support/windlass.ts';
import { ROOT_KEY } from '../kernel/index.ts';
import { Database } from './database.ts';
import { migrate, MIGRATIONS } from './format.ts';
import { LogWriter, readLog, Store } from './index.ts';

const never = new AbortController().signal;

function open(home = scratchFolder()) {
  const store = new Store(home);
  onTestFinished(() => store.close());
  return store;
}

function addRun(store, name, uid = crypto.randomUUID(), sources = []) {
  return store.runs.add(
    { uid, name, namespace: 'default', dialect: 'd', kind: 'K', createdAt: 1 },
    { launch: {}, sources },
  );
}

describe('format', () => {
  test('a store opens whole after a migration', () => {
    const store = open();
    const run = addRun(store, 'old');
    const database = new Database(join(store.home, 'windlass.db'), 0);
    migrate(database, [...MIGRATIONS, (next) => next.exec("ALTER TABLE runs ADD COLUMN colour TEXT DEFAULT 'nobody'")]);
    expect(database.get('SELECT uid, colour FROM runs')).toEqual({ uid: run.uid, colour: 'nobody' });
    database.close();
    expect(() => new Store(store.home)).toThrow(`has format ${MIGRATIONS.length + 1}, and this windlass reads up to`);
  });

  test('a migration that fails changes nothing', () => {
    const store = open();
    addRun(store, 'old');
    const database = new Database(join(store.home, 'windlass.db'), 0);
    expect(() => migrate(database, [...MIGRATIONS, (next) => next.exec('DELETE FROM runs; nonsense')])).toThrow(
      /syntax/,
    );
    database.close();
    expect(open(store.home).runs.find('old')).toBeDefined();
  });
});

describe('runs', () => {
  test('are found by name, newest first, or by an unambiguous start of their id', () => {
    const store = open();
    const [first, second, third] = [
      addRun(store, 'a', 'abcd1'),
      addRun(store, 'a', 'abcd2'),
      addRun(store, 'b', 'ffff0'),
    ];
    const found = ['a', 'abcd1', 'abcd', '@latest', "' OR 1=1 --"].map((reference) => store.runs.find(reference));
    expect(found).toEqual([second, first, undefined, third, undefined]);
  });

  test('keep a source that another run also has', () => {
    const store = open();
    const sources = [{ name: 'f.yaml', text: 'a: 1' }];
    const [gone, kept] = [addRun(store, 'a', 'a', sources), addRun(store, 'b', 'b', sources)];
    store.runs.remove(gone);
    expect(store.runs.inputOf(kept).sources).toEqual(sources);
  });

  test('learn their end and expiry from the journal', async () => {
    const store = open();
    const run = addRun(store, 'a');
    const notes = Array.from({ length: 20_000 }, (_, value) => ({ type: 'note', key: ROOT_KEY, name: 'n', value }));
    await store.journalOf(run, {}).append([{ type: 'start', key: ROOT_KEY, name: 'a', kind: 'K', at: 1 }, ...notes]);
    await store
      .journalOf(run, { failed: 5 })
      .append([{ type: 'end', key: ROOT_KEY, at: 10, outcome: { phase: 'error' } }]);
    expect(store.historyOf(run).root).toMatchObject({ finishedAt: 10, notes: new Map([['n', 19_999]]) });
    expect([store.runs.expired(14), store.runs.expired(15)]).toMatchObject([[], [{ name: 'a', phase: 'error' }]]);
  });

  test('have one writer at a time', () => {
    const store = open();
    const release = store.claim('uid');
    expect([store.isLive('uid'), store.claim('uid')]).toEqual([true, undefined]);
    release();
    expect(store.isLive('uid')).toBe(false);
  });
});

describe('locks', () => {
  function engine(home, name, lingers?) {
    const store = open(home);
    const run = store.runs.find(name) ?? addRun(store, name);
    const die = store.claim(run.uid);
    const locks = store.locksOf(run, (error) => expect.fail(error), lingers);
    onTestFinished(() => locks.close());
    const take = (key, names, { limit = 1, priority = 0, signal = never } = {}) =>
      locks.acquire(key, { locks: names.map((lock) => ({ name: lock, limit })), priority }, signal, () =>
        waited.push(key),
      );
    const waited = [];
    return { locks, take, die, waited, journal: store.journalOf(run, {}) };
  }

  test('go by priority, then by age, across runs', async () => {
    const home = scratchFolder();
    const [a, b] = [engine(home, 'a'), engine(home, 'b')];
    await a.take('holder', ['m']);
    const order = [];
    const queue = [
      [a, 'old', 0],
      [b, 'new', 0],
      [b, 'urgent', 9],
    ].map(async ([run, key, priority]) => {
      await run.take(key, ['m'], { priority });
      order.push(key);
      run.locks.release(key);
    });
    a.locks.release('holder');
    await Promise.all(queue);
    expect(order).toEqual(['urgent', 'old', 'new']);
  });

  test('admit as many as the limit, and are taken all at once', async () => {
    const run = engine(scratchFolder(), 'a');
    await Promise.all([run.take('one', ['s'], { limit: 2 }), run.take('two', ['s'], { limit: 2 })]);
    const both = run.take('both', ['t', 's'], { limit: 2 });
    expect(run.waited).toEqual(['both']);
    run.locks.release('one');
    expect(await both).toBe(true);
  });

  test('that are free go to a holder, ahead of one that waits for what it holds', async () => {
    const run = engine(scratchFolder(), 'a');
    await run.take('outer', ['a']);
    const both = run.take('both', ['a', 'b']);
    await run.take('inner', ['b']);
    expect(run.waited).toEqual(['both']);
    for (const key of ['inner', 'outer']) run.locks.release(key);
    expect(await both).toBe(true);
  });

  test('pass on from a waiter that gives up, and from an owner that dies', async () => {
    const home = scratchFolder();
    const [a, b] = [engine(home, 'a'), engine(home, 'b')];
    await a.take('holder', ['m']);
    const impatient = new AbortController();
    const [first, second] = [b.take('first', ['m'], { signal: impatient.signal }), b.take('second', ['m'])];
    impatient.abort();
    a.die();
    expect([await first, await second]).toEqual([false, true]);
  });

  test('stay with a killed run while its steps go on, but not its places in queues', async () => {
    const home = scratchFolder();
    let [lingers, asked] = [true, 0];
    const [a, b] = [engine(home, 'a'), engine(home, 'b', async () => ++asked > 0 && lingers)];
    await Promise.all([a.take('holder', ['m']), b.take('first', ['n'])]);
    void a.take('waiter', ['n']);
    a.die();
    let isGranted = false;
    const held = b.take('patient', ['m']).then(() => (isGranted = true));
    const next = b.take('second', ['n']);
    await until(() => asked > 1);
    b.locks.release('first');
    expect([await next, isGranted]).toEqual([true, false]);
    lingers = false;
    await held;
  });

  test('that nobody took from a killed run go to its next engine, ahead of those who wait', async () => {
    const home = scratchFolder();
    const [a, b] = [engine(home, 'a'), engine(home, 'b', async () => true)];
    await Promise.all([a.take('holder', ['m']), a.take('unrecorded', ['n'])]);
    await a.journal.append([
      { type: 'start', key: 'holder', name: 'holder', kind: 'k', at: 0 },
      { type: 'fact', key: 'holder', name: 'locked', value: [{ name: 'm', limit: 1 }] },
    ]);
    a.die();
    const [m, n] = [b.take('m', ['m'], { priority: 9 }), b.take('n', ['n'])];
    const next = engine(home, 'a');
    expect([await next.take('holder', ['m']), await n, next.waited]).toEqual([true, true, []]);
    next.locks.release('holder');
    expect(await m).toBe(true);
  });
});

test('a log that a kill cut in mid-frame reads up to there, and takes more', () => {
  const path = join(scratchFolder(), 'log');
  const write = (text) => {
    const writer = new LogWriter(path);
    writer.append({ key: 'k', container: 'c', label: 'a\n"b', stream: 'stdout' }, Buffer.from(text));
    writer.close();
  };
  const texts = () => Array.from(readLog(path), (frame) => `${frame.label}:${frame.read().toString()}`);
  write('one\n');
  appendFileSync(path, '["k","c","l","stdout",100]\nhalf');
  expect(texts()).toEqual(['a\n"b:one\n']);
  write('two\n');
  expect(texts()).toEqual(['a\n"b:one\n', 'a\n"b:two\n']);
});

test.for(['\0'.repeat(100_000), '7\n', '["k","c","l","stdout",-25]\n'])(
  'a log loses only what is damaged: %#',
  (damage) => {
    const path = join(scratchFolder(), 'log');
    const frame = (text) => `["k","c","l","stdout",${text.length},0,0]\n${text}`;
    appendFileSync(path, frame('one\n') + damage + frame('two\n'));
    const writer = new LogWriter(path);
    writer.append({ key: 'k', container: 'c', label: 'l', stream: 'stdout' }, Buffer.from('three\n'));
    writer.close();
    const lost = [];
    const frames = readLog(path, 0, { onDamage: (bytes) => lost.push(bytes) });
    expect([Array.from(frames, (each) => each.read().toString()).join(''), lost]).toEqual([
      'one\ntwo\nthree\n',
      [damage.length],
    ]);
  },
);
