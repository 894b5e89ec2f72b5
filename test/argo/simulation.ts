// Workflows of actors, and what a simulation of one comes to.
import { argsFor } from '../support/actors.ts';
import { prepare, Simulation } from '../support/simulation.ts';
import { passing, phasesOf, takes, workflow } from './workflows.ts';

export const acting = (name, acts, more = {}) => ({
  name,
  container: { image: 'actor', args: argsFor(acts) },
  ...more,
});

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
export const quit = (name, code, more = {}) => call(name, 'quit', { ...passing({ code }), ...more });

export async function reportOf(simulation: Simulation) {
  const { history, starts, mostAtOnce, surroundings } = simulation;
  const status = await simulation.resource();
  const pods = starts.filter(({ name, plan }) => name === plan.containers[0].name);
  return {
    ...history.root?.outcome,
    history,
    status,
    phases: phasesOf(status),
    said: pods.flatMap(({ say }) => say ?? []),
    pods,
    mostAtOnce,
    seconds: surroundings.clock.now() / 1000,
  };
}

export async function simulate(content, signals = []) {
  const simulation = new Simulation(await prepare(content));
  simulation.send(signals);
  await simulation.run();
  return reportOf(simulation);
}

/** Simulates a workflow that starts at `main`, with the usual cast beside it. */
export const simulateFrom = (main, others = [], spec = {}, signals?) =>
  simulate(workflow([main, ...others, ...CAST], spec), signals);
