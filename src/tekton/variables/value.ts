import type { Text } from '../../manifests/index.ts';
import type { LatePart } from '../../pod/index.ts';
import type { ResultSpec, ValueType } from '../schema/params.ts';

/** One `$(...)` that is Tekton's. */
export interface Reference {
  /** What stands between the parentheses. */
  readonly body: string;
  readonly within: Text;
  readonly start: number;
  readonly end: number;
}

export type OutputPart = Extract<LatePart, { kind: 'output' }>;

/** Text that only a run will know. The checker evaluates all that a run does, with this in its place. */
export const UNKNOWN = { kind: 'unknown' } as const;

export type Fragment =
  | string
  | LatePart
  | typeof UNKNOWN
  /** A reference in a param's value that resolves in the task or step which uses the param. */
  | { readonly kind: 'deferred'; readonly reference: Reference; readonly keepUnresolved: boolean };

/** Text is kept in fragments, so that what a reference gave is never scanned for more. */
export type Fragments = readonly Fragment[];

export type Value =
  | { readonly type: 'string'; readonly text: Fragments }
  | { readonly type: 'array'; readonly items: readonly Fragments[] }
  | { readonly type: 'object'; readonly entries: ReadonlyMap<string, Fragments> }
  /** Known by its declaration at most. With `output`, an earlier step of the same pod will supply it. */
  | {
      readonly type: 'opaque';
      readonly declared?: ValueType;
      readonly keys?: readonly string[];
      readonly output?: OutputPart;
    };

/** Why a reference has no value. */
export interface Problem {
  readonly type: 'problem';
  readonly message: string;
  readonly hint?: string;
}

/** A result as the journal and the status hold it. */
export type Data = string | readonly string[] | { readonly [key: string]: string };

export const ANYTHING: Value = { type: 'opaque' };

export function problem(message: string, hint?: string): Problem {
  return { type: 'problem', message, hint };
}

/** Undefined stands for what isn't known yet. */
export function stringValue(text: Fragment | undefined): Value {
  return { type: 'string', text: [text ?? UNKNOWN] };
}

export function pathValue(path: string | undefined): Value {
  return stringValue(path === undefined ? undefined : { kind: 'path', path });
}

/** What a step produced, in which neither Tekton's nor Kubernetes' variables mean anything. */
export function dataValue(data: Data): Value {
  const verbatim = (text: string): Fragments => [{ kind: 'verbatim', text }];
  if (typeof data === 'string') return { type: 'string', text: verbatim(data) };
  if (Array.isArray(data)) return { type: 'array', items: data.map(verbatim) };
  return { type: 'object', entries: new Map(Object.entries(data).map(([key, text]) => [key, verbatim(text)])) };
}

export function declaredValue(
  { type, properties }: Pick<ResultSpec, 'type' | 'properties'>,
  output?: OutputPart,
): Value {
  if (type === 'string') return stringValue(output);
  return { type: 'opaque', declared: type, keys: properties && [...properties.keys()], output };
}

export function typeOf(value: Value): ValueType | undefined {
  return value.type === 'opaque' ? value.declared : value.type;
}

/** The text, if all of it is known by now. */
export function knownText(fragments: Fragments): string | undefined {
  let text = '';
  for (const fragment of fragments) {
    if (typeof fragment === 'string') text += fragment;
    else if (fragment.kind === 'verbatim') text += fragment.text;
    else if (fragment.kind === 'path') text += fragment.path;
    else return undefined;
  }
  return text;
}

/** The value as a result or a resource holds it. Undefined if `textOf` knows no text for some part of it. */
export function dataOf(
  value: Value | Problem | undefined,
  textOf: (text: Fragments) => string | undefined,
): Data | undefined {
  const isText = (text: string | undefined) => text !== undefined;
  if (value?.type === 'string') return textOf(value.text);
  if (value?.type === 'array') {
    const items = value.items.map((item) => textOf(item));
    return items.every(isText) ? items : undefined;
  }
  if (value?.type !== 'object') return undefined;
  const entries = [...value.entries].map(([key, item]) => [key, textOf(item)] as const);
  return entries.every(([, text]) => isText(text)) ? (Object.fromEntries(entries) as Data) : undefined;
}

/** As `dataOf`, with `unknown` in place of each text that isn't known yet. */
export function dataSoFar(value: Value | Problem | undefined, unknown = ''): Data | undefined {
  return dataOf(value, (text) => knownText(text) ?? unknown);
}

/** Arrays and objects as JSON. */
export function textOfData(data: Data): string {
  return typeof data === 'string' ? data : JSON.stringify(data);
}
