// Names that parse as something other than what was meant.
import { ExpressionError, spellPath, type Span } from '../errors.ts';
import type { Read } from '../reads.ts';
import { childrenOf, type Node } from '../syntax/tree.ts';

const FOREIGN_CONSTANTS = new Map(
  Object.entries({
    null: 'nil',
    None: 'nil',
    undefined: 'nil',
    True: 'true',
    TRUE: 'true',
    False: 'false',
    FALSE: 'false',
  }),
);

const DOTTED_NAME = /[\p{L}_$][\p{L}\p{Nd}_$.-]*/uy;

/** Reads that cannot be what their author meant. Each error spans the whole of the name meant. */
export function findMisreadings(tree: Node, reads: readonly Read[], source: string): ExpressionError[] {
  const errors: ExpressionError[] = [];
  let operandStarts: Set<number> | undefined;
  for (const read of reads) {
    if (read.start < (errors.at(-1)?.end ?? 0)) continue;
    const [root = ''] = read.path;
    const constant = FOREIGN_CONSTANTS.get(root);
    if (constant !== undefined) errors.push(new ExpressionError(read, `${root} is not defined`, `write ${constant}`));
    if (read.dashed === undefined) continue;
    operandStarts ??= startsOfOperands(tree, new Set());
    const subtracts = operandStarts.has(read.end + 1) || source.startsWith(`${root}.`, read.end + 1);
    if (!subtracts) errors.push(dashedName(source, read, read.dashed.path));
  }
  return errors;
}

/** Where something starts that is known not to be a variable, so that a dash before it may well subtract. */
function startsOfOperands(node: Node, starts: Set<number>): Set<number> {
  if (['literal', 'local', 'loop'].includes(node.kind) || (node.kind === 'call' && !node.piped)) starts.add(node.start);
  for (const child of childrenOf(node)) startsOfOperands(child, starts);
  return starts;
}

function dashedName(source: string, read: Span, path: readonly string[]): ExpressionError {
  DOTTED_NAME.lastIndex = read.end + 1;
  const rest = DOTTED_NAME.exec(source)?.[0] ?? '';
  return readAsSubtraction({ start: read.start, end: read.end + 1 + rest.length }, [
    ...path,
    ...rest.split('.').slice(1),
  ]);
}

function readAsSubtraction(span: Span, path: readonly string[]): ExpressionError {
  const dashed = path.find((segment) => segment.includes('-'));
  return new ExpressionError(span, `the dash in "${dashed}" is read as subtraction`, `write ${spellPath(path)}`);
}

/** A better account of a syntax error that lies inside a dashed name, such as `steps.try-2.status`. */
export function explainByDashes(error: ExpressionError, source: string): ExpressionError {
  for (const { 0: name, index: start } of source.matchAll(new RegExp(DOTTED_NAME, 'gu'))) {
    if (start > error.start) break;
    const [root = '', ...members] = name.split('.');
    const end = start + name.length;
    const dashed = !root.includes('-') && members.some((member) => /\w-\w/.test(member));
    if (dashed && error.start <= end && !name.endsWith('-'))
      return readAsSubtraction({ start, end }, [root, ...members]);
  }
  return error;
}
