// A run of either dialect with the real checker, interpreter and kernel, on actors and a virtual clock. Its engine can
// be killed at any write to the journal, and the next one takes over.
import { configSourceFor } from '../../src/dialect/index.ts';
import { checkProject, openProject, prepareRuns, resourceOf } from '../../src/engine/index.ts';
import { textsOf } from '../../src/engine/input/selection.ts';
import { execute, History, Limiter } from '../../src/kernel/index.ts';
import { formatDiagnostic, readResources, Report, Source } from '../../src/manifests/index.ts';
import { MOCK_ARTIFACTS, VirtualClock } from '../../src/runtimes/mock/index.ts';
import { memoryCache, memoryLocks } from '../../src/testing/memory.ts';
import { actors } from './actors.ts';
import { Crash } from './kernel.ts';

const MOST_IDLE_TIMERS = 20_000;

/** `content` is text, or an object that is written as JSON. */
export async function prepare(content, params = {}) {
  const report = new Report();
  const text = typeof content === 'string' ? content : JSON.stringify(content, null, 1);
  const start = {
    params: textsOf(Object.entries(params), '-p'),
    workspaces: new Map(),
    resources: new Map(),
    gitImage: '',
  };
  const resources = readResources({ source: new Source('test.yaml', `${text}\n`), discovered: false }, report);
  const project = await openProject(resources, { keepUnresolved: false, start }, report);
  await checkProject(project, report);
  const [run] = await prepareRuns(project, start, report);
  const errors = report.diagnostics.filter(({ severity }) => severity === 'error');
  if (errors.length > 0) throw new Error(errors.map((error) => formatDiagnostic(error)).join('\n'));
  return run;
}

/** What runs share. */
export class Surroundings {
  clock = new VirtualClock();
  memo = memoryCache(() => this.clock.now());

  /** Lets time pass until `work` has settled. */
  async until(work) {
    if (!(await this.clock.runUntil(work, MOST_IDLE_TIMERS))) throw new Error('the run is stuck');
    return work;
  }
}

export class Simulation {
  /** Every container that has started, under any engine. `at` is in seconds. */
  starts = [];
  /** What the journal holds, which lags behind what an engine knows. */
  history = new History();
  writes = 0;
  mostAtOnce = 0;
  version;
  readonly identity;
  readonly surroundings;
  readonly #segments: string[] = [];
  readonly #signals = [];
  #deliver;

  constructor(version, { name = 'wf', uid = 'uid', surroundings = new Surroundings() } = {}) {
    this.version = version;
    this.identity = { name, namespace: 'default', uid, createdAt: 0 };
    this.surroundings = surroundings;
  }

  get events() {
    return this.#segments.flatMap((segment) => JSON.parse(segment));
  }

  /** The run as upstream's resource. */
  async resource() {
    const run = { ...this.identity, dialect: this.version.resource.group };
    return JSON.parse(JSON.stringify(await resourceOf(run, this.history)));
  }

  commit(segment) {
    const text = JSON.stringify(segment);
    this.#segments.push(text);
    for (const event of JSON.parse(text)) this.history.apply(event);
  }

  /** Sends each signal `at` so many milliseconds from now, whether an engine is there or not. */
  send(signals) {
    const { clock } = this.surroundings;
    for (const { at, ...signal } of signals) {
      clock.at(clock.now() + at, () => {
        const id = this.#signals.push(signal);
        this.#deliver?.(signal, id);
      });
    }
  }

  /** Runs one engine, with time passing. */
  run(options?) {
    return this.surroundings.until(this.engine(options));
  }

  /**
   * Gives whether the run ended. `crash.at` counts this engine's writes, and `crash.how` is a kill `before` or `after`
   * that one's commit, or a `halt` as by SIGTERM. `onStart` and `onPodEnd` watch the pods.
   */
  async engine({ crash, jobs = 16, locks = memoryLocks(), onKill, onStart, onPodEnd, ...casting } = {}) {
    const { clock, memo } = this.surroundings;
    const { program, resource, project } = this.version;
    const halt = new AbortController();
    const firstWrite = this.writes;
    const append = async (segment) => {
      clock.stir();
      const how = this.writes++ - firstWrite === crash?.at ? crash.how : undefined;
      if (how !== 'before') this.commit(segment);
      if (how === 'halt') halt.abort(new Crash());
      if (how !== 'before' && how !== 'after') return;
      onKill?.();
      throw new Crash();
    };
    const cast = actors(clock, {
      addressOf: () => `10.0.0.${this.starts.length}`,
      ...casting,
      onStart: ({ name, label }, { say }, plan, { id: key }) => {
        const start = { key, name, label, plan, say, at: clock.now() / 1000 };
        this.starts.push(start);
        onStart?.(start);
      },
    });
    let running = 0;
    const run = async (plan, attempt) => {
      this.mostAtOnce = Math.max(this.mostAtOnce, ++running);
      const result = await cast.run(plan, attempt);
      running--;
      onPodEnd?.(attempt.id);
      return result;
    };
    const finished = execute(program.root(this.identity), {
      journal: { replay: () => new History(this.events), append },
      clock,
      driver: { ...cast, run },
      jobs: new Limiter(jobs),
      halt: halt.signal,
      locks,
      world: { artifacts: MOCK_ARTIFACTS, config: configSourceFor(resource, project.library), memo },
      subscribe: (after, deliver) => this.#subscribe(after, deliver),
      observe: () => clock.stir(),
    });
    return finished.then(
      () => true,
      (error) => (error instanceof Crash ? false : Promise.reject(error)),
    );
  }

  #subscribe(after, deliver) {
    for (const [index, signal] of this.#signals.entries()) if (index >= after) deliver(signal, index + 1);
    this.#deliver = deliver;
    return () => (this.#deliver = undefined);
  }
}

/** All that a history says, but for times and the order in which nodes started. */
export function essenceOf({ nodes, shared }) {
  const all = [...nodes.values()].map(({ key, name, kind, info, outcome, notes, facts }) => [
    key,
    { name, kind, info, outcome, inputs: facts?.get('inputs'), notes: notes && Object.fromEntries(notes) },
  ]);
  return JSON.parse(JSON.stringify({ nodes: Object.fromEntries(all), shared: Object.fromEntries(shared) }));
}
