import { PlanError } from '../errors.ts';
import { expandVariables } from './expansion.ts';
import type { LatePart, Value } from '../plan.ts';
import type { ContainerResult } from '../result.ts';

/** The pod as one container sees it: what fills the late parts of its values. */
export interface PodView {
  readonly pathFor: (path: string) => string;
  readonly ended: ReadonlyMap<string, ContainerResult>;
}

type OutputPart = Extract<LatePart, { kind: 'output' }>;
type Variables = ReadonlyMap<string, string>;

/** Given `variables`, `$(VAR)` expands too, but only in the plan's own text. */
export function resolveValue(value: Value, view: PodView, variables?: Variables): string {
  const expand = (text: string): string => (variables ? expandVariables(text, variables) : text);
  if (typeof value === 'string') return expand(value);
  let resolved = '';
  let literal = '';
  for (const part of value) {
    if (typeof part === 'string') {
      literal += part;
    } else {
      resolved += expand(literal) + resolvePart(part, view);
      literal = '';
    }
  }
  return resolved + expand(literal);
}

/** As `resolveValue` for each, except that a spread list gives an element for each of its items. */
export function resolveValues(values: readonly Value[], view: PodView, variables?: Variables): string[] {
  return values.flatMap((value) => {
    const [part, ...others] = typeof value === 'string' ? [] : value.filter((piece) => piece !== '');
    const isSpread = typeof part === 'object' && part.kind === 'output' && part.spread && others.length === 0;
    if (!isSpread) return resolveValue(value, view, variables);
    const list = selectFrom(part, view);
    if (!Array.isArray(list)) throw unresolved(part, 'its value is not a list');
    return list.map(asText);
  });
}

function resolvePart(part: LatePart, view: PodView): string {
  switch (part.kind) {
    case 'verbatim':
      return part.text;
    case 'path':
      return view.pathFor(part.path);
    case 'output':
      if (part.spread) throw unresolved(part, 'a whole list must stand alone, as an item of another list');
      return part.select?.length ? asText(selectFrom(part, view)) : outputOf(part, view);
  }
}

function outputOf(part: OutputPart, view: PodView): string {
  const producer = view.ended.get(part.container);
  const output = producer?.outputs?.find(({ name }) => name === part.output);
  if (output) return output.value;
  const why = producer?.exitCode === undefined ? 'has not run' : 'did not write it';
  throw unresolved(part, `"${part.container}" ${why}`);
}

function selectFrom(part: OutputPart, view: PodView): unknown {
  let value = parseOutput(part, outputOf(part, view));
  for (const step of part.select ?? []) {
    value = member(value, step);
    if (value === undefined) {
      const wanted = typeof step === 'number' ? `item ${step}` : `"${typeof step === 'string' ? step : step.name}"`;
      throw unresolved(part, `what "${part.container}" wrote has no ${wanted}`);
    }
  }
  return value;
}

function parseOutput(part: OutputPart, text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw unresolved(part, `what "${part.container}" wrote is not JSON`);
  }
}

function member(value: unknown, step: NonNullable<OutputPart['select']>[number]): unknown {
  if (typeof value !== 'object' || value === null) return undefined;
  if (!Array.isArray(value)) {
    return typeof step === 'string' && Object.hasOwn(value, step) ? Reflect.get(value, step) : undefined;
  }
  if (typeof step === 'object') return value.find((item) => member(item, 'name') === step.name);
  return typeof step === 'number' ? value[step] : undefined;
}

function asText(value: unknown): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}

function unresolved(part: OutputPart, why: string): PlanError {
  return new PlanError('output', `${part.origin} has no value: ${why}`);
}
