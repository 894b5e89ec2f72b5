import type { Resolver } from '../../dialect/index.ts';
import type { Text } from '../../manifests/index.ts';
import { escapeForCel, type Guard as GuardPlan, type LatePart } from '../../pod/index.ts';
import { CelGuard, type Guard } from '../schema/guards.ts';
import type { Bindings } from './bindings.ts';
import { expandItem, expandText, settle } from './expand.ts';
import { knownText, type Fragments } from './value.ts';

export type Parts = readonly (string | LatePart)[];

export interface PartsResolver extends Resolver {
  value(text: Text): Parts;
  values(text: Text): readonly Parts[];
}

/** For a field that must be settled before its pod starts. Undefined while a check can't know it. */
export function resolveString(text: Text, at: Bindings): string | undefined {
  if (!text.value.includes('$')) return text.value;
  const fragments = settle(expandText(text, at), at);
  if (fragments.some((fragment) => typeof fragment === 'object' && fragment.kind === 'output')) {
    const hint = 'it can stand in "command", "args", "when", and the value of an environment variable';
    at.report.error('misplaced-reference', text.span, "this field can't take what an earlier step produced", hint);
  }
  return knownText(fragments);
}

/** `bindingsOf` tells where each text is written, since a step is merged from several places. */
export function resolverFor(bindingsOf: (text: Text) => Bindings): PartsResolver {
  const parts = (fragments: Fragments, at: Bindings): Parts =>
    settle(fragments, at).filter(
      (part): part is Parts[number] =>
        typeof part === 'string' || (part.kind !== 'unknown' && part.kind !== 'deferred'),
    );
  return {
    string: (text) => resolveString(text, bindingsOf(text)) ?? '',
    value: (text) => parts(expandText(text, bindingsOf(text)), bindingsOf(text)),
    values: (text) => (expandItem(text, bindingsOf(text)) ?? []).map((item) => parts(item, bindingsOf(text))),
  };
}

export function planGuard(guard: Guard, resolve: PartsResolver) {
  if (guard instanceof CelGuard) return { cel: resolve.value(guard.cel).map(escapedForCel) } satisfies GuardPlan;
  const values = guard.values.flatMap((value) => resolve.values(value));
  return { input: resolve.value(guard.input), operator: guard.operator, values } satisfies GuardPlan;
}

/** For a task's result. A step's is escaped by the pod, when it has been written. */
function escapedForCel(part: string | LatePart): string | LatePart {
  if (typeof part === 'string' || part.kind !== 'verbatim') return part;
  return { ...part, text: escapeForCel(part.text) };
}
