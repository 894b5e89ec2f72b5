// Syntax errors, worded for what people really type: Go templates, JavaScript, Python and shell.
import { findFunction, findSprigFunction, isLoop } from '../catalog.ts';
import { ExpressionError } from '../errors.ts';
import { CUT_OFF_HINT, type Token } from './lexer.ts';

const FOREIGN_SPELLINGS: [RegExp, string][] = [
  [/^(?:===|!==)/, 'compare with == or !='],
  [/^=>/, 'a predicate names its item #, as in map(list, # * 2)'],
  [/^<>/, 'write !='],
  [/^(?:<<|>>)/, 'shift bits with bitshl(a, b) and bitshr(a, b)'],
  [/^:=/, 'declare a name with let name = value;'],
  [/^=/, 'compare with ==, or declare a name with let name = value;'],
  [/^&(?!&)/, 'write && for "and", or bitand(a, b) for bits'],
  [/^(?:AND|OR|NOT|IN)\b/, 'operators are in lower case'],
  [/^if\b/, 'write condition ? a : b, or put if condition { a } else { b } in parentheses'],
  [/^\$?\{\{/, 'inside an expression, write a variable without {{ }}'],
  [/^(?:contains|matches|startsWith|endsWith)\(/, "this is an operator, not a function: text contains 'part'"],
  [/^\.\s*\d/, "write a key that starts with a digit in brackets: ['0']"],
  [/^#/, '# stands for the item only inside a predicate, as in map(list, # * 2); comments start with //'],
];

const TEMPLATE_OPERATORS = new Map(Object.entries({ eq: '==', ne: '!=', lt: '<', le: '<=', gt: '>', ge: '>=' }));

export function explainUnexpected(source: string, tokens: Token[], index: number, wanted: string): ExpressionError {
  const token = tokens[index];
  if (token === undefined || token.kind === 'end') {
    const hint = wanted.includes('}') ? CUT_OFF_HINT : pipedCall(source, tokens, index);
    const message = index === 0 ? 'the expression is empty' : `expected ${wanted}, but the expression ends`;
    return new ExpressionError(token ?? { start: 0, end: 0 }, message, hint);
  }
  const call = templateCall(source, tokens, index);
  if (call !== undefined) {
    return new ExpressionError(token, 'arguments go in parentheses: this is not a Go template', `write ${call}`);
  }
  const found = token.kind === 'string' ? 'a string' : `"${token.text.slice(0, 40)}"`;
  return new ExpressionError(token, `expected ${wanted}, not ${found}`, hintFor(source, tokens, index, token));
}

function hintFor(source: string, tokens: Token[], index: number, token: Token): string | undefined {
  const previous = tokens[index - 1];
  const touching = previous?.kind === 'symbol' && previous.end === token.start;
  for (const start of touching ? [previous.start, token.start] : [token.start]) {
    const text = source.slice(start, start + 20);
    const known = FOREIGN_SPELLINGS.find(([pattern]) => pattern.exec(text)?.[0].slice(token.start - start));
    if (known !== undefined) return known[1];
  }
  if (token.text === '.') return 'names have no leading dot, as they do in Go templates: write inputs.parameters.name';
  if (token.text === ':' && tokens[index - 2]?.text === '{') {
    return 'a predicate that starts with { is a block; put a map in parentheses: ({id: #})';
  }
  return pipedCall(source, tokens, index);
}

/** The dotted name that ends just before `index`, and the index of its first token. */
function calleeBefore(source: string, tokens: Token[], index: number): [name: string, first: number] | undefined {
  const last = tokens[index - 1];
  if (last?.kind !== 'word' && last?.kind !== 'keyword') return undefined;
  if (tokens[index - 2]?.text !== '.') return last.kind === 'word' ? [last.text, index - 1] : undefined;
  const root = tokens[index - 3];
  return root?.text === 'sprig' ? [source.slice(root.start, last.end), index - 3] : undefined;
}

/** `sprig.trunc 3 name`, rewritten as a call. */
function templateCall(source: string, tokens: Token[], index: number): string | undefined {
  const [name, first = 0] = calleeBefore(source, tokens, index) ?? [];
  if (name === undefined || tokens[index]?.kind === 'symbol') return undefined;
  const args = spacedArguments(source, tokens.slice(index));
  if (tokens[first - 1]?.text === '|') return callAfterPipe(source, tokens, first - 1, name, args);
  const operator = TEMPLATE_OPERATORS.get(name);
  if (operator !== undefined) return args.join(` ${operator} `);
  const callee = knownCallee(name, args.length);
  return callee && `${callee}(${args.join(', ')})`;
}

/** With several arguments, a name that both libraries have was meant in sprig's order. */
function knownCallee(name: string, count: number): string | undefined {
  if (name.startsWith('sprig.')) return name;
  const builtin = findFunction(name) !== undefined || isLoop(name);
  if (findSprigFunction(name) !== undefined && (count > 1 || !builtin)) return `sprig.${name}`;
  return builtin ? name : undefined;
}

/** `x | sprig.trim`, with no parentheses. */
function pipedCall(source: string, tokens: Token[], index: number): string | undefined {
  const [name, first = 0] = calleeBefore(source, tokens, index) ?? [];
  if (name === undefined || tokens[first - 1]?.text !== '|') return undefined;
  const call = callAfterPipe(source, tokens, first - 1, name, []);
  return call && `write ${call}`;
}

function callAfterPipe(
  source: string,
  tokens: Token[],
  pipe: number,
  name: string,
  args: string[],
): string | undefined {
  const callee = knownCallee(name, args.length + 1);
  if (callee === undefined) return undefined;
  const before = tokens.slice(0, pipe);
  const simple = before.every((token) => !['(', '[', '{', ';', '?'].includes(token.text));
  const subject = simple ? source.slice(before[0]?.start, before.at(-1)?.end) : '…';
  return args.length === 0 ? `${subject} | ${callee}()` : `${callee}(${[...args, subject].join(', ')})`;
}

function spacedArguments(source: string, tokens: Token[]): string[] {
  const spans: { start: number; end: number }[] = [];
  let depth = 0;
  for (const { kind, text, start, end } of tokens) {
    if (kind === 'end' || (depth === 0 && ['|', ',', ')', ']', '}', ';'].includes(text))) break;
    const last = spans.at(-1);
    if (last !== undefined && (depth > 0 || last.end === start)) last.end = end;
    else spans.push({ start, end });
    if (['(', '[', '{'].includes(text)) depth++;
    if ([')', ']', '}'].includes(text)) depth--;
  }
  return spans.map(({ start, end }) => source.slice(start, end).replace(/^\./, ''));
}
