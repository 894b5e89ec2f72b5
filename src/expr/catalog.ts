// Finds functions by the names that expressions call them by.
import { nearest } from '../text/index.ts';
import { argoFunctions, builtinFunctions, loops } from './builtins/index.ts';
import type { Loop } from './builtins/loops.ts';
import { guessHint, ValueError } from './errors.ts';
import type { FunctionDefinition } from './function.ts';
import { jsonpathFunctions } from './jsonpath/index.ts';
import { sprigFunctions } from './sprig/index.ts';
import { stringOf, type Node } from './syntax/tree.ts';

const byName = <T extends { name: string }>(items: readonly T[]) => new Map(items.map((item) => [item.name, item]));

const BUILTINS = byName(builtinFunctions);
const ADDITIONS = byName([...argoFunctions, ...jsonpathFunctions]);
const LOOPS = byName(loops);
const SPRIG = byName(sprigFunctions);

export const findFunction = (name: string): FunctionDefinition | undefined => ADDITIONS.get(name) ?? BUILTINS.get(name);
export const findSprigFunction = (name: string): FunctionDefinition | undefined => SPRIG.get(name);
export const findLoop = (name: string): Loop | undefined => LOOPS.get(name);
export const isLoop = (name: string): boolean => LOOPS.has(name);

/** One of expr's own functions. These can only be called, and a variable of the same name hides them. */
export const isBuiltin = (name: string): boolean => BUILTINS.has(name) || LOOPS.has(name);

/** A name that Argo adds beside the variables. These are values like any other, and hide a variable. */
export const isAddition = (name: string): boolean => name === 'sprig' || ADDITIONS.has(name);

/** The `trim` of `sprig.trim`, whether or not there is such a function. */
export const sprigNameOf = (node: Node): string | undefined =>
  node.kind === 'member' && node.object.kind === 'name' && node.object.name === 'sprig'
    ? stringOf(node.key)
    : undefined;

export interface NamedFunction {
  /** As written, with `sprig.` if it has one. */
  readonly label: string;
  readonly definition: FunctionDefinition;
}

export function functionNamedBy(callee: Node): NamedFunction | undefined {
  const sprigName = sprigNameOf(callee);
  const definition = callee.kind === 'name' ? findFunction(callee.name) : SPRIG.get(sprigName ?? '');
  return definition && { label: sprigName === undefined ? definition.name : `sprig.${sprigName}`, definition };
}

const NO_ENVIRONMENT = 'expressions cannot read the environment; pass the value in a parameter';
const ELSEWHERE = new Map(
  Object.entries({
    env: NO_ENVIRONMENT,
    expandenv: NO_ENVIRONMENT,
    printf: "join text with +, as in 'n=' + string(n)",
    print: 'use string(…) or sprig.cat(…)',
    index: "index with brackets, as in list[0] or map['key']",
    toYaml: 'toYaml belongs to Helm; JSON is valid YAML, so use toJson(…)',
    required: "required belongs to Helm; write value ?? sprig.fail('why')",
    bool: "compare instead, as in text == 'true'",
    str: 'did you mean string?',
    length: 'did you mean len?',
    size: 'did you mean len?',
    parseInt: 'did you mean int?',
  }),
);

export function unknownFunction(name: string, inSprig: boolean): ValueError {
  const plain = [...BUILTINS.keys(), ...ADDITIONS.keys(), ...LOOPS.keys()];
  const prefixed = (guess: string | undefined) => guess && `sprig.${guess}`;
  const exact = inSprig ? plain.find((other) => other === name) : prefixed(SPRIG.get(name)?.name);
  const near = [nearest(name, plain), prefixed(nearest(name, SPRIG.keys()))];
  const guess = exact ?? (inSprig ? near.toReversed() : near).find((candidate) => candidate !== undefined);
  return new ValueError(
    `there is no function ${inSprig ? 'sprig.' : ''}${name}`,
    ELSEWHERE.get(name) ?? guessHint(guess),
  );
}
