import type { NodeValues } from '../../dialect/index.ts';
import type { NodeRecord } from '../../kernel/index.ts';
import { clipped } from '../../text/index.ts';
import { describeLocation, type ContainerResult } from '../../pod/index.ts';
import { stateOf, unlessInterrupted } from './rows.ts';
import type { Named, NodeDetail, NodeState, Parameter, RunState, StepDetail } from './wire.ts';

const LONGEST_VALUE = 64 * 1024;

export function detailOf(
  node: NodeRecord,
  { facts, inputs, outputs, artifacts }: NodeValues,
  runState: RunState,
): NodeDetail {
  const shortened = ({ name, value }: Named) => ({ name, value: clipped(value, LONGEST_VALUE) });
  const mocked = (node.pod?.containers ?? []).flatMap(({ name, mocked }) => (mocked ? name : []));
  return {
    message: node.outcome?.detail ?? node.outcome?.message ?? (node.waiting?.wants ? undefined : node.waiting?.reason),
    facts: mocked.length > 0 ? [...facts, { name: 'Mocked', value: mocked.join(', ') }] : facts,
    inputs: inputs.map(shortened),
    outputs: outputs.map(shortened),
    artifacts: artifacts.map(({ location, ...artifact }) => ({ ...artifact, place: describeLocation(location) })),
    steps: stepsOf(node).map((step) => ({ ...step, state: unlessInterrupted(step.state, runState) })),
    approval: stateOf(node) === 'suspended' ? approvalOf(node, inputs) : undefined,
  };
}

/** As in Argo's own form, an input of the same name suggests the answer. */
function approvalOf({ waiting }: NodeRecord, inputs: readonly Named[]): Parameter[] {
  return (waiting?.wants ?? []).map((want) => ({
    ...want,
    default: inputs.find(({ name }) => name === want.name)?.value ?? want.default,
  }));
}

function stepsOf({ pod, containers, outcome }: NodeRecord): StepDetail[] {
  const named = (container: string) => ({ container, name: container.replace(/^(?:step|sidecar)-/, '') });
  const ended = (result: ContainerResult): StepDetail => {
    const { name, exitCode, startedAt, finishedAt } = result;
    return { ...named(name), state: stateOfContainer(result), exitCode, startedAt, finishedAt };
  };
  if (pod) return pod.containers.map(ended);
  return [...(containers ?? [])].map(([name, { startedAt, result }]) =>
    result ? ended(result) : { ...named(name), state: outcome ? 'error' : 'running', startedAt },
  );
}

function stateOfContainer({ state, role, exitCode }: ContainerResult): NodeState {
  if (state === 'skipped' || state === 'guarded') return 'skipped';
  // A sidecar that is stopped has done its job.
  return (state === 'exited' && exitCode === 0) || (state === 'stopped' && role === 'sidecar') ? 'succeeded' : 'failed';
}
