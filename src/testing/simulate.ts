// Takes one test's run to its end: the real interpreter and kernel, with mocks for pods and a virtual clock.
import { configSourceFor } from '../dialect/index.ts';
import { valueReaderFor } from '../engine/input/mocking.ts';
import type { PreparedRun } from '../engine/input/selection.ts';
import { withTimeFrom } from '../expr/go/clock.ts';
import {
  execute,
  Limiter,
  History,
  type JournalEvent,
  type Mocks,
  type NodeRecord,
  type RunSetup,
} from '../kernel/index.ts';
import { hasRealAnswer, pathOf, Positions, ScriptedMocks, type MockSetup } from '../mocks/index.ts';
import { createMockDriver, MOCK_ARTIFACTS, refuseConnection, VirtualClock } from '../runtimes/mock/index.ts';
import { memoryCache, memoryLocks } from './memory.ts';
import type { TestOptions } from './suite.ts';
import { Transcript } from './transcript.ts';

/** More than tests use, so that only the pipeline's own limits make one task wait for another. */
const JOBS = 1000;
const MOST_ATTEMPTS = 1000;
/** Hooks look at the clock each second, so a run that hangs beside one never falls quiet. */
const MOST_IDLE_TIMERS = 100_000;
const UID = '00000000-0000-4000-8000-000000000000';

export interface Scene extends Pick<MockSetup, 'blueprint' | 'mocks' | 'onPod'> {
  readonly run: PreparedRun;
  readonly startsAt: number;
  readonly stopAfterMs?: number;
  /** Ends a generated name. */
  readonly suffix: string;
  readonly mask?: RunSetup['mask'];
  /** The nodes whose pods start only when nothing else can go on at that moment. */
  readonly slowKeys?: ReadonlySet<string>;
}

export interface Simulation {
  readonly transcript: Transcript;
  readonly mocks: ScriptedMocks;
  /** Why the run can never end, if it can't. */
  readonly endless?: { readonly message: string; readonly hint: string };
}

export async function simulate(scene: Scene, options: TestOptions): Promise<Simulation> {
  const { run, blueprint, mocks: bound, startsAt, stopAfterMs, onPod } = scene;
  const clock = new VirtualClock(startsAt);
  const valuesOf = await valueReaderFor(run.resource);
  const mocks = new ScriptedMocks({
    blueprint,
    mocks: bound,
    mode: 'test',
    onPod,
    clock,
    paramsOf: (node) => valuesOf(node).inputs,
  });
  const config = configSourceFor(run.resource, run.project.library);
  const real = bound.some(hasRealAnswer)
    ? await (await import('./real-steps.ts')).openRealSteps(run, { clock, config }, options)
    : undefined;

  const transcript = new Transcript(blueprint, valuesOf);
  const halt = new AbortController();
  let endless: Simulation['endless'];
  const giveUp = (why: NonNullable<Simulation['endless']>): void => {
    endless ??= why;
    halt.abort(new Error(why.message));
  };
  const positions = new Positions(blueprint);
  const observe = (event: JournalEvent, history: History): void => {
    clock.stir();
    if (halt.signal.aborted) return;
    transcript.see(event, history);
    const node = event.type === 'start' ? history.node(event.key) : undefined;
    const position = node?.parent && node.parent.children.length > MOST_ATTEMPTS ? positions.of(node) : undefined;
    if (position && (position.attempt ?? 0) > MOST_ATTEMPTS)
      giveUp({
        message: `"${pathOf(position)}" is still being retried after ${MOST_ATTEMPTS} attempts`,
        hint: 'give its retryStrategy a limit',
      });
  };
  const setup: RunSetup = {
    journal: { replay: () => new History(), append: () => Promise.resolve(clock.stir()) },
    clock,
    driver: real?.driver ?? createMockDriver(clock),
    jobs: new Limiter(real ? (options.jobs ?? 16) : JOBS),
    locks: memoryLocks(),
    world: { artifacts: MOCK_ARTIFACTS, config, connect: refuseConnection, memo: memoryCache(() => clock.now()) },
    halt: halt.signal,
    subscribe: (_, deliver) =>
      stopAfterMs === undefined
        ? () => undefined
        : clock.at(startsAt + stopAfterMs, () => deliver({ kind: 'stop' }, 1)),
    openLog: (key, container) => transcript.openLog(key, container.name),
    observe,
    mask: scene.mask,
  };

  const { name } = run.program;
  const identity = {
    name: 'exact' in name ? name.exact : `${name.prefix}${scene.suffix}`,
    namespace: run.resource.namespace ?? 'default',
    uid: UID,
    createdAt: startsAt,
  };
  await withTimeFrom(clock, async () => {
    const cast = scene.slowKeys ? slowing(mocks, scene.slowKeys, clock) : mocks;
    const finished = execute({ ...run.program.root(identity), startsSuspended: false, mocks: cast }, setup);
    if (!(await clock.runUntil(finished, MOST_IDLE_TIMERS))) giveUp(stuck(transcript.history, positions));
    await finished.catch((error: unknown) => {
      if (!endless) throw error;
    });
  }).finally(() => real?.close());
  return { transcript, mocks, endless };
}

function slowing(mocks: Mocks, keys: ReadonlySet<string>, clock: VirtualClock): Mocks {
  return {
    bypassesCache: mocks.bypassesCache,
    replyTo: (node) => mocks.replyTo(node),
    remarkOn: (pod) => mocks.remarkOn(pod),
    async runPod(node, ...rest) {
      // Even a timer that is due waits until all is quiet.
      if (keys.has(node.key)) await new Promise<void>((resolve) => clock.at(clock.now(), resolve));
      return mocks.runPod(node, ...rest);
    },
  };
}

function stuck({ nodes }: History, positions: Positions): NonNullable<Simulation['endless']> {
  const isOpen = (node: NodeRecord) => !node.outcome && node.ip === undefined;
  const waiting = [...nodes.values()].filter((node) => isOpen(node) && !node.children.some(isOpen));
  const said = waiting.slice(0, 3).map((node) => {
    const position = positions.of(node);
    return `"${position ? pathOf(position) : node.name}" ${node.waiting ? `is ${node.waiting.reason}` : 'hangs'}`;
  });
  return {
    message: `the run never ends: ${said.join(', ')}${waiting.length > said.length ? ' and more' : ''}`,
    hint: 'no timeout ends the wait; add one to the pipeline, or end the run with "stopAfter"',
  };
}
