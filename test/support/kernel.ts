// A kernel on a virtual clock, with pods that only take time, for tests that crash it at every commit.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { execute, History, Limiter } from '../../src/kernel/index.ts';
import { onAbort } from '../../src/system/index.ts';

export class Crash extends Error {}

export function podPlan(name, { takesMs = 1, fails = false, daemon = false } = {}) {
  return {
    name,
    daemon,
    takesMs,
    fails,
    initContainers: [],
    sidecars: [],
    containers: [{ name: 'main', label: name }],
  };
}

export function podNode(scope, name, options = {}, admit) {
  return scope.nodeIf(admit, { segment: name, name, kind: 'pod', limiters: options.limiters }, async (node) => {
    const { outcome } = await node.runPod(podPlan(name, options));
    return { phase: outcome === 'succeeded' ? 'succeeded' : 'failed', result: outcome };
  });
}

/** What outlives an engine: the journal, the time, the signals sent, and a record of the pods that ran. */
export class Machine {
  segments = [];
  now = 0;
  signals = [];
  started = [];
  mostAtOnce = 0;
  #timers = new Set();
  #running = 0;

  clock = {
    now: () => this.now,
    at: (time, callback) => {
      const timer = { time, callback };
      this.#timers.add(timer);
      return () => this.#timers.delete(timer);
    },
  };

  /** Another run holds every lock until this time. */
  lockedUntil = 0;
  locks = {
    acquire: async (_key, _request, signal) =>
      this.now >= this.lockedUntil ||
      new Promise((resolve) => {
        this.clock.at(this.lockedUntil, () => resolve(true));
        onAbort(signal, () => resolve(false));
      }),
    release: () => undefined,
  };

  get events() {
    return this.segments.flatMap((segment) => JSON.parse(segment));
  }

  /** Runs an engine until the run ends or its commit number `crashAt` is lost. */
  async run(body, { crashAt = Infinity, jobs = 16, halt = new AbortController().signal, ...root } = {}) {
    let commits = 0;
    const append = async (segment) => {
      if (commits++ >= crashAt) throw new Crash();
      this.segments.push(JSON.stringify(segment));
    };
    const finished = execute(
      { name: 'run', kind: 'run', ...root, body: async (scope) => ({ phase: 'succeeded', result: await body(scope) }) },
      {
        journal: { replay: () => new History(this.events), append },
        clock: this.clock,
        driver: { run: (plan, attempt) => this.#runPod(plan, attempt), remove: async () => undefined },
        jobs: new Limiter(jobs),
        halt,
        locks: this.locks,
        world: {},
        subscribe: (after, deliver) => this.#subscribe(after, deliver),
      },
    );
    let over = false;
    void finished.catch(() => undefined).finally(() => (over = true));
    for (let idle = 0, seen = 0; ; await nextTurn()) {
      if (over) break;
      idle = commits === seen ? idle + 1 : 0;
      seen = commits;
      if (idle > 1000) throw new Error('the run is stuck');
      if (idle > 5 && this.#tick()) idle = 0;
    }
    this.#timers.clear();
    return (await finished).root.outcome.result;
  }

  #tick() {
    const [due] = [...this.#timers].sort((a, b) => a.time - b.time);
    if (!due) return false;
    this.#timers.delete(due);
    this.now = Math.max(this.now, due.time);
    due.callback();
    return true;
  }

  #subscribe(after, deliver) {
    const cancels = this.signals
      .slice(after)
      .map(({ at, ...signal }, index) => this.clock.at(at, () => deliver(signal, after + index + 1)));
    return () => cancels.forEach((cancel) => cancel());
  }

  async #runPod(plan, attempt) {
    this.started.push(plan.name);
    this.mostAtOnce = Math.max(this.mostAtOnce, ++this.#running);
    if (plan.daemon) this.clock.at(this.now + plan.takesMs, () => attempt.onReady('10.0.0.1'));
    const outcome = await new Promise((resolve) => {
      const cancel = plan.daemon
        ? undefined
        : this.clock.at(this.now + plan.takesMs, () => resolve(plan.fails ? 'failed' : 'succeeded'));
      onAbort(attempt.signal, () => {
        cancel?.();
        resolve('stopped');
      });
    });
    this.#running--;
    return { outcome, containers: [] };
  }
}
