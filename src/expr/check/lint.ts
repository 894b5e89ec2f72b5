// Everything that can be said against an expression without the values of its variables.
import { functionNamedBy, sprigNameOf, unknownFunction } from '../catalog.ts';
import { ValueError, isStackOverflow, problem, type ExpressionError, type Problem } from '../errors.ts';
import { resetBudget } from '../limits.ts';
import type { Parsed } from '../parsed.ts';
import { readOf } from '../reads.ts';
import { blame, callInPlaceOfPipe } from '../run/blame.ts';
import { compileTree } from '../run/compile.ts';
import { newFrame } from '../run/frame.ts';
import { Scope } from '../run/scope.ts';
import { childrenOf, type Node, type NodeOf } from '../syntax/tree.ts';
import { flatVariables } from '../variables.ts';
import { argumentFault } from './calls.ts';
import { checkTypes, type Checked } from './checker.ts';
import { isConstant } from './constants.ts';
import { findSilentDateFault } from './dates.ts';
import { findStringMisuse, type Facts } from './strings.ts';
import { ANY } from './types.ts';

export interface CheckOptions {
  /** Every variable is a string, so using one as a number or a bool is a mistake. */
  readonly stringVariables?: boolean;
}

export function lint(parsed: Parsed, options: CheckOptions): Problem[] {
  const { source, tree, accesses } = parsed;
  const checked = checkTypes(tree, source);
  const problems: Problem[] = [...checked.errors];
  const facts: Facts = {
    typeOf: (node) => checked.types.get(node) ?? ANY,
    readOf(node) {
      const access = accesses.get(node);
      const read = access && readOf(access, source);
      return read?.dynamic ? undefined : read;
    },
  };

  const kindOf = (node: Node) => (options.stringVariables && facts.readOf(node) ? 'string' : facts.typeOf(node).kind);

  /** A failure in a branch that may never run is only a warning. */
  function visit(node: Node, certain: boolean, tried: boolean): void {
    const misspelt = misuseOfSprig(node, source, checked);
    const slip = misspelt ?? findSilentDateFault(node, kindOf);
    if (slip !== undefined) problems.push(slip);
    const constant = !tried && node.size > 1 && checked.errors.length === 0 && isConstant(node);
    const failure = constant ? failureOf(node, parsed) : refusalOf(node, parsed);
    const misuse = options.stringVariables ? findStringMisuse(node, facts) : undefined;
    for (const found of [failure, misuse]) {
      if (found !== undefined) problems.push(certain ? found : problem('warning', found, found.message, found.hint));
    }
    const overlooked = checked.overlooked.get(node);
    if (overlooked !== undefined) problems.push(problem('warning', overlooked, overlooked.message, overlooked.hint));
    childrenOf(node).forEach((child, index) => visit(child, certain && alwaysRuns(node, index), tried || constant));
  }

  resetBudget();
  visit(tree, true, false);
  return problems;
}

function alwaysRuns(parent: Node, index: number): boolean {
  const shortCircuits = parent.kind === 'binary' && ['&&', '||', '??'].includes(parent.operator);
  return index === 0 || !(shortCircuits || parent.kind === 'conditional' || parent.kind === 'loop');
}

function failureOf(node: Node, { source, accesses }: Parsed): ExpressionError | undefined {
  const frame = newFrame(new Scope(flatVariables({})), node);
  try {
    compileTree(node, accesses)(frame);
    return undefined;
  } catch (error) {
    if (error instanceof ValueError) return blame(error, frame.at, source);
    if (isStackOverflow(error)) return undefined;
    throw error;
  }
}

/** A function that is never available gives its reason, whatever it is passed. */
function refusalOf(node: Node, parsed: Parsed): ExpressionError | undefined {
  if (node.kind !== 'call' || !functionNamedBy(node.callee)?.definition.refused) return undefined;
  const args = node.args.map((arg): Node => ({ ...arg, kind: 'literal', value: null }));
  return failureOf({ ...node, args }, parsed);
}

function misuseOfSprig(node: Node, source: string, checked: Checked): Problem | undefined {
  if (node.kind === 'member') return templateArgument(node, source);
  if (node.kind !== 'call') return undefined;
  const name = sprigNameOf(node.callee);
  if (name === undefined) {
    const unknown = node.callee.kind === 'name' && functionNamedBy(node.callee) === undefined;
    return unknown ? checked.overlooked.get(node.callee) : undefined;
  }
  const named = functionNamedBy(node.callee);
  if (named === undefined) return blame(unknownFunction(name, true), node.callee, source);
  const fault = argumentFault(
    named.definition.params,
    node.args.map((arg) => checked.types.get(arg) ?? ANY),
  );
  if (fault !== undefined) return blame(fault, node, source);
  const meant = callInPlaceOfPipe(node, source);
  const message = `a pipe fills the first argument, which is not where ${named.label} takes its subject`;
  return meant === undefined
    ? undefined
    : problem('warning', node.callee, message, `if the left side is the subject, write ${meant}`);
}

/** `sprig.upper .Values.name` parses, as members of the function. */
function templateArgument(node: NodeOf<'member'>, source: string): Problem | undefined {
  const name = sprigNameOf(node.object);
  if (name === undefined) return undefined;
  const argument = /^[\w.]*/.exec(source.slice(node.key.start))?.[0];
  const hint = `write sprig.${name}(${argument})`;
  return problem('error', node.key, 'arguments go in parentheses: this is not a Go template', hint);
}
