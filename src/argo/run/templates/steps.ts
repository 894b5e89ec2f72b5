import { notePlan } from '../../../dialect/index.ts';
import type { Scope } from '../../../kernel/index.ts';
import type { NodeOutcome, NodeResult } from '../../model/journal.ts';
import { extend } from '../../model/node-name.ts';
import { isLooped } from '../../model/template.ts';
import { over } from '../../references/bindings.ts';
import type { Call } from '../../schema/template.ts';
import { whyCutShort } from '../boundary.ts';
import { runCall, type CallEnd } from '../call.ts';
import type { Activation, Boundary } from '../context.ts';
import { Daemons } from '../daemons.ts';
import { failed, isTolerated } from '../outcomes.ts';
import { succeedWithOutputs } from '../values/outputs.ts';

export async function runSteps(
  scope: Scope,
  boundary: Boundary,
  activation: Activation,
  groups: readonly (readonly Call[])[],
): Promise<NodeOutcome> {
  const earlier = new Map<string, CallEnd>();
  const daemons = new Daemons();
  let dead = new Map<string, CallEnd>();
  const seeing = (lost: ReadonlyMap<string, CallEnd>) => {
    const steps = { get: (name: string) => (lost.get(name) ?? earlier.get(name))?.view, keys: () => earlier.keys() };
    return { ...activation.bindings, steps: over(steps, activation.bindings.steps) };
  };
  notePlan(scope, () => groups.flatMap((calls, stage) => calls.map(({ name }) => ({ name: name.value, stage }))));
  scope.expect(() => groups.flat().map(({ name }) => name.value));
  for (const [group, calls] of groups.entries()) {
    const site = {
      frame: 'steps',
      owner: activation.template,
      parentName: extend(activation.name, `[${group}]`),
      info: { group },
      bindings: seeing(dead),
    } as const;
    const ends = await Promise.all(
      calls.map(async (call) => ({ call, end: await runCall(scope, boundary, { ...site, call }) })),
    );
    // As upstream has it, a daemon's death changes its status, but fails no later group.
    dead = await daemons.dead(scope, `daemons:${group}`);
    for (const { call, end } of ends) {
      earlier.set(call.name.value, end);
      daemons.watch(call.name.value, end);
    }
    const blamed = ends.find(({ call, end: { ended } }) => !ended || !isTolerated(call, ended));
    // `continueOn` may excuse a step that was stopped, but the template was cut short all the same.
    const wasCutShort =
      group === groups.length - 1 && scope.interruption && ends.some(({ end }) => end.ended?.phase === 'failed');
    if (!blamed && !wasCutShort && !boundary.failFast?.tripped) continue;
    const result = { groups: { begun: group + 1, failed: true } };
    const cause = whyCutShort(scope, boundary);
    return blamed && cause === undefined ? blame(blamed.call, blamed.end, result) : failed(cause, result);
  }
  return succeedWithOutputs(scope, activation, seeing(dead), { groups: { begun: groups.length, failed: false } });
}

/** A looped step has no node of its own to name. */
function blame(call: Call, { id, label, ended }: CallEnd, result: NodeResult): NodeOutcome {
  return isLooped(call)
    ? failed(`step "${label}": ${ended?.message}`, result)
    : failed(`step "${label}" failed`, { ...result, failedChild: id });
}
