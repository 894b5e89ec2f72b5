import { findLoop, isLoop } from '../catalog.ts';
import { ExpressionError, type Span } from '../errors.ts';
import { arityFault } from '../function.ts';
import { Cursor } from './cursor.ts';
import type { Token } from './lexer.ts';
import { readBytes, readNumber, readString } from './literals.ts';
import type { BinaryOperator, Node, UnaryOperator } from './tree.ts';

const LOOSEST_FIRST: BinaryOperator[][] = [
  ['||'],
  ['&&'],
  ['==', '!=', '<', '>', '<=', '>=', 'in', 'matches', 'contains', 'startsWith', 'endsWith'],
  ['..'],
  ['+', '-'],
  ['*', '/', '%'],
  ['**'],
  ['??'],
];

interface Infix {
  readonly operator: BinaryOperator;
  readonly power: number;
}

const INFIX = new Map<string, Infix>(
  LOOSEST_FIRST.flatMap((level, index) => level.map((operator) => [operator, { operator, power: index + 1 }] as const)),
);
const SYNONYMS = new Map(Object.entries({ or: '||', and: '&&', not: '!', '^': '**' }));
const canonical = ({ text }: Token) => SYNONYMS.get(text) ?? text;

/** `!` takes in products but not sums; a sign takes in only powers. */
const PREFIX = new Map<string, { operator: UnaryOperator; power: number }>([
  ['!', { operator: '!', power: 6 }],
  ['-', { operator: '-', power: 7 }],
  ['+', { operator: '+', power: 7 }],
]);
const NEGATABLE = new Set(['in', 'matches', 'contains', 'startsWith', 'endsWith']);
const ORDERINGS = new Set(['<', '>', '<=', '>=']);
const CONSTANTS = new Map([
  ['true', true],
  ['false', false],
  ['nil', null],
]);

/** Throws `ExpressionError` at the first fault. */
export const parse = (source: string): Node => new Parser(source).whole();

class Parser {
  readonly #in: Cursor;
  readonly #locals: string[] = [];
  #predicates = 0;

  constructor(source: string) {
    this.#in = new Cursor(source);
  }

  whole(): Node {
    const node = this.#sequence();
    if (this.#in.peek().kind !== 'end') throw this.#in.unexpected('an operator or the end');
    return node;
  }

  #sequence(): Node {
    const first = this.#expression();
    const items = [first];
    while (this.#in.accept(';') && this.#in.peek().kind !== 'end') items.push(this.#expression());
    return items.length === 1 ? first : this.#in.build(first, { kind: 'sequence', items });
  }

  #expression(): Node {
    if (this.#in.sees('let')) return this.#in.nested(() => this.#let());
    if (this.#in.sees('if')) return this.#in.nested(() => this.#if());
    const from = this.#in.peek();
    const condition = this.#operation(0);
    if (!this.#in.accept('?')) return condition;
    return this.#in.nested(() => {
      const yes = this.#in.sees(':') ? condition : this.#expression();
      this.#in.expect(':');
      return this.#in.build(from, { kind: 'conditional', condition, yes, no: this.#expression() });
    });
  }

  #let(): Node {
    const from = this.#in.next();
    const at = this.#word('a name');
    this.#in.expect('=');
    const value = this.#expression();
    this.#in.expect(';');
    const slot = this.#locals.push(at.text) - 1;
    const body = this.#sequence();
    this.#locals.pop();
    return this.#in.build(from, { kind: 'let', name: at.text, slot, value, body, at });
  }

