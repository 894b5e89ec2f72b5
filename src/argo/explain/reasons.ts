import type { Reason, Trace } from '../../dialect/explain/explanation.ts';
import { hasStarted } from '../../dialect/explain/inquiry.ts';
import {
  containerReasons,
  failedChildren,
  fateOf,
  linkTo,
  onOneLine,
  placeAt,
  quoted,
  skippedChildren,
} from '../../dialect/explain/reasons.ts';
import { ifKnown } from '../../dialect/index.ts';
import { hasFailed, holdsLocks, type NodeRecord } from '../../kernel/index.ts';
import { spanOf } from '../../manifests/index.ts';
import { counted } from '../../text/index.ts';
import { infoOf, isLoop, lastAttemptOf, outcomeOf, phaseOf, recorded } from '../model/journal.ts';
import { graphOf } from '../model/task-graph.ts';
import { EXIT, loopFieldOf } from '../model/template.ts';
import type { BoundNode, BoundRun } from '../recall/bound-run.ts';
import { resolveString } from '../references/resolve.ts';
import { isTolerated } from '../run/outcomes.ts';
import type { Bodies, Call, Dag } from '../schema/template.ts';
import { callSpot, type Tracer } from './traces.ts';

const MOST_LISTED = 20;

/** In the order in which the run met them. */
export function reasonsOf(bound: BoundNode, boundRun: BoundRun, tracer: Tracer): Reason[] {
  const { node, callee } = bound;
  const isAttempt = node.parent?.kind === 'Retry';
  const last = lastAttemptOf(node);
  const { container, script, containerSet, sidecars = [], initContainers = [] } = callee?.template ?? {};
  const spanOfContainer = (name: string) => {
    const others = [...(containerSet?.containers ?? []), ...sidecars, ...initContainers];
    const spec = others.find((other) => other.name?.value === name) ?? container ?? script;
    return spec && spanOf(spec);
  };
  const shown = node.children.find(({ transparent }) => transparent);
  const before = [
    ...dependencyReasons(bound, boundRun),
    ...hookReasons(bound, tracer),
    ...loopReasons(bound, boundRun, tracer),
    ...whenReasons(bound, tracer),
    ...lockReasons(bound, boundRun),
    ...cacheReasons(bound, tracer),
  ];
  return [
    ...(isAttempt ? [] : before),
    ...unstartedReasons(bound),
    ...stoppingReasons(bound, last, boundRun),
    ...containerReasons(last, spanOfContainer),
    ...(shown ? failedChildren(shown) : []),
    ...failedChildren({ ...last, children: last.children.filter((child) => child !== shown) }),
    ...retryReasons(bound),
    ...skippedChildren(shown ?? last),
    ...toleranceReasons(bound),
  ];
}

function dependencyReasons({ node, call, owner }: BoundNode, boundRun: BoundRun): Reason[] {
  const { dag, steps } = owner?.callee?.template ?? {};
  if (!call || !owner || node.parent !== owner.node) return [];
  const siblingNamed = (name: string) => boundRun.childNamed(owner.node, name);
  return dag ? awaitedTasks(node, call, dag, siblingNamed) : failedEarlierSteps(node, call, steps ?? [], siblingNamed);
}

type SiblingNamed = (name: string) => NodeRecord | undefined;

function failedEarlierSteps(
  node: NodeRecord,
  call: Call,
  groups: Bodies['steps'],
  siblingNamed: SiblingNamed,
): Reason[] {
  const own = groups.findIndex((group) => group.includes(call));
  return groups
    .slice(0, own)
    .flat()
    .flatMap((step): Reason[] => {
      const other = siblingNamed(step.name.value);
      const end = outcomeOf(other);
      if (hasStarted(node) || !other || !end || isTolerated(step, end)) return [];
      const text = `the earlier step "${other.name}" ${fateOf(other)}`;
      return [{ kind: 'dependency', text, decisive: true, place: placeAt(step.name.span), node: linkTo(other) }];
    });
}

