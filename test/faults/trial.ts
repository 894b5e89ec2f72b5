// One seed: a random workflow runs once undisturbed, and then several times side by side under engines that crash.
import assert from 'node:assert/strict';
import { locksHeldBy } from '../../src/kernel/index.ts';
import { Database } from '../../src/store/database.ts';
import { migrate } from '../../src/store/format.ts';
import { RunLocks } from '../../src/store/locks.ts';
import { Runs } from '../../src/store/runs.ts';
import { essenceOf, prepare, Simulation, Surroundings } from '../support/simulation.ts';
import { randomWorkflow } from './argo-workflows.ts';
import { Chance } from './chance.ts';
import { randomPipeline } from './tekton-pipelines.ts';

const database = new Database(':memory:', 0);
database.exec('PRAGMA foreign_keys = ON');
migrate(database);

/** Daemons come back at the address that they had. */
const addressOf = ({ id }) => `10.0.0.${Number.parseInt(id.slice(0, 2), 16)}`;
const DOWNTIMES_MS = [0, 0, 1500, 7_200_000];

/** In a `racy` trial, timing decides some outcomes, so that all is checked but their being the same. */
export function trialOf(seed) {
  const chance = new Chance(seed);
  const isRacy = chance.oneIn(5);
  const isArgo = !chance.oneIn(3);
  return { chance, isRacy, content: (isArgo ? randomWorkflow : randomPipeline)(chance, isRacy) };
}

/** Throws if a promise is broken. Gives how much happened. */
export async function attempt(seed) {
  const { chance, isRacy, content } = trialOf(seed);
  const version = await prepare(content);
  const calm = new Simulation(version);
  await calm.run({ addressOf });

  database.exec('DELETE FROM runs');
  const home = { surroundings: new Surroundings(), live: new Set(), holders: new Map(), crashes: 0, waits: 0 };
  const count = JSON.stringify(content).includes('synchronization') ? 1 + chance.below(3) : 1;
  const runs = Array.from({ length: count }, () => new Simulation(version, { surroundings: home.surroundings }));
  for (const run of runs) {
    if (isRacy && chance.oneIn(2))
      run.send([{ at: chance.below(9000), kind: chance.pick(['drain', 'stop', 'terminate']) }]);
  }
  const crashesOf = () =>
    chance.some(4, () => ({
      at: chance.below(Math.ceil(calm.writes / chance.pick([1, 2, 4]))),
      how: chance.pick(['before', 'before', 'after', 'after', 'halt']),
      downtimeMs: chance.pick(DOWNTIMES_MS),
    }));
  await home.surroundings.until(
    Promise.all(runs.map((run, index) => survive(run, `run-${index}`, crashesOf(), chance.pick([1, 2, 16]), home))),
  );

  for (const run of runs) {
    const unfinished = [...run.history.nodes.values()].filter(({ outcome }) => !outcome);
    assert.deepEqual(
      unfinished.map(({ name }) => name),
      [],
      'nodes never ended',
    );
    assert.ok((await run.resource()).status);
    if (!isRacy) assert.deepEqual(outcomeOf(run), outcomeOf(calm));
  }
  const steps = runs.reduce((sum, { starts }) => sum + starts.length, 0);
  return { runs: count, compared: isRacy ? 0 : count, crashes: home.crashes, lockWaits: home.waits, steps };
}

/** Whether the cache answers depends on which run came first. What it answers must not. */
function outcomeOf({ history, starts }) {
  const { nodes, shared } = essenceOf(history);
  const isMemoized = (key) => history.node(key).facts?.has('memo');
  for (const [key, node] of Object.entries(nodes)) if (isMemoized(key)) delete node.notes;
  const said = starts.filter(({ key }) => !isMemoized(key)).map(({ key, name, say }) => `${key} ${name} ${say}`);
  return { nodes, shared, said: new Set(said) };
}

/** Takes a run to its end, with one engine after another, on the store's own locks. */
async function survive(run, uid, crashes, jobs, home) {
  const { clock } = home.surroundings;
  const stored = new Runs(database).add({ ...run.identity, uid, dialect: '', kind: '' }, { launch: {}, sources: [] });
  // Looking at other runs' locks twenty times a second would be most of the work.
  const seldom = { now: () => clock.now(), at: (_, callback) => clock.at(clock.now() + 1000, callback) };
  for (const crash of [...crashes, undefined]) {
    const watch = watching(run, uid, home.holders);
    const onFailure = (error) => assert.fail(error);
    const real = new RunLocks(database, stored.id, {
      isLive: (other) => home.live.has(other),
      history: () => run.history,
      onFailure,
      clock: seldom,
    });
    let isKilled = false;
    const locks = {
      acquire: (key, request, signal, onWait) => real.acquire(key, request, signal, () => (home.waits++, onWait())),
      release: (key) => isKilled || real.release(key),
    };
    const writesBefore = run.writes;
    home.live.add(uid);
    const hasEnded = await run.engine({ crash, jobs, locks, addressOf, onKill: () => (isKilled = true), ...watch });
    home.live.delete(uid);
    if (watch.faults.length > 0) assert.fail(watch.faults.join('\n'));
    // Closing the locks would hide a leak, so that is only for an engine that was halted as the run ended.
    if (hasEnded && run.writes - writesBefore > crash?.at) real.close();
    if (hasEnded)
      return assert.deepEqual(database.all('SELECT * FROM lock_tickets WHERE run = ?', stored.id), [], 'a lock leaked');
    // What a killed engine held is left for others to find.
    if (!isKilled) real.close();
    home.crashes++;
    await new Promise((resolve) => clock.at(clock.now() + crash.downtimeMs, resolve));
  }
}

/** Checks each container as it starts against what is committed, and against the pods of every run that are going. */
function watching(run, uid, holders) {
  const faults = [];
  const started = new Set();
  const onStart = ({ key, name, label }) => {
    const node = run.history.nodes.get(key);
    if (!node) return faults.push(`${label} started before the journal knew of its node`);
    if (node.pod || node.containers?.get(name)?.result) faults.push(`${label} had finished, and ran again`);
    if (started.size === started.add(`${key}/${name}`).size) faults.push(`${label} started twice under one engine`);

    const held = [];
    for (let above = node; above; above = above.parent)
      held.push(...locksHeldBy(above).map((lock) => ({ ...lock, holder: `${uid}/${above.key}` })));
    holders.set(`${uid}/${key}`, held);
    for (const { name: lock, limit } of held) {
      const inside = new Set([...holders.values()].flat().flatMap((each) => (each.name === lock ? each.holder : [])));
      if (inside.size > limit) faults.push(`${label} started with ${inside.size} inside ${lock}`);
    }
  };
  return { faults, onStart, onPodEnd: (key) => holders.delete(`${uid}/${key}`) };
}
