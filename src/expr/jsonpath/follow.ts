// Follows a path. A step that selects many values applies the rest of the path to each, so results nest.
import { spendSteps } from '../limits.ts';
import { isEmpty } from '../sprig/cast.ts';
import type { Value } from '../value.ts';
import { Miss, childrenOf, integerOf, lengthOf, memberOf, membersOf, sliceOf, type Found } from './members.ts';
import { OPERATIONS, negate } from './operators.ts';
import type { Formula, Path, Step } from './syntax.ts';

// A visit takes several times as long as one of the evaluator's own steps.
const VISIT_COST = 5;

export function follow(path: Path, root: Value, current: Found, at = 0): Found {
  const step = path[at];
  if (step === undefined || current instanceof Miss) return current;
  spendSteps(VISIT_COST);
  const rest = (found: Found) => follow(path, root, found, at + 1);
  const restOfEach = (values: Value[] | Miss): Found => {
    if (values instanceof Miss) return values;
    spendSteps(values.length);
    if (at + 1 === path.length) return values;
    // `[?(…)][0]` is the first match, whereas `[*][0]` is the first item of each.
    if (step.kind !== 'wildcard' && isIndex(path[at + 1])) return rest(values);
    return values.map(rest).filter(isPresent);
  };
  switch (step.kind) {
    case 'root':
      return rest(root);
    case 'current':
      return rest(current);
    case 'length':
      return rest(lengthOf(current));
    case 'member': {
      const key = evaluate(step.key, root, current);
      return key instanceof Miss ? key : rest(memberOf(current, key));
    }
    case 'wildcard':
      return restOfEach(childrenOf(current));
    case 'union': {
      const keys = step.keys.map((key) => orNil(evaluate(key, root, current)));
      return restOfEach(membersOf(current, keys));
    }
    case 'slice': {
      const bounds = step.bounds.map((bound) => bound && orNil(evaluate(bound, root, current)));
      return restOfEach(sliceOf(current, bounds));
    }
    case 'filter': {
      const children = childrenOf(current);
      const passes = (child: Value) => !isEmpty(orNil(evaluate(step.condition, root, child)));
      return restOfEach(children instanceof Miss ? children : children.filter(passes));
    }
    case 'descendants':
      return at + 1 === path.length ? descendantsOf(current) : flatten(descendantsOf(current).map(rest));
  }
}

/** The value itself and all within it, parents first, without nulls. */
function descendantsOf(top: Value): Value[] {
  const found: Value[] = [];
  const pending = [top];
  for (let value = pending.pop(); value !== undefined; value = pending.pop()) {
    spendSteps(VISIT_COST);
    if (value === null) continue;
    found.push(value);
    const children = childrenOf(value);
    if (!(children instanceof Miss)) for (const child of children.toReversed()) pending.push(child);
  }
  return found;
}

function flatten(results: Found[]): Value[] {
  const present = results.filter(isPresent);
  for (const result of present) if (Array.isArray(result)) spendSteps(result.length);
  return present.flat();
}

const UNSUITED = new Miss('has an operator whose operands do not suit it');

/**
 * Nothing short-circuits: a key that is missing on either side of `||` leaves the whole without a value. Only `in` and
 * `not in` have an answer for what is missing.
 */
function evaluate(formula: Formula, root: Value, current: Value): Found {
  switch (formula.kind) {
    case 'literal':
      return formula.value;
    case 'path':
      return follow(formula.path, root, current);
    case 'not': {
      const operand = evaluate(formula.operand, root, current);
      return operand instanceof Miss ? operand : (negate(operand) ?? UNSUITED);
    }
    case 'binary': {
      spendSteps(VISIT_COST);
      const left = evaluate(formula.left, root, current);
      if (left instanceof Miss) return formula.operator.endsWith('in') ? formula.operator === 'not in' : left;
      const right = evaluate(formula.right, root, current);
      return right instanceof Miss ? right : (OPERATIONS[formula.operator](left, right) ?? UNSUITED);
    }
  }
}

const isIndex = (step: Step | undefined) =>
  step?.kind === 'member' && step.key.kind === 'literal' && integerOf(step.key.value) !== undefined;

const orNil = (found: Found): Value => (found instanceof Miss ? null : found);

const isPresent = (found: Found): found is Value => orNil(found) !== null;
