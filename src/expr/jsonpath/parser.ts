import { LimitError, ValueError } from '../errors.ts';
import { excerpt } from '../go/strings.ts';
import { MAX_NESTING, MAX_PATH_LENGTH } from '../limits.ts';
import { Dict, type Value } from '../value.ts';
import { PRECEDENCE, type Formula, type Path, type Step } from './syntax.ts';

// A name in the outer path runs to the next dot or bracket. In a formula it also stops at an operator, though a dash
// before a letter is still part of it: `@.dry-run`, but `@.length-1`.
const OUTER_NAME = /[^.[]+/y;
const INNER_NAME = /\*|(?:[^\s.,[\]()=!<>&|+*/%-]|-(?=[a-z_]))+/iy;
const OPERATOR = /\|\||&&|[=!<>]=|=~|\*\*|[<>+*/%-]|(?:not )?in\b/y;
const NUMBER = /[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?/iy;
const WORDS = new Map<string, Value>(Object.entries({ true: true, false: false, null: null, nil: null }));
const NAMED_STEPS = new Map<string, Step>([
  ['*', { kind: 'wildcard' }],
  ['length', { kind: 'length' }],
  ['$', { kind: 'root' }],
  ['@', { kind: 'current' }],
]);
const NOT_BINDS_AT = PRECEDENCE.findIndex((level) => level[0] === 'not in');

const literal = (value: Value): Formula => ({ kind: 'literal', value });

export function parsePath(source: string): Path {
  if (source.length > MAX_PATH_LENGTH)
    throw new LimitError(`a path may be ${MAX_PATH_LENGTH.toLocaleString('en')} characters long`);
  return new Parser(source).whole();
}

class Parser {
  readonly #source: string;
  #at = 0;
  #parts = 0;

  constructor(source: string) {
    this.#source = source;
  }

  whole(): Path {
    const path = this.#path(OUTER_NAME) ?? this.#fail('"$"', 'a path starts at the root, as in $.items[0].name');
    return this.#at === this.#source.length ? path : this.#fail('"." or "["');
  }

  #path(names: RegExp): Path | undefined {
    const start = this.#match(/[$@]/y);
    if (start === undefined) return undefined;
    const steps: Step[] = [{ kind: start === '$' ? 'root' : 'current' }];
    for (;;) {
      this.#count();
      const descends = this.#match(/\.\./y) !== undefined;
      if (descends) steps.push({ kind: 'descendants' });
      const dotted = this.#match(/\./y) !== undefined;
      if (this.#match(/\[/y)) {
        steps.push(this.#subscript());
        continue;
      }
      const name = dotted || descends ? this.#match(names)?.trim() : undefined;
      if (!name) return dotted ? this.#fail('a name') : steps;
      steps.push(NAMED_STEPS.get(name) ?? { kind: 'member', key: literal(name) });
    }
  }

  #subscript(): Step {
    let step: Step;
    if (this.#take('*')) step = { kind: 'wildcard' };
    else if (this.#take('?(')) step = { kind: 'filter', condition: this.#enclosed() };
    else step = this.#selection();
    this.#expect(']');
    return step;
  }

  #selection(): Step {
    const first = this.#key();
    const bounds = [first];
    while (bounds.length < 3 && this.#take(':')) bounds.push(this.#key());
    if (bounds.length > 1) return { kind: 'slice', bounds };
    const missing = () => this.#fail('an index, a quoted key, "*" or "?("');
    const key = first ?? missing();
    const keys = [key];
    while (this.#take(',')) keys.push(this.#key() ?? missing());
    return keys.length > 1 ? { kind: 'union', keys } : { kind: 'member', key };
  }

  #key(): Formula | undefined {
    if (this.#take('(')) {
      const word = this.#match(/(?!(?:true|false|null|nil)\))[a-z_]\w*\)/iy);
      return word === undefined ? this.#enclosed() : literal(word.slice(0, -1));
    }
    const quoted = this.#match(/'(?:\\'|[^'])*'|"(?:\\"|[^"])*"/y);
    if (quoted !== undefined) return literal(quoted.slice(1, -1).replaceAll(`\\${quoted[0]}`, quoted.charAt(0)));
    const index = this.#match(/[+-]?\d+/y);
    return index === undefined ? undefined : literal(Number(index));
  }

  #enclosed(): Formula {
    const formula = this.#formula(0);
    this.#expect(')');
    return formula;
  }

  /** Reads operators of this level of `PRECEDENCE` and tighter. */
  #formula(level: number): Formula {
    let left = this.#operand();
    for (;;) {
      this.#match(/\s*/y);
      const start = this.#at;
      const symbol = this.#match(OPERATOR);
      const found = PRECEDENCE.findIndex((operators) => operators.some((operator) => operator === symbol));
      const operator = PRECEDENCE[found]?.find((candidate) => candidate === symbol);
      if (operator === undefined || found < level) {
        this.#at = start;
        return left;
      }
      left = { kind: 'binary', operator, left, right: this.#formula(operator === '**' ? found : found + 1) };
    }
  }

  #operand(): Formula {
    this.#count();
    if (this.#take('(')) return this.#enclosed();
    if (this.#take('!')) return { kind: 'not', operand: this.#formula(NOT_BINDS_AT) };
    const path = this.#path(INNER_NAME);
    return path ? { kind: 'path', path } : literal(this.#value());
  }

  #value(): Value {
    if (this.#take('[')) return this.#items(']', () => this.#value());
    if (this.#take('{')) return new Dict(this.#items('}', () => this.#entry()));
    // Backslashes stay, for the sake of patterns.
    const quoted = this.#match(/'[^']*'|"[^"]*"/y);
    if (quoted !== undefined) return quoted.slice(1, -1);
    const number = this.#match(NUMBER);
    if (number !== undefined) return Number(number);
    const word = WORDS.get(this.#match(/(?:true|false|null|nil)\b/y) ?? '');
    return word !== undefined ? word : this.#fail('a value', "quote strings and patterns, as in @.name =~ '^web'");
  }

  #entry(): [Value, Value] {
    const key = this.#value();
    this.#expect(':');
    return [key, this.#value()];
  }

  #items<T>(close: string, read: () => T): T[] {
    this.#count();
    const items: T[] = [];
    while (!this.#take(close)) {
      if (items.length > 0) this.#expect(',');
      items.push(read());
    }
    return items;
  }

  /** Bounds the depth of the tree, and so of the stack that parses and follows it. */
  #count(): void {
    if (++this.#parts > MAX_NESTING) throw new LimitError(`a path may have ${MAX_NESTING} steps and operands`);
  }

  #match(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.#at;
    const text = pattern.exec(this.#source)?.[0];
    this.#at += text?.length ?? 0;
    return text;
  }

  /** Skips white space, whether or not the symbol follows. */
  #take(symbol: string): boolean {
    this.#match(/\s*/y);
    const found = this.#source.startsWith(symbol, this.#at);
    if (found) this.#at += symbol.length;
    return found;
  }

  #expect(symbol: string): void {
    if (!this.#take(symbol)) this.#fail(`"${symbol}"`);
  }

  #fail(expected: string, hint?: string): never {
    const rest = this.#source.slice(this.#at);
    throw new ValueError(`the path needs ${expected} ${rest === '' ? 'at its end' : `at ${excerpt(rest)}`}`, hint);
  }
}
