import { ExpressionError, type Span } from '../errors.ts';
import { MAX_CHAIN, MAX_NESTING, MAX_NODES } from '../limits.ts';
import { explainUnexpected } from './advice.ts';
import { tokenize, tooLarge, type Token } from './lexer.ts';
import { childrenOf, type Node, type Shape } from './tree.ts';

/** The parser's place among the tokens. It builds the nodes, and holds them to the limits. */
export class Cursor {
  readonly #source: string;
  readonly #tokens: Token[];
  #index = 0;
  #nesting = 0;

  constructor(source: string) {
    this.#source = source;
    this.#tokens = tokenize(source);
  }

  peek(ahead = 0): Token {
    return this.#tokens[this.#index + ahead] ?? { kind: 'end', text: '', start: 0, end: 0 };
  }

  /** A string token keeps its quotes, so it never equals a symbol or keyword. */
  sees(text: string): boolean {
    return this.peek().text === text;
  }

  next(): Token {
    const token = this.peek();
    this.#index++;
    return token;
  }

  accept(text: string): boolean {
    const seen = this.sees(text);
    if (seen) this.#index++;
    return seen;
  }

  expect(text: string): void {
    if (!this.accept(text)) throw this.unexpected(`"${text}"`);
  }

  unexpected(wanted: string): ExpressionError {
    return explainUnexpected(this.#source, this.#tokens, this.#index, wanted);
  }

  nested(parse: () => Node): Node {
    if (++this.#nesting > MAX_NESTING) {
      throw new ExpressionError(this.peek(), 'the expression is nested more than 250 levels deep');
    }
    const node = parse();
    this.#nesting--;
    return node;
  }

  /** A node that reaches from `from` to the last token taken. */
  build(from: Span, shape: Shape): Node {
    const span = { start: from.start, end: this.peek(-1).end, size: 1, height: 1 };
    for (const child of childrenOf(shape)) {
      span.size += child.size;
      span.height = Math.max(span.height, child.height + 1);
    }
    if (span.size > MAX_NODES) throw tooLarge(this.peek(-1));
    if (span.height > MAX_CHAIN) throw new ExpressionError(this.peek(-1), 'more than 1,000 operations are chained');
    return Object.assign(shape, span);
  }
}
