import { spanOf } from '../../manifests/index.ts';
import type { Param } from '../schema/params.ts';
import { isMatrixed, type PipelineTask } from '../schema/pipeline.ts';
import type { Bindings } from '../variables/bindings.ts';
import { expandValue } from '../variables/expand.ts';
import { knownText, typeOf, UNKNOWN, type Fragments } from '../variables/value.ts';

/** Tekton's default. */
const MAX_COMBINATIONS = 256;

interface Choice {
  readonly param: Param;
  readonly text: Fragments;
}

/** The matrix's params for one TaskRun, by name. */
export type Combination = ReadonlyMap<string, Choice>;

/**
 * In Tekton's order: the first param changes fastest. A task with no matrix has one empty combination, and one with
 * an empty array has none. A check gets a single stand-in for values that it can't know.
 */
export function combinationsOf(task: PipelineTask, at: Bindings): Combination[] {
  if (!task.matrix || !isMatrixed(task)) return [new Map()];
  const axes = (task.matrix.params ?? []).map((param) => choicesOf(param, at));
  const extras = (task.matrix.include ?? []).map(
    ({ params = [] }): Combination => new Map(params.map((param) => [param.name.value, includedChoice(param, at)])),
  );
  const tooMany = (count: number) => {
    if (count <= MAX_COMBINATIONS) return false;
    const message = `this matrix has ${count} combinations, and the limit is ${MAX_COMBINATIONS}`;
    at.report.error('too-large', spanOf(task, 'matrix'), message);
    return true;
  };
  const product = axes.reduce((count, choices) => count * choices.length, 1);
  if (product === 0 || tooMany(product)) return [];
  const all = axes.length === 0 ? extras : withExtras(productOf(axes), extras, at);
  return tooMany(all.length) ? [] : all;
}

function choicesOf(param: Param, at: Bindings): Choice[] {
  const value = expandValue(param.value, at);
  if (value.type === 'array') return value.items.map((text) => ({ param, text }));
  if ((typeOf(value) ?? 'array') !== 'array') {
    at.report.error('wrong-type', spanOf(param, 'value'), `matrix param "${param.name.value}" must be an array`);
  }
  return [{ param, text: [UNKNOWN] }];
}

function includedChoice(param: Param, at: Bindings): Choice {
  const value = expandValue(param.value, at);
  if ((typeOf(value) ?? 'string') !== 'string') {
    at.report.error('wrong-type', spanOf(param, 'value'), `included param "${param.name.value}" must be a string`);
  }
  return { param, text: value.type === 'string' ? value.text : [UNKNOWN] };
}

function productOf(axes: readonly (readonly Choice[])[]): Combination[] {
  return axes.reduce<Combination[]>(
    (partial, choices) =>
      choices.flatMap((choice) => partial.map((some) => new Map(some).set(choice.param.name.value, choice))),
    [new Map()],
  );
}

/** An entry extends each combination that it doesn't contradict. One that shares no value with any becomes its own. */
function withExtras(product: readonly Combination[], extras: readonly Combination[], at: Bindings): Combination[] {
  const used = new Set<Combination>();
  const all = product.map((combination) =>
    extras.reduce((extended, extra) => {
      if (comparisons(extra, extended).includes(false)) return extended;
      used.add(extra);
      return new Map([...extended, ...extra]);
    }, combination),
  );
  for (const extra of extras) {
    const [first] = extra.values();
    if (!first || used.has(extra) || all.length > MAX_COMBINATIONS) continue;
    if (!all.some((combination) => comparisons(extra, combination).includes(true))) all.push(extra);
    else {
      const message = 'this entry matches a combination only in part, so Tekton neither merges it nor adds it';
      at.report.warning('unused-include', spanOf(first.param), message, 'put it in a task of its own');
    }
  }
  return all;
}

/** For each param that both have, whether its values are equal, if that can be known. */
function comparisons(extra: Combination, combination: Combination): (boolean | undefined)[] {
  return [...extra].flatMap(([name, { text }]) => {
    const other = combination.get(name);
    if (!other) return [];
    const [a, b] = [knownText(text), knownText(other.text)];
    return a === undefined || b === undefined ? undefined : a === b;
  });
}
