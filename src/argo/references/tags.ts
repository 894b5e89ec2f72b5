import { perObject } from '../../dialect/index.ts';
import type { Span, Text } from '../../manifests/index.ts';
import { Literal, Pointer } from '../schema/texts.ts';

interface Placed {
  readonly text: Text;
  /** Of the whole tag in `text`, braces included. */
  readonly start: number;
  readonly end: number;
}

export interface Reference extends Placed {
  readonly kind: 'reference';
  readonly name: string;
  /** Set if tags inside this one make up its name, as in `{{workflow.parameters.{{item}}}}`. */
  readonly nested?: readonly Part[];
  /** Other tools use such names too, so it is ours only where it is in scope. */
  readonly shared: boolean;
}

export interface ExpressionTag extends Placed {
  readonly kind: 'expression';
  readonly source: string;
}

interface Malformed extends Placed {
  readonly kind: 'malformed';
  readonly message: string;
  readonly hint: string;
}

export type Tag = Reference | ExpressionTag | Malformed;
export type Part = string | Tag;

const OWN_ROOTS = 'inputs|outputs|steps|tasks|workflow|pod|item';
const OWN_NAME = new RegExp(`^(?:${OWN_ROOTS})\\.`);
// The last few are no roots, but slips for one that are worth a warning.
const SHARED_ROOTS = 'node|lastRetry|resourcesDuration|cronworkflow|input|output|step|task|workflows';
const BARE_NAMES = 'item|retries|status|duration|exitCode';
const OPENING = `\\{\\{\\s*(?:(=)|(?:${OWN_ROOTS}|${SHARED_ROOTS})\\.|(?:${BARE_NAMES})\\s*\\}\\})`;
const REST_OF_REFERENCE = /(?:[^{}\n]|\{\{[^{}\n]*\}\}){0,1024}\s*\}\}/y;

const parse = perObject((text: Text) => scan(text, 0, text.value.length));

/** The literal stretches and the tags of a text. Braces that belong to another tool are literal. */
export function partsOf(text: Text): readonly Part[] {
  const { value } = text;
  const isBraceless = text instanceof Pointer && OWN_NAME.test(value) && !value.includes('{{');
  if (isBraceless) return [{ kind: 'reference', text, start: 0, end: value.length, name: value.trim(), shared: false }];
  return text instanceof Literal || !value.includes('{{') ? [value] : parse(text);
}

export function tagsOf(text: Text): Tag[] {
  return partsOf(text).filter((part) => typeof part !== 'string');
}

export function isPlain(text: Text): boolean {
  return tagsOf(text).length === 0;
}

/** The text with each tag replaced by what `fill` gives for its length, so that a check can read what stands around them. */
export function withStandIns(text: Text, fill: (length: number) => string): string {
  return partsOf(text)
    .map((part) => (typeof part === 'string' ? part : fill(part.end - part.start)))
    .join('');
}

export function hasExpression(text: Text | undefined): boolean {
  return text !== undefined && tagsOf(text).some(({ kind }) => kind === 'expression');
}

/** The reference that is the whole text, if it is one. */
export function soleReference(text: Text): Reference | undefined {
  const [part, ...others] = partsOf(text).filter((each) => typeof each !== 'string' || each.trim() !== '');
  return typeof part === 'object' && part.kind === 'reference' && others.length === 0 ? part : undefined;
}

export function spanOfTag({ text, start, end }: Tag): Span {
  return text.spanOf(start, end);
}

export function writtenTag({ text, start, end }: Tag): string {
  return text.value.slice(start, end);
}

function scan(text: Text, from: number, to: number): Part[] {
  const { value } = text;
  const parts: Part[] = [];
  const opening = new RegExp(OPENING, 'g');
  const lastClosing = value.lastIndexOf('}}');
  let literalStart = (opening.lastIndex = from);
  for (let match = opening.exec(value); match && match.index < to; match = opening.exec(value)) {
    const start = match.index;
    const tag = match[1] ? expressionAt(text, start, opening.lastIndex, lastClosing) : referenceAt(text, start);
    if (!tag) continue;
    if (start > literalStart) parts.push(value.slice(literalStart, start));
    parts.push(tag);
    literalStart = opening.lastIndex = tag.end;
  }
  if (literalStart < to) parts.push(value.slice(literalStart, to));
  return parts;
}

/** As upstream has it, an expression ends at the first `}}`, even one inside a string. */
function expressionAt(text: Text, start: number, bodyStart: number, lastClosing: number): Tag {
  if (lastClosing < bodyStart) return unclosed(text, start, bodyStart);
  const end = text.value.indexOf('}}', bodyStart) + 2;
  const source = text.value.slice(bodyStart, end - 2);
  if (bodyStart === start + 3) return { kind: 'expression', text, start, end, source };
  const message = 'an expression starts with "{{=", with no blank before the "="';
  return { kind: 'malformed', text, start, end, message, hint: `write {{=${source}}}` };
}

function referenceAt(text: Text, start: number): Tag | undefined {
  const { value } = text;
  const nameStart = start + 2 + value.slice(start + 2).search(/\S/);
  const shared = !OWN_NAME.test(value.slice(nameStart, nameStart + 16));
  REST_OF_REFERENCE.lastIndex = nameStart;
  if (!REST_OF_REFERENCE.test(value)) return shared ? undefined : unclosed(text, start, nameStart);
  const end = REST_OF_REFERENCE.lastIndex;
  const name = value.slice(nameStart, end - 2).trimEnd();
  if (!name.includes('{{')) return { kind: 'reference', text, start, end, name, shared };
  const nested = scan(text, nameStart, nameStart + name.length);
  return shared ? undefined : { kind: 'reference', text, start, end, name, nested, shared };
}

function unclosed(text: Text, start: number, end: number): Malformed {
  return { kind: 'malformed', text, start, end, message: 'this tag is never closed', hint: 'end it with "}}"' };
}
