// Runs and retries of both dialects, simulated.
import { decideRetry } from '../../src/engine/retry-decision.ts';
import { pathOf } from '../../src/kernel/index.ts';
import { prepare, Simulation } from '../support/simulation.ts';

const paths = (nodes) => nodes.map((node) => pathOf(node)).sort();

/** A pod says its one argument, and writes it to every output. It fails if that is `broken`, and hangs if `stuck`. */
export class Stage extends Simulation {
  constructor() {
    super(undefined, { name: 'run', uid: 'a-run-of-a-test' });
  }

  async start(content, { params, ...options } = {}) {
    this.version = await prepare(content, params);
    return this.resume(options);
  }

  /** With no `content`, nothing was edited. `from` holds paths. */
  async retry(content?, { params, broken, signals, crash, from = [], ...choices } = {}) {
    const after = content && (await prepare(content, params));
    const keys = ({ nodes }) => [...nodes.values()].filter((node) => from.includes(pathOf(node))).map(({ key }) => key);
    const run = { identity: this.identity, history: this.history, before: this.version, after };
    const plan = await decideRetry(run, { ...choices, from: keys });
    if (!plan) return undefined;
    const told = {
      reused: paths(plan.reused),
      reasons: Object.fromEntries(plan.reruns.map(({ node, reason }) => [pathOf(node), reason])),
      followers: paths(plan.followers),
      removed: paths(plan.removed),
      overwritten: plan.overwritten.map(({ path, node, writer }) => [path, node.name, writer.name]),
      events: plan.events,
    };
    this.commit(plan.events);
    this.version = after ?? this.version;
    return { ...told, ...(await this.resume({ broken, signals, crash })) };
  }

  /** `ran` is what this engine's pods said. */
  async resume({ broken = [], stuck = [], signals = [], crash } = {}) {
    const before = this.starts.length;
    const direct = (part) => ({ ...part, exit: Number(broken.includes(part.say)), unready: stuck.includes(part.say) });
    this.send(signals);
    await this.run({ crash, direct, lastsMs: 1, addressOf: ({ generation }) => `10.0.0.${generation + 1}` });
    const ran = this.starts.slice(before).map(({ say }) => say);
    return { phase: this.history.root?.outcome?.phase, ran: ran.sort(), resource: await this.resource() };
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
