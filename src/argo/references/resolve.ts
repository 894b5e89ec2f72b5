// Fills in tags during a run. Whatever can't be resolved throws a `DiagnosticError` that points into the user's file.
import type { Resolver } from '../../dialect/index.ts';
import { ExpressionError, MissingNameError } from '../../expr/errors.ts';
import type { Expression } from '../../expr/index.ts';
import type { Data, Variables } from '../../expr/variables.ts';
import { DiagnosticError, type Text } from '../../manifests/index.ts';
import type { Value as PlanValue } from '../../pod/index.ts';
import { MAX_TEXT_LENGTH } from '../limits.ts';
import type { Setting } from '../model/settings.ts';
import {
  isArtifact,
  isContent,
  isDeferred,
  produced,
  shown,
  wasProduced,
  type Bindings,
  type Content,
  type Piece,
  type Value,
} from './bindings.ts';
import { expressionOfTag, expressionOfText, type PlacedExpression } from './expressions.ts';
import { childrenOf, isLate, lookUp, missingFrame, receivedBy } from './lookup.ts';
import { partsOf, spanOfTag, writtenTag, type ExpressionTag, type Part, type Reference, type Tag } from './tags.ts';
import { absent, unresolved } from './unresolved.ts';

/** For a value that is handed on: a tag that reads a late variable waits for the template that receives it. */
export function resolveContent(text: Text, bindings: Bindings): Content {
  return join(partsOf(text), text, (tag) => fill(tag, bindings, true));
}

/** For a value that is used here. */
export function resolveFinal(text: Text, bindings: Bindings): Content {
  return join(partsOf(text), text, (tag) => fill(tag, bindings, false));
}

export function resolveString(text: Text, bindings: Bindings): string {
  return shown(resolveFinal(text, bindings));
}

export function resolveSetting<T>(text: Text | undefined, setting: Setting<T>, bindings: Bindings): T | undefined {
  const value = text && resolveString(text, bindings);
  return text && value ? setting(value, text.span) : undefined;
}

export function resolverFor(bindings: Bindings): Resolver {
  const value = (text: Text): PlanValue => {
    const content = resolveFinal(text, bindings);
    if (typeof content === 'string') return content;
    return content.flatMap((piece) => (typeof piece !== 'string' && piece.kind === 'deferred' ? [] : [piece]));
  };
  return { string: (text) => resolveString(text, bindings), value, values: (text) => [value(text)] };
}

export function nameOf({ name, nested, text }: Reference, bindings: Bindings): string {
  return nested ? shown(join(nested, text, (tag) => fill(tag, bindings, false))) : name;
}

/** Runs an expression that has no braces, after filling in any tags that it holds. */
export function evaluate<T>(
  text: Text,
  bindings: Bindings,
  run: (expression: Expression, variables: Variables) => T,
): T {
  const placed = expressionOfText(text, resolveString(text, bindings));
  return placing(placed, bindings, () => run(placed.expression, variablesOf(bindings)));
}

export function holds(text: Text, bindings: Bindings): boolean {
  return evaluate(text, bindings, (expression, variables) => expression.bool(variables));
}

function join(parts: readonly Part[], text: Text, fillTag: (tag: Tag) => Content): Content {
  const [only] = parts;
  if (parts.length === 1 && typeof only === 'string') return only;
  const contents = parts.map((part) => (typeof part === 'string' ? part : fillTag(part)));
  // `flat` is slow, and most texts have only strings.
  const pieces = contents.every((content) => typeof content === 'string') ? contents : contents.flat();
  if (pieces.reduce((sum, piece) => sum + lengthOf(piece), 0) > MAX_TEXT_LENGTH) {
    const message = `with its tags filled in, this text is longer than the limit of ${MAX_TEXT_LENGTH / 2 ** 20} MiB`;
    throw new DiagnosticError('too-large', text.span, message, 'pass large data as an artifact');
  }
  return pieces.every((piece) => typeof piece === 'string') ? pieces.join('') : pieces;
}

/** A piece costs memory of its own, so a value that doubles with each call meets the limit either way. */
function lengthOf(piece: Piece): number {
  return typeof piece === 'string' ? piece.length : 32 + (piece.kind === 'verbatim' ? piece.text.length : 0);
}

function fill(tag: Tag, bindings: Bindings, mayWait: boolean): Content {
  if (tag.kind === 'reference') return fillReference(tag, bindings, mayWait);
  if (tag.kind === 'expression') return fillExpression(tag, bindings, mayWait);
  if (bindings.keepsUnresolved) return writtenTag(tag);
  throw new DiagnosticError('malformed-tag', spanOfTag(tag), tag.message, tag.hint);
}

