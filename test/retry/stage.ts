// Runs and retries of both dialects with the real interpreters and kernel, on pods that only act out their `args`.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { pathOf } from '../../src/cli/node-names.ts';
import { checkProject, openProject, prepareRuns, resourceOf } from '../../src/engine/index.ts';
import { decideRetry } from '../../src/engine/retry-decision.ts';
import { textsOf } from '../../src/engine/selection.ts';
import { execute, History, Limiter, systemClock } from '../../src/kernel/index.ts';
import { readResources, Report, Source } from '../../src/manifests/index.ts';
import { onAbort } from '../../src/system/index.ts';
import { Crash } from '../support/kernel.ts';

const IDENTITY = { name: 'run', namespace: 'default', uid: 'a-run-of-a-test', createdAt: 0 };

async function prepare(content, params = {}) {
  const report = new Report();
  const source = new Source('test.yaml', `${JSON.stringify(content, null, 1)}\n`);
  const options = {
    params: textsOf(Object.entries(params), '-p'),
    workspaces: new Map(),
    resources: new Map(),
    gitImage: '',
  };
  const resources = readResources({ source, discovered: false }, report);
  const project = await openProject(resources, { keepUnresolved: false, start: options }, report);
  await checkProject(project, report);
  const [run] = await prepareRuns(project, options, report);
  if (report.errorCount > 0) throw new Error(report.diagnostics.map(({ message }) => message).join('\n'));
  return run;
}

const textOf = (value) =>
  [value]
    .flat()
    .map((part) => part.text ?? part.path ?? part)
    .join('');

/** A pod says its one argument, and writes it to every output. It fails if that is `broken`, and hangs if `stuck`. */
export class Stage {
  broken = new Set<string>();
  stuck = new Set<string>();
  /** What each pod of the last run or retry said, in the order of their starts. */
  said: string[] = [];
  mostAtOnce = 0;
  signal: (signal) => void = () => undefined;
  #segments: string[] = [];
  #running = 0;
  #version;
  #memo = new Map();

  get history() {
    return new History(this.#events());
  }

  async run(content, { params, broken = [], stuck = [], ...options } = {}) {
    [this.broken, this.stuck] = [new Set(broken), new Set(stuck)];
    this.#version = await prepare(content, params);
    return this.resume(options);
  }

  /** With no `content`, nothing was edited. `from` holds paths. */
  async retry(content?, { params, broken = [], from = [], crashAt, ...choices } = {}) {
    [this.broken, this.stuck, this.said] = [new Set(broken), new Set(), []];
    const after = content && (await prepare(content, params));
    const keys = ({ nodes }) => [...nodes.values()].filter((node) => from.includes(pathOf(node))).map(({ key }) => key);
    const run = { identity: IDENTITY, history: this.history, before: this.#version, after };
    const plan = await decideRetry(run, { ...choices, from: keys });
    if (!plan) return undefined;
    const paths = (nodes) => nodes.map((node) => pathOf(node)).sort();
    const told = {
      reused: paths(plan.reused),
      reasons: Object.fromEntries(plan.reruns.map(({ node, reason }) => [pathOf(node), reason])),
      followers: paths(plan.followers),
      removed: paths(plan.removed),
      overwritten: plan.overwritten.map(({ path, node, writer }) => [path, node.name, writer.name]),
      events: plan.events,
    };
    this.#segments.push(JSON.stringify(plan.events));
    this.#version = after ?? this.#version;
    return { ...told, ...(await this.resume({ crashAt })) };
  }

  async resume({ crashAt = Infinity } = {}) {
    let commits = 0;
    const append = async (segment) => {
      if (commits++ >= crashAt) throw new Crash();
      this.#segments.push(JSON.stringify(segment));
    };
    const artifacts = { removeAll: async () => new Map(), list: async () => ['kept'] };
    const memo = {
      get: async (_, key) => this.#memo.get(key),
      put: async (_, key, value) => void this.#memo.set(key, { value, storedAt: Date.now() }),
    };
    await execute(this.#version.program.root(IDENTITY), {
      journal: { read: () => this.#events(), append },
      clock: systemClock,
      driver: { run: (plan, attempt) => this.#act(plan, attempt), remove: async () => undefined },
      jobs: new Limiter(16),
      halt: new AbortController().signal,
      locks: { acquire: async () => true, release: () => undefined },
      world: { artifacts, memo },
      subscribe: (_, deliver) => ((this.signal = deliver), () => undefined),
    }).catch((error) => {
      if (!(error instanceof Crash)) throw error;
    });
    const { history } = this;
    const resource = await resourceOf({ ...IDENTITY, dialect: this.#version.resource.group }, history);
    const ran = this.said.toSorted();
    return { phase: history.root?.outcome?.phase, ran, resource: JSON.parse(JSON.stringify(resource)) };
  }

  #events() {
    return this.#segments.flatMap((segment) => JSON.parse(segment));
  }

  async #act(plan, attempt) {
    const [main] = plan.containers;
    const text = textOf(main.args[0]);
    const startedAt = Date.now();
    this.said.push(text);
    attempt.onContainerStart(main);
    this.mostAtOnce = Math.max(this.mostAtOnce, ++this.#running);
    await nextTurn();
    const exitCode = this.broken.has(text) ? 1 : 0;
    const hangs = exitCode === 0 && (plan.daemon || this.stuck.has(text));
    if (hangs && plan.daemon) attempt.onReady(`10.0.0.${attempt.generation + 1}`);
    if (hangs) await new Promise((resolve) => onAbort(attempt.signal, resolve));
    this.#running--;
    const written = (outputs = []) =>
      exitCode ? [] : outputs.filter(({ path }) => path.endsWith('/r')).map(({ name }) => ({ name, value: text }));
    const container = {
      name: main.name,
      label: main.label,
      role: 'main',
      state: hangs ? 'stopped' : 'exited',
      exitCode,
      startedAt,
      stdout: main.captureStdout ? text : undefined,
      outputs: written(main.outputs),
      artifacts: main.artifacts?.map(({ name, to }) => ({ name, location: to })),
    };
    const outcome = hangs ? 'stopped' : exitCode ? 'failed' : 'succeeded';
    return { outcome, containers: [container], outputs: written(plan.outputs) };
  }
}

/** An Argo template, and a call of it. */
export const SAY = {
  name: 'say',
  inputs: { parameters: [{ name: 'text' }] },
  container: { image: 'actor', args: ['{{inputs.parameters.text}}'] },
  outputs: { parameters: [{ name: 'r', valueFrom: { path: '/r' } }] },
};

export function say(name, text = name, more = {}) {
  return { name, template: 'say', arguments: { parameters: [{ name: 'text', value: text }] }, ...more };
}

/** A Tekton pipeline task. */
export function sayTask(name, text = name, { params = [], ...more } = {}) {
  const step = { name: 's', image: 'actor', command: ['say'], args: ['$(params.text)'] };
  const taskSpec = { params: [{ name: 'text' }], results: [{ name: 'r' }], steps: [step] };
  return { name, params: more.matrix ? params : [{ name: 'text', value: text }], taskSpec, ...more };
}
