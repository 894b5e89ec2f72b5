import { Text } from '../../manifests/index.ts';
import { withCommas } from '../../text/index.ts';
import type { WrittenValue } from '../schema/params.ts';
import type { Bindings } from './bindings.ts';
import { matchOf, suggestionFor } from './match.ts';
import { nearMissesIn } from './near-misses.ts';
import { partsOf, spanOfReference } from './parse.ts';
import { select } from './select.ts';
import type { Place } from './table.ts';
import {
  ANYTHING,
  knownText,
  problem,
  stringValue,
  typeOf,
  UNKNOWN,
  type Fragment,
  type Fragments,
  type Problem,
  type Reference,
  type Value,
} from './value.ts';

/** Params that each repeat the one before can double a text without end. */
const MAX_TEXT_LENGTH = 256 * 2 ** 20;
const MAX_FRAGMENTS = 1_000_000;
const MAX_ITEMS = 1_000_000;

const PLACES: Readonly<Record<Place, string>> = {
  anywhere: 'a task or a pipeline that has it',
  step: 'a step',
  task: "a task, or a param's value that a task uses",
  pipeline: 'a pipeline and the tasks written inside it',
  'pipeline task': "a pipeline's tasks",
  finally: "a pipeline's finally tasks",
  'pipeline results': "a pipeline's results",
};

/** The text with its references filled in. Faults go to the bindings' report. */
export function expandText(text: Text, at: Bindings): Fragments {
  if (!at.keepUnresolved) warnOfNearMisses(text, at);
  const fragments: Fragment[] = [];
  let length = 0;
  for (const part of partsOf(text)) {
    for (const fragment of typeof part === 'string' ? [part] : asText(evaluate(part, at), part, at)) {
      length +=
        typeof fragment === 'string' ? fragment.length : fragment.kind === 'verbatim' ? fragment.text.length : 0;
      if (fragment !== UNKNOWN || fragments.at(-1) !== UNKNOWN) fragments.push(fragment);
    }
    if (length > MAX_TEXT_LENGTH || fragments.length > MAX_FRAGMENTS) {
      at.report.error('too-large', text.span, 'this text grows past the limit of 256 MiB or a million parts');
      return [UNKNOWN];
    }
  }
  return fragments;
}

/** A param's value. A string that is one reference to an array or an object becomes that array or object. */
export function expandValue(written: WrittenValue, at: Bindings): Value {
  if (written.type === 'array') {
    const items = written.items.map((item) => expandItem(item, at));
    if (items.includes(undefined)) return { type: 'opaque', declared: 'array' };
    const [first] = written.items;
    if (!first || items.reduce((count, some) => count + (some?.length ?? 0), 0) <= MAX_ITEMS)
      return { type: 'array', items: items.flatMap((some) => some ?? []) };
    at.report.error('too-large', first.span, `this array grows past the limit of ${withCommas(MAX_ITEMS)} items`);
    return { type: 'opaque', declared: 'array' };
  }
  if (written.type === 'object') {
    return { type: 'object', entries: new Map([...written.entries].map(([key, text]) => [key, expandText(text, at)])) };
  }
  const only = soleReference(written.text);
  return only ? evaluate(only, at) : { type: 'string', text: expandText(written.text, at) };
}

/** An item of a list, which gives any number of items if it is one reference to an array; undefined if unknown. */
export function expandItem(text: Text, at: Bindings): readonly Fragments[] | undefined {
  const only = soleReference(text);
  if (!only) return [expandText(text, at)];
  const value = evaluate(only, at);
  if (value.type === 'array') return value.items;
  if (value.type !== 'opaque' || value.declared === 'object') return [asText(value, only, at)];
  return value.output && [[{ ...value.output, spread: true }]];
}

/** Resolves what waited for this task or step. What is still out of place now is a fault. */
export function settle(fragments: Fragments, at: Bindings): Fragments {
  return fragments.flatMap((fragment) => {
    if (typeof fragment === 'string' || fragment.kind !== 'deferred') return fragment;
    const { reference, keepUnresolved } = fragment;
    return asText(evaluate(reference, { ...at, keepUnresolved }, false), reference, at);
  });
}

/** Only where the mended reference would resolve, since the rest is likely a shell's own. */
function warnOfNearMisses(text: Text, at: Bindings): void {
  for (const meant of nearMissesIn(text)) {
    if (valueOf(meant, at, !at.task).type === 'problem') continue;
    const message = `${text.value.slice(meant.start, meant.end)} is none of Tekton's variables, so it stays as it is`;
    at.report.warning('near-miss', spanOfReference(meant), message, `did you mean $(${meant.body})?`);
  }
}

function soleReference(text: Text): Reference | undefined {
  const [first, second] = partsOf(text);
  return typeof first === 'object' && second === undefined ? first : undefined;
}

function evaluate(reference: Reference, at: Bindings, mayDefer = true): Value {
  const found = valueOf(reference, at, mayDefer);
  if (found.type !== 'problem') return found;
  at.report.add({
    severity: at.keepUnresolved ? 'warning' : 'error',
    code: 'unresolved-reference',
    span: spanOfReference(reference),
    message: `$(${reference.body}): ${found.message}`,
    hint: found.hint,
  });
  return at.keepUnresolved ? stringValue(`$(${reference.body})`) : ANYTHING;
}

function valueOf(reference: Reference, at: Bindings, mayDefer: boolean): Value | Problem {
  if (reference.body.includes('$(')) return valueOfNested(reference, at, mayDefer);
  const match = matchOf(reference);
  if (!match) return problem('Tekton has no such variable', suggestionFor(reference.body));
  const { variable, names, selector } = match;
  const found = variable.resolve(at, names, reference);
  if (found) return selector && found.type !== 'problem' ? select(found, selector) : found;
  if (variable.late && (mayDefer || at.awaitsTask))
    return stringValue({ kind: 'deferred', reference, keepUnresolved: at.keepUnresolved });
  const hint = at.task && !at.pipeline && variable.where.includes('pipeline') ? 'pass it in as a param' : undefined;
  return problem(`this is available only in ${PLACES[variable.where]}`, hint);
}

function valueOfNested(reference: Reference, at: Bindings, mayDefer: boolean): Value | Problem {
  if (reference.body.startsWith('tasks.')) {
    return problem("a reference to a task orders the pipeline, so it can't be built from other references");
  }
  const body = knownText(expandText(new Text(reference.body, spanOfReference(reference)), at));
  if (body === undefined) return ANYTHING;
  return body.includes('$(') ? problem('Tekton has no such variable') : valueOf({ ...reference, body }, at, mayDefer);
}

function asText(value: Value, reference: Reference, { report }: Bindings): Fragments {
  if (value.type === 'string') return value.text;
  const type = typeOf(value);
  const whole = reference.body.replace(/\[\*\]$/, '');
  if (type === 'array' || type === 'object') {
    const hint =
      type === 'array'
        ? `take one item with $(${whole}[0]), or make the reference a whole item of a list such as "args"`
        : `take one key with $(${whole}.KEY)`;
    const message = `$(${reference.body}) is an ${type}, but text is needed`;
    report.error('wrong-type', spanOfReference(reference), message, hint);
  }
  return [UNKNOWN];
}