function fillReference(tag: Reference, bindings: Bindings, mayWait: boolean): Content {
  const name = nameOf(tag, bindings);
  const value = lookUp(bindings, name);
  if (value === null) return lastResort(name, tag, bindings);
  if (value === undefined) {
    if (mayWait && isLate(bindings, name)) return [{ kind: 'deferred', tag, bindings }];
    if (tag.shared || bindings.keepsUnresolved) return writtenTag(tag);
    throw unresolved(name, bindings, spanOfTag(tag));
  }
  if (isContent(value)) return settle(value, bindings, mayWait);
  if (!isArtifact(value) && value.text !== undefined) return value.text;
  throw notText(name, tag);
}

/** An empty loop is skipped, so defaults and `??` see its outputs as absent. Failing those, it gathered nothing. */
function lastResort(name: string, tag: Tag, bindings: Bindings): string {
  const [root, call = '', member] = name.split('.');
  const view = root === 'steps' || root === 'tasks' ? bindings[root]?.get(call) : undefined;
  if (view?.isEmptyLoop && member === 'outputs') return '[]';
  throw absent(name, bindings, spanOfTag(tag));
}

export function notText(name: string, tag: Tag): DiagnosticError {
  const hint = 'pass it with "from", or read its ".path" in the template that receives it';
  return new DiagnosticError('wrong-type', spanOfTag(tag), `"${name}" is an artifact, not text`, hint);
}

/** Gives the tags that were waiting the late variables of the place that now reads them. */
function settle(content: Content, reader: Bindings, mayWait: boolean): Content {
  if (typeof content === 'string' || !isDeferred(content)) return content;
  return content.flatMap((piece) =>
    typeof piece !== 'string' && piece.kind === 'deferred'
      ? fill(piece.tag, receivedBy(piece.bindings, reader), mayWait)
      : piece,
  );
}

function fillExpression(tag: ExpressionTag, bindings: Bindings, mayWait: boolean): Content {
  const placed = expressionOfTag(tag);
  const { expression } = placed;
  if (mayWait && expression.reads.some(({ path }) => waitsHere(path.join('.'), bindings))) {
    return [{ kind: 'deferred', tag, bindings }];
  }
  let readProduced = false;
  const variables = variablesOf(bindings, () => (readProduced = true));
  return placing(placed, bindings, () => {
    try {
      const text = expression.text(variables);
      return readProduced ? produced(text) : text;
    } catch (error) {
      const isUnresolved =
        error instanceof MissingNameError || expression.check().some(({ severity }) => severity === 'error');
      if (bindings.keepsUnresolved && isUnresolved) return writtenTag(tag);
      throw error;
    }
  });
}

function waitsHere(name: string, bindings: Bindings): boolean {
  if (isLate(bindings, name)) return true;
  const value = name.includes('.parameters.') ? lookUp(bindings, name) : undefined;
  return value !== undefined && isContent(value) && isDeferred(value) && isDeferred(settle(value, bindings, true));
}

function variablesOf(bindings: Bindings, onProduced?: () => void): Variables {
  const asData = (value: Value, name: string): Data => {
    if (value === null) return null;
    // With no parameters to be its children, it would read as its JSON and not as a map.
    if (name === 'inputs.parameters' && value === '[]') return {};
    if (isArtifact(value)) return { artifact: name };
    if (!isContent(value)) return value.data;
    if (wasProduced(value)) onProduced?.();
    return shown(settle(value, bindings, false));
  };
  return {
    get(name) {
      const value = lookUp(bindings, name);
      return value === undefined ? undefined : asData(value, name);
    },
    children: (prefix) => childrenOf(bindings, prefix),
  };
}

function placing<T>({ expression, spanOf }: PlacedExpression, bindings: Bindings, run: () => T): T {
  try {
    return run();
  } catch (error) {
    if (!(error instanceof ExpressionError)) throw error;
    const name = error instanceof MissingNameError ? error.path.join('.') : undefined;
    if (name && missingFrame(bindings, name)) throw unresolved(name, bindings, spanOf(error));
    // An absent output is nil, and what then fails says only that.
    const read = expression.reads.find(({ path, guarded }) => !guarded && lookUp(bindings, path.join('.')) === null);
    if (read && /\bnil\b/.test(error.message)) throw absent(read.path.join('.'), bindings, spanOf(read));
    throw new DiagnosticError('expression', spanOf(error), error.message, error.hint);
  }
}
