import { ExpressionError } from '../errors.ts';
import { MAX_NESTING } from '../limits.ts';
import { QUOTE_HINT, type Scalar, type Token } from './lexer.ts';

export type Node =
  | { kind: 'value'; value: Scalar }
  | { kind: 'prefix'; operator: Token; operand: Node }
  /** Operators of one rank, applied from the left. */
  | { kind: 'run'; first: Node; rest: [operator: Token, operand: Node][] };

const LOOSEST_FIRST = [',', '? : ??', '||', '&&', '== != > >= < <= =~ !~ in', '& | ^', '<< >>', '+ -', '* / %', '**'];
const RANKS = new Map(LOOSEST_FIRST.flatMap((level, rank) => level.split(' ').map((text) => [text, rank] as const)));

const WORD_HINTS = new Map(
  Object.entries({
    and: 'write &&',
    or: 'write ||',
    not: 'write !',
    contains: "write text =~ 'part'",
    matches: "write text =~ 'pattern'",
    startswith: "write text =~ '^prefix'",
    endswith: "write text =~ 'suffix$'",
  }),
);

export function parse(tokens: readonly Token[]): Node {
  let position = 0;

  function unexpected(wanted: string): ExpressionError {
    const token = tokens[position];
    const previous = tokens[position - 1];
    const end = previous?.end ?? 0;
    if (token === undefined)
      return new ExpressionError({ start: end, end }, `expected ${wanted}, but the condition ends`, QUOTE_HINT);
    let hint = WORD_HINTS.get(token.text.toLowerCase()) ?? WORD_HINTS.get(previous?.text.toLowerCase() ?? '');
    if (token.text === '(') hint ??= 'when has no functions; compute the value in a {{= }} tag';
    return new ExpressionError(token, `expected ${wanted}, not ${token.text.slice(0, 40)}`, hint ?? QUOTE_HINT);
  }

  const rankOfNext = () => RANKS.get(tokens[position]?.text ?? '') ?? -1;

  function operation(least: number, depth: number): Node {
    let node = operand(depth);
    for (let rank = rankOfNext(); rank >= least; rank = rankOfNext()) {
      const rest: [Token, Node][] = [];
      for (let operator; rankOfNext() === rank && (operator = tokens[position++]);) {
        rest.push([operator, operation(rank + 1, depth + 1)]);
      }
      node = { kind: 'run', first: node, rest };
    }
    return node;
  }

  function operand(depth: number): Node {
    const token = tokens[position];
    if (token === undefined || (token.value === undefined && !['(', '-', '!', '~'].includes(token.text))) {
      throw unexpected('a value');
    }
    if (depth > MAX_NESTING) throw new ExpressionError(token, 'the condition is nested more than 250 levels deep');
    position++;
    if (token.value !== undefined) return { kind: 'value', value: token.value };
    if (token.text !== '(') return { kind: 'prefix', operator: token, operand: operand(depth + 1) };
    const inner = operation(0, depth + 1);
    if (tokens[position]?.text !== ')') throw unexpected('an operator or )');
    position++;
    return inner;
  }

  const tree = operation(0, 0);
  if (position < tokens.length) throw unexpected('an operator');
  return tree;
}