function awaitedTasks(node: NodeRecord, call: Call, dag: Dag, siblingNamed: SiblingNamed): Reason[] {
  const graph = graphOf(dag);
  const wasHeldBack = outcomeOf(node)?.result.omitted === true || !hasStarted(node);
  const awaited = (graph.dependencies.get(call.name.value) ?? []).map((name) => {
    const other = siblingNamed(name);
    const [end, task] = [outcomeOf(other), graph.tasks.get(name)];
    return { name, other, end, blocks: !end || !task || end.result.omitted === true || !isTolerated(task, end) };
  });
  const reasons = awaited.map(({ name, other, end, blocks }): Reason => {
    const fate = end?.result.omitted ? 'was omitted' : other ? fateOf(other) : 'never started';
    const why = end?.message && !end.result.omitted && end.phase !== 'succeeded' ? ` (${end.message})` : '';
    const span = call.dependencies?.find(({ value }) => value === name)?.span;
    const text = `it waits for "${name}", which ${fate}${why}`;
    const decisive = wasHeldBack && (call.depends ? !end : blocks);
    return { kind: 'dependency', text, decisive, place: span && placeAt(span), node: other && linkTo(other) };
  });
  if (!call.depends || !hasStarted(node)) return reasons;
  const states = awaited.map(({ name, end }) => `${name} is ${end ? phaseOf(end) : 'not over'}`).slice(0, MOST_LISTED);
  const text = `its "depends" ${wasHeldBack ? 'was false' : 'held'}: ${quoted(call.depends.value)}, where ${states.join(', ')}`;
  return [{ kind: 'dependency', text, decisive: wasHeldBack, place: placeAt(call.depends.span) }, ...reasons];
}

function hookReasons(bound: BoundNode, tracer: Tracer): Reason[] {
  const { hook, node, supply } = bound;
  if (!hook) return [];
  const text = `it is the ${hook.name === EXIT ? 'exit handler' : `hook "${hook.name}"`} of "${infoOf(node).hookOf}"`;
  const { expression } = hook;
  if (!expression) return [{ kind: 'hook', text, place: placeAt(supply.span) }];
  // It may have fired before the node that it watches had ended.
  const values = hook.name === EXIT ? tracer.tags(expression, callSpot(bound)) : [];
  return [
    { kind: 'hook', text: `${text}, and ${quoted(expression.value)} held`, place: placeAt(expression.span), values },
  ];
}

function loopReasons(bound: BoundNode, boundRun: BoundRun, tracer: Tracer): Reason[] {
  const { node, call } = bound;
  const field = loopFieldOf(call);
  const isEmpty = outcomeOf(node)?.result.empty === true;
  if (!call || !field || !hasStarted(node) || !(isLoop(node) || isEmpty)) return [];
  const count = boundRun.itemsOf(node)?.count ?? node.children.length;
  const text = isEmpty ? `its ${field} has no items` : `its ${field} has ${counted(count, 'item')}`;
  return [
    {
      kind: 'items',
      text,
      decisive: isEmpty,
      place: placeAt(spanOf(call, field)),
      values: tracer.tags(call[field], callSpot(bound)),
    },
  ];
}

function whenReasons(bound: BoundNode, tracer: Tracer): Reason[] {
  const { node, call, supply } = bound;
  const { phase, message = '' } = outcomeOf(node) ?? {};
  const when = call?.when;
  const reason = (verdict: string, condition: string, values: Trace[]): Reason[] => {
    const text = `its "when" ${verdict}: ${onOneLine(condition)}`;
    return [{ kind: 'when', text, decisive: phase === 'skipped', place: when && placeAt(when.span), values }];
  };
  if (phase === 'skipped') {
    const [, refused] = /^when '(.*)' evaluated false$/s.exec(message) ?? [];
    return refused === undefined ? [] : reason('was false', refused, tracer.tags(when, callSpot(bound), refused));
  }
  if (!when || !hasStarted(node) || isLoop(node)) return [];
  const values = tracer.tags(when, callSpot(bound));
  const isKnown = values.every(({ value }) => value !== undefined);
  const condition = isKnown ? ifKnown(() => resolveString(when, supply.bindings)) : undefined;
  return reason(phase !== 'error' || node.facts?.has('when') ? 'held' : 'reads', condition ?? when.value, values);
}

