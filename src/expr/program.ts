import { checkTypes } from './check/checker.ts';
import { typeOfPlace } from './check/types.ts';
import { ExpressionError, ValueError, isStackOverflow } from './errors.ts';
import { resetBudget } from './limits.ts';
import type { Parsed } from './parsed.ts';
import type { Value } from './value.ts';
import type { Variables } from './variables.ts';
import { blame } from './run/blame.ts';
import { compileTree } from './run/compile.ts';
import { newFrame, type Compiled } from './run/frame.ts';
import { Scope } from './run/scope.ts';

/** A parsed expression, ready to be evaluated many times. */
export class Program {
  readonly #parsed: Parsed;
  readonly #compiled: Compiled;
  /** The last type check passed: the kinds of the top-level variables that it looked at. */
  #passed: [name: string, kind: string | undefined][] | undefined;

  constructor(parsed: Parsed) {
    this.#parsed = parsed;
    this.#compiled = compileTree(parsed.tree, parsed.accesses);
  }

  /** Throws `ExpressionError`, also for a `ValueError` from `finish`. */
  run<T>(variables: Variables, finish: (value: Value) => T): T {
    const { tree, source } = this.#parsed;
    const frame = newFrame(new Scope(variables), tree);
    let value: Value | undefined;
    resetBudget();
    try {
      this.#checkTypes(frame.scope);
      value = this.#compiled(frame);
      return finish(value);
    } catch (error) {
      // Each limit on depth fits the stack, but a deep value met deep inside an expression may not.
      if (isStackOverflow(error))
        throw new ExpressionError(tree, 'the expression and its values are nested too deeply');
      if (!(error instanceof ValueError)) throw error;
      throw value === undefined ? blame(error, frame.at, source) : new ExpressionError(tree, error.message, error.hint);
    }
  }

  #checkTypes(scope: Scope): void {
    if (this.#passed?.every(([name, kind]) => kindOf(scope, name) === kind)) return;
    const { errors, consulted } = checkTypes(this.#parsed.tree, this.#parsed.source, scope);
    if (errors[0] !== undefined) throw errors[0];
    this.#passed = Array.from(consulted, (name) => [name, kindOf(scope, name)]);
  }
}

function kindOf(scope: Scope, name: string): string | undefined {
  const place = scope.find(name);
  return place === undefined ? undefined : typeOfPlace(place).kind;
}
