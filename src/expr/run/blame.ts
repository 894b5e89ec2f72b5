// Gives a fault its place in the source, and the name of the function that it came from.
import { functionNamedBy } from '../catalog.ts';
import { ExpressionError, type Span, type ValueError } from '../errors.ts';
import { stringOf, type Node, type NodeOf } from '../syntax/tree.ts';

export function blame(error: ValueError, node: Node, source: string): ExpressionError {
  const name = calleeName(node);
  const message = name === undefined ? error.message : `${name}: ${error.message}`;
  const call = node.kind === 'call' ? callInPlaceOfPipe(node, source) : undefined;
  if (call === undefined) return new ExpressionError(spanToBlame(node), message, error.hint);
  return new ExpressionError(spanToBlame(node), `${message} (a pipe fills the first argument)`, `write ${call}`);
}

function spanToBlame(node: Node): Span {
  if (node.kind === 'binary' || node.kind === 'loop' || node.kind === 'let') return node.at;
  if (node.kind === 'member') return node.key;
  if (node.kind !== 'call') return node;
  return functionNamedBy(node.callee) === undefined ? spanToBlame(node.callee) : node.callee;
}

function calleeName(node: Node): string | undefined {
  if (node.kind === 'loop') return node.name;
  if (node.kind !== 'call') return undefined;
  return functionNamedBy(node.callee)?.label ?? (node.callee.kind === 'member' ? stringOf(node.callee.key) : undefined);
}

/** For a pipe into a function that does not take its subject first: the call that was meant. */
export function callInPlaceOfPipe(node: NodeOf<'call'>, source: string): string | undefined {
  const named = node.piped && node.args.length > 1 ? functionNamedBy(node.callee) : undefined;
  const position = named?.definition.subjectLast ? node.args.length - 1 : named?.definition.subjectAt;
  if (named === undefined || position === undefined) return undefined;
  const [subject = '', ...others] = node.args.map(({ start, end }) => source.slice(start, end));
  return `${named.label}(${others.toSpliced(position, 0, subject).join(', ')})`;
}
