import type { Span } from '../errors.ts';
import type { Value } from '../value.ts';

export type UnaryOperator = '!' | '-' | '+';
export type Comparison = '<' | '>' | '<=' | '>=';
export type Arithmetic = '+' | '-' | '*' | '/' | '%' | '**';
export type TextTest = 'matches' | 'contains' | 'startsWith' | 'endsWith';
export type BinaryOperator = Comparison | Arithmetic | TextTest | '==' | '!=' | 'in' | '..' | '&&' | '||' | '??';

interface Shapes {
  literal: { value: Value };
  /** A variable or a function. */
  name: { name: string };
  /** A name bound by `let`. */
  local: { name: string; slot: number };
  /** `#`, `#index` or `#acc`, without the `#`. */
  pointer: { name: string };
  list: { items: Node[] };
  map: { entries: [key: Node, value: Node][] };
  unary: { operator: UnaryOperator; operand: Node };
  binary: { operator: BinaryOperator; left: Node; right: Node; at: Span };
  member: { object: Node; key: Node; optional: boolean };
  /** As far as a `?.` that meets nil skips. */
  chain: { body: Node };
  slice: { object: Node; from: Node | undefined; to: Node | undefined };
  /** When piped, the first argument is what stood left of the pipe. `::len(x)` is `rooted`: no variable hides it. */
  call: { callee: Node; args: Node[]; piped: boolean; rooted: boolean };
  /** A builtin such as `map`, whose body runs once for each item. */
  loop: { name: string; list: Node; body: Node | undefined; extra: Node | undefined; at: Span; rooted: boolean };
  let: { name: string; slot: number; value: Node; body: Node; at: Span };
  sequence: { items: Node[] };
  conditional: { condition: Node; yes: Node; no: Node };
}

export type Shape = { [K in keyof Shapes]: { kind: K } & Shapes[K] }[keyof Shapes];

/** `size` and `height` bound the cost and the stack of every walk. A node may have two parents, as in `a < b < c`. */
export type Node = Shape & Span & { readonly size: number; readonly height: number };

export type NodeOf<K extends keyof Shapes> = Extract<Node, { kind: K }>;

export function childrenOf(node: Shape): Node[] {
  switch (node.kind) {
    case 'literal':
    case 'name':
    case 'local':
    case 'pointer':
      return [];
    case 'list':
    case 'sequence':
      return node.items;
    case 'map':
      return node.entries.flat();
    case 'unary':
      return [node.operand];
    case 'binary':
      return [node.left, node.right];
    case 'member':
      return [node.object, node.key];
    case 'chain':
      return [node.body];
    case 'slice':
      return [node.object, node.from, node.to].filter((child) => child !== undefined);
    case 'call':
      return [node.callee, ...node.args];
    case 'loop':
      return [node.list, node.body, node.extra].filter((child) => child !== undefined);
    case 'let':
      return [node.value, node.body];
    case 'conditional':
      return [node.condition, node.yes, node.no];
  }
}

export const stringOf = (node: Node): string | undefined =>
  node.kind === 'literal' && typeof node.value === 'string' ? node.value : undefined;

export const boolLiteralOf = (node: Node): boolean | undefined =>
  node.kind === 'literal' && typeof node.value === 'boolean' ? node.value : undefined;