  #if(): Node {
    const from = this.#in.next();
    const condition = this.#expression();
    const yes = this.#block();
    this.#in.expect('else');
    const no = this.#in.sees('if') ? this.#expression() : this.#block();
    return this.#in.build(from, { kind: 'conditional', condition, yes, no });
  }

  #block(): Node {
    this.#in.expect('{');
    const body = this.#sequence();
    this.#in.expect('}');
    return body;
  }

  /** Operators that bind at least as tightly as `least`. The pipe is 0. */
  #operation(least: number): Node {
    const from = this.#in.peek();
    let left = this.#in.nested(() => this.#operand());
    let previous: BinaryOperator | undefined;
    for (;;) {
      if (least === 0 && this.#in.accept('|')) {
        [left, previous] = [this.#pipe(from, left), undefined];
        continue;
      }
      const negated = this.#in.sees('not') && NEGATABLE.has(this.#in.peek(1).text);
      const infix = INFIX.get(canonical(this.#in.peek(negated ? 1 : 0)));
      if (infix === undefined || infix.power < least) return left;
      if (negated) this.#in.next();
      if (previous === '??' && infix.operator !== '??') throw mixedWithCoalesce(this.#in.peek());
      left = this.#binary(from, left, infix);
      if (negated) left = this.#in.build(from, { kind: 'unary', operator: '!', operand: left });
      previous = infix.operator;
    }
  }

  #binary(from: Span, left: Node, { operator, power }: Infix): Node {
    const at = this.#in.next();
    const right = this.#in.nested(() => this.#operation(operator === '**' ? power : power + 1));
    const node = this.#in.build(from, { kind: 'binary', operator, left, right, at });
    const next = this.#in.peek();
    const chained = ORDERINGS.has(operator) && ORDERINGS.has(next.text) ? INFIX.get(next.text) : undefined;
    if (chained === undefined) return node;
    const rest = this.#in.nested(() => this.#binary(right, right, chained));
    return this.#in.build(from, { kind: 'binary', operator: '&&', left: node, right: rest, at: next });
  }

  #pipe(from: Span, subject: Node): Node {
    const name = this.#word('a function');
    if (!this.#in.accept('.')) return this.#call(from, name, [subject]);
    const callee = this.#member(name, this.#name(name), false);
    return this.#in.build(from, { kind: 'call', callee, args: this.#arguments([subject]), piped: true, rooted: false });
  }

  #operand(): Node {
    const token = this.#in.peek();
    const prefix = PREFIX.get(canonical(token));
    if (prefix !== undefined) {
      this.#in.next();
      return this.#in.build(token, {
        kind: 'unary',
        operator: prefix.operator,
        operand: this.#operation(prefix.power),
      });
    }
    const value = token.kind === 'number' ? readNumber(token.text, token) : CONSTANTS.get(token.text);
    if (value === undefined) return this.#postfix(token, this.#atom(token));
    return this.#in.build(this.#in.next(), { kind: 'literal', value });
  }

  #atom(token: Token): Node {
    if (token.kind === 'string' || token.kind === 'bytes') {
      const { kind, text, start } = this.#in.next();
      const value = kind === 'string' ? readString(text, start) : readBytes(text.slice(1), start + 1);
      return this.#in.build(token, { kind: 'literal', value });
    }
    if (token.kind === 'word') {
      this.#in.next();
      return this.#in.sees('(') ? this.#call(token, token, []) : this.#name(token);
    }
    if (this.#predicates > 0 && (token.kind === 'pointer' || token.text === '.')) {
      if (token.kind === 'pointer') this.#in.next();
      return { ...this.#in.build(token, { kind: 'pointer', name: token.text.slice(1) }), end: token.end };
    }
    if (this.#in.accept('::')) return this.#call(token, this.#word('a function'), []);
    if (this.#in.accept('[')) {
      return this.#in.build(token, { kind: 'list', items: this.#separated(']', () => this.#expression()) });
    }
    if (this.#in.accept('{')) {
      return this.#in.build(token, { kind: 'map', entries: this.#separated('}', () => this.#entry()) });
    }
    if (!this.#in.accept('(')) throw this.#in.unexpected('a value');
    const inner = this.#sequence();
    this.#in.expect(')');
    return inner;
  }

  #entry(): [Node, Node] {
    const token = this.#in.peek();
    const plain = token.kind === 'word' || token.kind === 'number' || token.kind === 'string';
    if (!plain && token.text !== '(') throw this.#in.unexpected('a key or "}"');
    const value = token.kind === 'string' ? readString(token.text, token.start) : token.text;
    const key = plain ? this.#in.build(this.#in.next(), { kind: 'literal', value }) : this.#expression();
    this.#in.expect(':');
    return [key, this.#expression()];
  }

  #word(wanted: string): Token {
    if (this.#in.peek().kind !== 'word') throw this.#in.unexpected(wanted);
    return this.#in.next();
  }

  #name({ text: name, start, end }: Token): Node {
    const slot = this.#locals.lastIndexOf(name);
    const leaf = { name, start, end, size: 1, height: 1 };
    return slot < 0 ? { kind: 'name', ...leaf } : { kind: 'local', slot, ...leaf };
  }

  #call(from: Span, name: Token, piped: Node[]): Node {
    const rooted = this.#in.peek(-2).text === '::';
    const args = this.#arguments(piped, isLoop(name.text));
    const loop = findLoop(name.text);
    if (loop === undefined) {
      return this.#in.build(from, { kind: 'call', callee: this.#name(name), args, piped: piped.length > 0, rooted });
    }
    const [list, body, extra] = args;
    const fault = arityFault(loop.params, args.length);
    if (list === undefined || fault !== undefined) {
      throw new ExpressionError(name, `${name.text} ${fault}`, `for example: ${loop.example[0]}`);
    }
    return this.#in.build(from, { kind: 'loop', name: name.text, list, body, extra, at: name, rooted });
  }

  #arguments(piped: Node[], secondIsPredicate = false): Node[] {
    this.#in.expect('(');
    const argument = (index: number) =>
      secondIsPredicate && piped.length + index === 1 ? this.#predicate() : this.#expression();
    return [...piped, ...this.#separated(')', argument)];
  }

  #predicate(): Node {
    this.#predicates++;
    const body = this.#in.sees('{') ? this.#block() : this.#expression();
    this.#predicates--;
    return body;
  }

  #separated<T>(close: string, item: (index: number) => T): T[] {
    const items: T[] = [];
    while (!this.#in.accept(close)) {
      items.push(item(items.length));
      if (!this.#in.accept(',') && !this.#in.sees(close)) throw this.#in.unexpected(`"," or "${close}"`);
    }
    return items;
  }

  #postfix(from: Span, base: Node): Node {
    let node = base;
    for (;;) {
      const optional = this.#in.accept('?.');
      let chained = optional;
      if (this.#in.accept('[')) {
        node = this.#index(from, node, optional);
      } else if (optional || this.#in.accept('.')) {
        chained ||= node.kind === 'chain';
        node = this.#member(from, node.kind === 'chain' ? node.body : node, optional);
        if (this.#in.sees('(')) {
          const args = this.#arguments([]);
          node = this.#in.build(from, { kind: 'call', callee: node, args, piped: false, rooted: false });
        }
      } else {
        return node;
      }
      if (chained) node = this.#in.build(from, { kind: 'chain', body: node });
    }
  }

  #member(from: Span, object: Node, optional: boolean): Node {
    const token = this.#in.peek().kind === 'keyword' ? this.#in.next() : this.#word('a name');
    const key = this.#in.build(token, { kind: 'literal', value: token.text });
    return this.#in.build(from, { kind: 'member', object, key, optional });
  }

  #index(start: Span, object: Node, optional: boolean): Node {
    const from = this.#in.sees(':') ? undefined : this.#expression();
    if (from !== undefined && this.#in.accept(']')) {
      return this.#in.build(start, { kind: 'member', object, key: from, optional });
    }
    if (!this.#in.accept(':')) throw this.#in.unexpected('"]"');
    const to = this.#in.sees(']') ? undefined : this.#expression();
    this.#in.expect(']');
    return this.#in.build(start, { kind: 'slice', object, from, to });
  }
}

const mixedWithCoalesce = (token: Token) =>
  new ExpressionError(token, `${token.text} cannot follow ?? without parentheses`, `write (a ?? b) ${token.text} c`);
