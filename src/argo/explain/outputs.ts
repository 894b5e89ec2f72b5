import type { Trace } from '../../dialect/explain/explanation.ts';
import { pathOf, type NodeRecord } from '../../kernel/index.ts';
import type { Span, Text } from '../../manifests/index.ts';
import { outcomeOf, recorded } from '../model/journal.ts';
import type { BoundNode } from '../recall/bound-run.ts';
import { named, type Parameter } from '../schema/values.ts';

interface Making {
  readonly how: string;
  readonly span?: Span;
  readonly origin?: Trace['origin'];
  /** What a steps or dag template made it from. */
  readonly text?: Text;
}

/** How a node came by an output parameter or, without a name, by its `result`. */
export function makingOf(
  producer: NodeRecord,
  { callee }: BoundNode,
  name: string | undefined,
  value: string | undefined,
): Making {
  const who = `"${pathOf(producer)}"`;
  const { outputs = {}, gathered } = outcomeOf(producer)?.result ?? {};
  const { name: templateName, memoize, outputs: declared } = callee?.template ?? {};
  const memo = recorded(producer, 'memo');
  if (gathered) return { how: `gathered from the items of ${who}` };
  if (memo?.hit) return { how: `taken by ${who} from the cache "${memo.cacheName}"`, span: memoize?.key.span };
  if (name === undefined)
    return outputs.result === undefined
      ? lackOf(producer, who)
      : { how: `printed by ${who}`, span: templateName?.span };
  const spec = named(declared?.parameters, name);
  if (!outputs.parameters?.some((each) => each.name === name)) return lackOf(producer, who, spec);
  return spec ? byDeclaration(spec, who, value) : { how: `given by ${who}` };
}

function lackOf({ outcome }: NodeRecord, who: string, spec?: Parameter): Making {
  const why = `${who} ${outcome?.phase === 'skipped' ? 'was skipped' : 'did not give it'}`;
  const fallback = spec?.valueFrom?.default;
  return fallback
    ? { how: `the default, since ${why}`, span: fallback.span, origin: 'default' }
    : { how: why, origin: 'unknown' };
}

function byDeclaration(spec: Parameter, who: string, value: string | undefined): Making {
  const { path, parameter, expression, supplied, default: fallback } = spec.valueFrom ?? {};
  // Nothing records which of the two it was.
  if (fallback && fallback.value === value)
    return { how: `the default of ${who}, or the same value`, span: fallback.span, origin: 'default' };
  if (supplied) return { how: `supplied when ${who} was resumed`, span: spec.name.span };
  if (path) return { how: `written to ${path.value} by ${who}`, span: path.span };
  const text = expression ?? parameter ?? spec.value;
  return { how: `an output of ${who}`, span: (text ?? spec.name).span, text };
}
