// The real checker, interpreter and kernel on a virtual clock. A pod acts out its `args` instead of running them.
import { argo } from '../../src/argo/index.ts';
import { History } from '../../src/kernel/index.ts';
import { formatDiagnostic, Library, readResources, Report, Source } from '../../src/manifests/index.ts';
import { onAbort } from '../../src/system/index.ts';
import { Machine } from '../support/kernel.ts';
import { passing, phasesOf, takes } from './workflows.ts';

/** `say` is its output, `write` the content of every output file, and `sleep` is in seconds. */
export function acting(name, acts, more = {}) {
  const args = Object.entries(acts).flatMap(([act, value]) => [act, String(value)]);
  return { name, container: { image: 'actor', args }, ...more };
}

/** Templates that most cases need. */
export const CAST = [
  acting('pass', {}),
  acting('fail', { exit: 1 }),
  acting('error', { error: 'no such image' }),
  acting('echo', { say: '{{inputs.parameters.text}}' }, takes('text')),
  acting('nap', { sleep: '{{inputs.parameters.seconds}}' }, takes('seconds')),
  acting('quit', { exit: '{{inputs.parameters.code}}' }, takes('code')),
];

export const call = (name, template, more = {}) => ({ name, template, ...more });
export const echo = (name, text, more = {}) => call(name, 'echo', { ...passing({ text }), ...more });
export const nap = (name, seconds, more = {}) => call(name, 'nap', { ...passing({ seconds }), ...more });

const textOf = (value) =>
  [value]
    .flat()
    .map((part) => part.text ?? part.path ?? part)
    .join('');

export class Simulation {
  machine = new Machine();
  /** Each pod that started: its label, its plan, the second at which it did and what it said. */
  pods = [];
  mostAtOnce = 0;
  #running = 0;
  #content;

  constructor(content, signals = []) {
    this.#content = typeof content === 'string' ? content : JSON.stringify(content, null, 1);
    this.machine.signals = signals;
  }

  async run(options = {}) {
    const report = new Report();
    const source = new Source('test.yaml', `${this.#content}\n`);
    const library = new Library(readResources({ source, discovered: false }, report));
    const catalog = await argo.open(library, { keepUnresolved: false }, report);
    catalog.check();
    const none = new Map();
    const program = catalog.prepare(catalog.runs[0]!, {
      params: none,
      workspaces: none,
      resources: none,
      gitImage: '',
    });
    const errors = report.diagnostics.filter(({ severity }) => severity === 'error');
    if (errors.length > 0) throw new Error(errors.map((error) => formatDiagnostic(error)).join('\n'));

    const identity = { name: 'wf', namespace: 'default', uid: 'uid', createdAt: 0 };
    const { body, ...root } = program!.root(identity);
    const driver = { run: (plan, attempt) => this.#act(plan, attempt), remove: async () => undefined };
    const { phase, message } = await this.machine.run(body, { ...root, driver, ...options });
    const status = JSON.parse(JSON.stringify(argo.status(identity, new History(this.machine.events))));
    const said = this.pods.flatMap(({ say }) => say ?? []);
    const { pods, mostAtOnce } = this;
    return {
      phase,
      message,
      status,
      phases: phasesOf(status),
      said,
      pods,
      mostAtOnce,
      seconds: this.machine.now / 1000,
    };
  }

  async #act(plan, attempt) {
    const { clock } = this.machine;
    const [main] = plan.containers;
    const words = (main.args ?? []).map(textOf);
    const acts = Object.fromEntries(words.flatMap((word, index) => (index % 2 ? [] : [[word, words[index + 1]]])));
    if (acts.error) return { outcome: 'error', message: acts.error, containers: [] };
    this.pods.push({ label: main.label, plan, at: clock.now() / 1000, say: acts.say });
    attempt.onContainerStart(main);
    this.mostAtOnce = Math.max(this.mostAtOnce, ++this.#running);
    const exitCode = Number(acts.exit ?? 0);
    const outcome = await new Promise((resolve) => {
      const after = (ms, callback) => clock.at(clock.now() + ms, callback);
      const lasts = acts.sleep ?? (plan.daemon ? undefined : 0);
      const timers = [
        plan.daemon && !acts.unready && after(0, () => attempt.onReady(`10.0.0.${this.pods.length}`)),
        lasts !== undefined && after(lasts * 1000, () => resolve(exitCode ? 'failed' : 'succeeded')),
        plan.timeoutMs && after(plan.timeoutMs, () => resolve('timedOut')),
      ];
      onAbort(attempt.signal, () => resolve('stopped'));
      attempt.cancel = () => timers.forEach((cancel) => cancel && cancel());
    });
    attempt.cancel();
    this.#running--;
    const exited = outcome === 'succeeded' || outcome === 'failed';
    const container = {
      name: main.name,
      label: main.label,
      role: 'main',
      state: exited ? 'exited' : 'stopped',
      exitCode: exited ? exitCode : 143,
      stdout: main.captureStdout ? `${acts.say ?? ''}\n` : undefined,
      outputs: acts.write === undefined ? [] : main.outputs?.map(({ name }) => ({ name, value: acts.write })),
    };
    return { outcome, containers: [container] };
  }
}

export const simulate = (content, signals?) => new Simulation(content, signals).run();
