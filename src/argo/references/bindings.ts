import type { Data } from '../../expr/variables.ts';
import type { Artifact } from '../model/journal.ts';
import { writtenTag, type Tag } from './tags.ts';

/** Text with its tags filled in. Most is one plain string. */
export type Content = string | readonly Piece[];

export type Piece =
  | string
  /** What a step produced, in which `$(VAR)` means nothing. */
  | { readonly kind: 'verbatim'; readonly text: string }
  | { readonly kind: 'path'; readonly path: string }
  /** A tag that reads a late variable, waiting for the template that receives it. */
  | { readonly kind: 'deferred'; readonly tag: Tag; readonly bindings: Bindings };

/** `null` is a variable that exists but is absent, such as the output of a skipped task. */
export type Value = Content | null | Artifact | Typed;

/** What expressions read as more than text. A plain tag can read it only if it has `text`. */
interface Typed {
  readonly data: Data;
  readonly text?: string;
}

/** A `Map` is one. */
export interface Named<T> {
  get(name: string): T | undefined;
  keys(): Iterable<string>;
}

export interface WorkflowView {
  readonly name: string;
  readonly namespace: string;
  readonly uid: string;
  readonly createdAt: number;
  readonly entrypoint: string;
  readonly serviceAccountName: string;
  readonly priority: string | undefined;
  readonly parameters: Named<Content>;
  readonly labels: Named<Content>;
  readonly annotations: Named<Content>;
}

/** A step or task, as those after it see it. What it can never have is left out. */
export interface CallView {
  readonly id: string | null;
  readonly status: string | null;
  readonly startedAt: string | null;
  readonly finishedAt: string | null;
  readonly hostNodeName: string | null;
  readonly ip?: string | null;
  readonly exitCode?: string | null;
  readonly result?: Content | null;
  readonly gatheredParameters?: Content | null;
  readonly isEmptyLoop?: boolean;
  readonly parameters: Named<Content | null>;
  readonly artifacts: Named<Artifact | null>;
}

export interface Calls extends Named<CallView> {
  /** Why a step or task that exists can't be read from here. */
  whyHidden?(name: string): { readonly message: string; readonly hint: string } | undefined;
}

/**
 * What is in scope at one place, in frames that are each there or not. A run fills them with values and the checker
 * with stand-ins, so both ask the one table of variables the same question.
 */
export interface Frames {
  readonly workflow?: WorkflowView;
  readonly globals?: {
    readonly parameters: Named<Content | null>;
    readonly artifacts: Named<Artifact | null>;
    readonly duration: string;
  };
  readonly outcome?: { readonly status: string; readonly failures?: string };
  readonly inputs?: { readonly parameters: Named<Content>; readonly artifacts: Named<Artifact | null> };
  readonly paths?: Readonly<Record<'inputArtifacts' | 'outputArtifacts' | 'outputParameters', Named<Content>>>;
  readonly node?: string;
  readonly step?: string;
  readonly task?: string;
  readonly pod?: string;
  readonly retry?: Readonly<Record<'retries' | 'exitCode' | 'status' | 'duration', string> & { message: Content }>;
  readonly steps?: Calls;
  readonly tasks?: Calls;
  readonly item?: { readonly whole: Content; readonly fields: Named<Content> };
  readonly http?: Readonly<Record<'request' | 'response', Data>>;
  readonly data?: { readonly data: Data };
  readonly metric?: Named<Content>;
  readonly cron?: Named<Value>;
  readonly event?: { readonly data: Data };
}

export interface Bindings extends Frames {
  /** A tag that can't be resolved stays as text. */
  readonly keepsUnresolved?: boolean;
}

/** The checker's stand-in for a name or value that only the run knows. */
export const UNKNOWN = '\0';

export const NOTHING: Named<never> = new Map<string, never>();

/** The names of `inner`, and then those of `outer`. */
export function over<T>(inner: Named<T>, outer: Named<T> | undefined): Named<T> {
  if (!outer) return inner;
  return {
    ...inner,
    get(name) {
      const value = inner.get(name);
      return value === undefined ? outer.get(name) : value;
    },
    keys: () => new Set([...inner.keys(), ...outer.keys()]),
  };
}

export function isContent(value: Value): value is Content {
  return typeof value === 'string' || Array.isArray(value);
}

export function isArtifact(value: Value | undefined): value is Artifact {
  return typeof value === 'object' && value !== null && 'location' in value;
}

/** Marks text that a step produced. Only a `$` could be read as anything but text later. */
export function produced(text: string): Content {
  return text.includes('$') ? [{ kind: 'verbatim', text }] : text;
}

export function wasProduced(content: Content): boolean {
  return typeof content !== 'string' && content.some((piece) => typeof piece !== 'string' && piece.kind === 'verbatim');
}

export function isDeferred(content: Content): boolean {
  return typeof content !== 'string' && content.some((piece) => typeof piece !== 'string' && piece.kind === 'deferred');
}

/** The content as plain text, with each tag that still waits as it was written. */
export function shown(content: Content): string {
  if (typeof content === 'string') return content;
  const pieces = content.map((piece) => {
    if (typeof piece === 'string') return piece;
    return piece.kind === 'deferred' ? writtenTag(piece.tag) : piece.kind === 'path' ? piece.path : piece.text;
  });
  return pieces.join('');
}
