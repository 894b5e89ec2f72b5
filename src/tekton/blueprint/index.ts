// A run's Pipelines, tasks and steps as a blueprint, with placeholders that suit whatever reads each result.
import { callNamed, type Blueprint, type Call, type StartOptions } from '../../dialect/index.ts';
import type { NodeRecord } from '../../kernel/index.ts';
import { Report, type Resource } from '../../manifests/index.ts';
import type { Setup } from '../bind/call.ts';
import { outermostCall } from '../bind/outermost.ts';
import { SKIPPED, type TaskEnding } from '../journal.ts';
import { Callees } from './callees.ts';

export function blueprintOf(resource: Resource, options: StartOptions, checking: Setup): Blueprint | undefined {
  const setup = { ...checking, report: new Report(), run: { resource, options, config: () => undefined } };
  const outermost = outermostCall(resource, setup);
  if (!outermost) return undefined;
  const callees = new Callees(setup);
  const { callee, placeholder } =
    outermost.kind === 'TaskRun' ? callees.task(outermost.call) : callees.pipeline(outermost.call);
  const { kind, name = resource.generateName } = resource;
  const entry: Call = {
    name: callee.name ?? name?.value.replace(/-$/, '') ?? kind.value,
    span: (name ?? kind).span,
    callee,
    after: new Map(),
    extraParams: [...outermost.call.params.keys()],
    placeholder: placeholder(new Map(), ''),
  };
  return { roots: [entry], candidates: [], locate: locator(entry), whenHeld, phaseOf };
}

function locator(entry: Call): Blueprint['locate'] {
  return ({ parent, kind, name }, around) => {
    if (!parent) return { call: entry, callee: entry.callee };
    if (!around) return undefined;
    if (kind === 'Attempt') return { ...around, attempt: Number(name.slice(name.lastIndexOf(' '))) };
    const isCondition = kind === 'Condition';
    if (parent.kind === 'Matrix' && !isCondition)
      return { ...around, item: Number.parseInt(name.slice(parent.name.length + 1)) };
    const outer = isCondition ? around.outer : around;
    const call = outer && callNamed(outer.callee.calls, name.replace(', condition ', '.condition.'));
    return call && { call, callee: call.callee, outer };
  };
}

function whenHeld({ outcome, parent }: NodeRecord): boolean | undefined {
  if (!outcome || parent?.kind !== 'PipelineRun') return undefined;
  const { skipReason, verdict } = outcome.result as TaskEnding;
  if (skipReason === SKIPPED.guard) return false;
  return skipReason === undefined && verdict !== 'invalid' ? true : undefined;
}

function phaseOf({ outcome }: NodeRecord): string {
  return { succeeded: 'Succeeded', failed: 'Failed', error: 'Failed', skipped: 'Skipped', running: 'Running' }[
    outcome?.phase ?? 'running'
  ];
}