function lockReasons({ node, callee }: BoundNode, { workflow }: BoundRun): Reason[] {
  const owner = node.parent ? callee?.template : workflow.spec;
  const names = recorded(node, 'locks')
    ?.map(({ name }) => name)
    .join(', ');
  const place = owner?.synchronization && placeAt(spanOf(owner, 'synchronization'));
  if (node.waiting)
    return [
      { kind: node.waiting.wants ? 'waiting' : 'lock', text: `it is ${node.waiting.reason}`, decisive: true, place },
    ];
  if (!names) return [];
  const held = holdsLocks(node);
  return [
    {
      kind: 'lock',
      text: held ? `it took the lock ${names}` : `it never got the lock ${names}`,
      decisive: !held,
      place,
    },
  ];
}

function cacheReasons(bound: BoundNode, tracer: Tracer): Reason[] {
  const memo = recorded(bound.node, 'memo');
  if (!memo) return [];
  const key = bound.callee?.template.memoize?.key;
  const text = memo.hit
    ? `the cache "${memo.cacheName}" had the key ${quoted(memo.key)}, so nothing ran`
    : `the cache "${memo.cacheName}" had nothing fresh for the key ${quoted(memo.key)}`;
  const values = tracer.tags(key, { bound, bindings: bound.bindings }, memo.key);
  return [{ kind: 'cache', text, decisive: memo.hit, place: key && placeAt(key.span), values }];
}

function unstartedReasons({ node }: BoundNode): Reason[] {
  const around = node.parent;
  if (hasStarted(node) || !around?.parent) return [];
  const why = around.outcome?.message ? `: ${around.outcome.message}` : '';
  const text = `"${around.name}", which holds it, ${hasStarted(around) ? fateOf(around) : 'never started'}${why}`;
  return [
    { kind: 'interrupted', text, decisive: around.outcome !== undefined || !hasStarted(around), node: linkTo(around) },
  ];
}

/** What ended the node from outside. */
function stoppingReasons({ callee }: BoundNode, last: NodeRecord, { workflow }: BoundRun): Reason[] {
  const message = (hasFailed(last) && last.outcome?.message) || '';
  if (/^Stopped with strategy|workflow shutdown with strategy/.test(message))
    return [{ kind: 'interrupted', text: message, decisive: true }];
  if (last.pod?.outcome !== 'timedOut' && !/\bdeadline\b|^timeout$/.test(message)) return [];
  const template = callee?.template;
  const field = (['activeDeadlineSeconds', 'timeout'] as const).find((each) => template?.[each] !== undefined);
  const isWorkflows =
    workflow.spec.activeDeadlineSeconds !== undefined && (!field || message.startsWith('Step exceeded'));
  const span = isWorkflows
    ? spanOf(workflow.spec, 'activeDeadlineSeconds')
    : template && field && spanOf(template, field);
  return [{ kind: 'timeout', text: `it ran out of time: ${message}`, decisive: true, place: span && placeAt(span) }];
}

function retryReasons({ node, callee }: BoundNode): Reason[] {
  const [first] = node.children;
  const strategy = callee?.template.retryStrategy;
  if (node.kind !== 'Retry' || !first || (node.children.length === 1 && !hasFailed(node))) return [];
  const why =
    hasFailed(node) && node.outcome?.message !== node.children.at(-1)?.outcome?.message
      ? `: ${node.outcome?.message}`
      : '';
  const text = `it had ${counted(node.children.length, 'attempt')}${why}`;
  return [{ kind: 'retry', text, place: strategy && placeAt(spanOf(strategy)), node: linkTo(first) }];
}

function toleranceReasons({ node, call }: BoundNode): Reason[] {
  const end = outcomeOf(node);
  if (!call?.continueOn || !end || !hasFailed(node) || !isTolerated(call, end)) return [];
  return [
    { kind: 'exit', text: 'the workflow went on, as "continueOn" asks', place: placeAt(spanOf(call, 'continueOn')) },
  ];
}
