// Where every variable is a string, finds the variables that are used as numbers, bools or lists.
import { spellPath, problem, type Problem } from '../errors.ts';
import { conversionHint } from '../function.ts';
import type { Read } from '../reads.ts';
import { notBool } from '../run/operators.ts';
import { mismatch } from '../run/arithmetic.ts';
import { boolLiteralOf, type Node, type NodeOf } from '../syntax/tree.ts';
import { typeOfBinary } from './operators.ts';
import { STRING, elementOf, type Type } from './types.ts';

export interface Facts {
  /** The read that this node is the whole of. */
  readOf(node: Node): Read | undefined;
  typeOf(node: Node): Type;
}

/** An error fails whenever it is reached. A warning gives an answer, but not the one meant. */
export function findStringMisuse(node: Node, facts: Facts): Problem | undefined {
  if (node.kind === 'binary') return inOperation(node, facts);
  if (node.kind === 'loop' && facts.readOf(node.list)) {
    return problem(
      'warning',
      node.list,
      `${node.name} takes a list, and variables are strings`,
      conversionHint('string', 'list'),
    );
  }
  const tested =
    node.kind === 'conditional' ? node.condition : node.kind === 'unary' && node.operator === '!' && node.operand;
  const read = tested && facts.readOf(tested);
  if (!read) return undefined;
  const { message, hint } = notBool(spellPath(read.path), 'string');
  return problem('error', read, message, hint);
}

function inOperation(node: NodeOf<'binary'>, facts: Facts): Problem | undefined {
  const { operator } = node;
  // These may be given a map of variables, or hand back the right side as it is.
  const rightIsFree = operator === 'in' || operator === '&&' || operator === '||';
  if (rightIsFree && boolLiteralOf(node.right) !== undefined) return undefined;
  const leftRead = facts.readOf(node.left);
  const rightRead = rightIsFree ? undefined : facts.readOf(node.right);
  const read = leftRead ?? rightRead;
  const left = leftRead ? STRING : facts.typeOf(node.left);
  const right = rightRead ? STRING : facts.typeOf(node.right);
  if (read === undefined || [left.kind, right.kind].includes('map') || typeOfBinary(operator, left, right))
    return undefined;
  const other = leftRead ? right : left;
  return objection(node, read, operator === 'in' ? elementOf(other) : other);
}

function objection({ operator, at }: NodeOf<'binary'>, read: Read, other: Type): Problem {
  const name = spellPath(read.path);
  if (operator === '-' && read.dashed)
    return problem('error', at, 'this dash is read as subtraction', read.dashed.hint);
  if (operator === '==' || operator === '!=' || operator === 'in') {
    // expr knows the type of a top-level variable, and refuses the comparison.
    const severity = read.path.length === 1 ? 'error' : 'warning';
    const { hint } = mismatch('==', 'string', other.kind);
    return problem(severity, at, `${name} is a string, so it never equals a value of type ${other.kind}`, hint);
  }
  const wanted = operator === '&&' || operator === '||' ? 'bool' : 'int';
  const { hint } = mismatch(
    operator,
    'string',
    other.kind === 'any' || (wanted === 'int' && other.kind === 'string') ? wanted : other.kind,
  );
  return problem('error', at, `cannot apply ${operator} to ${name}, which is a string`, hint);
}
