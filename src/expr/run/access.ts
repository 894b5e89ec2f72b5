// Reads a variable. One that does not exist is an error, unless the expression guards against that.
import { nearest } from '../../text/index.ts';
import { ALL_VARIABLES, mayBeAbsent, type Access } from '../accesses.ts';
import { isBuiltin } from '../catalog.ts';
import { MissingNameError, spellPath, type Span } from '../errors.ts';
import { stringOf, type Node } from '../syntax/tree.ts';
import { childName } from '../variables.ts';
import type { Compiled, Frame } from './frame.ts';
import { isNil, memberOf, stringKey } from './members.ts';
import { Branch, type Place, type Scope } from './scope.ts';

const EVERYTHING = new Branch('');

/** The result is undefined when a `?.` met nil. */
export function compileAccess(access: Access, compile: (node: Node) => Compiled): (frame: Frame) => Place | undefined {
  const { root } = access;
  const steps = access.steps.map((node, index) => ({
    node,
    key: compile(node.key),
    required: !mayBeAbsent(access, index + 1),
  }));

  const findRoot = ({ scope }: Frame): Place => {
    const place = root.name === ALL_VARIABLES ? EVERYTHING : scope.find(root.name);
    if (place === undefined && !mayBeAbsent(access, 0)) throw missingRoot(scope, root, root.name);
    return place ?? null;
  };

  const walk = (frame: Frame): Place | undefined => {
    let place = findRoot(frame);
    for (const { node, key, required } of steps) {
      if (node.optional && !(place instanceof Branch) && isNil(place)) return undefined;
      const name = key(frame);
      frame.at = node;
      const next: Place | undefined =
        place instanceof Branch ? frame.scope.child(place, stringKey(name)) : memberOf(place, name);
      if (next === undefined && required && place instanceof Branch) {
        throw missing(frame.scope, { start: root.start, end: node.end }, place, stringKey(name));
      }
      place = next ?? null;
    }
    return place;
  };

  // Nearly every read names one variable in full, and finds it.
  const segments = [root.name, ...access.steps.map((step) => stringOf(step.key))];
  if (root.name === ALL_VARIABLES || segments.some((segment) => segment?.includes('.') ?? true)) return walk;
  const fullName = segments.join('.');
  return (frame) => frame.scope.find(fullName) ?? walk(frame);
}

export const missingRoot = (scope: Scope, span: Span, name: string): MissingNameError =>
  missing(scope, span, EVERYTHING, name);

function missing(scope: Scope, span: Span, parent: Branch, key: string): MissingNameError {
  const path = parent.prefix === '' ? [] : parent.prefix.split('.');
  return new MissingNameError(span, [...path, key], hintFor(scope, parent, path, key));
}

function hintFor(scope: Scope, parent: Branch, path: string[], key: string): string | undefined {
  if (key.includes('.') && scope.find(childName(parent.prefix, key)) !== undefined) {
    return `names split at every dot: write ${spellPath([...path, ...key.split('.')])}`;
  }
  if (path.length === 0 && isBuiltin(key)) return `${key} is a function: write ${key}(…)`;
  const guess = nearest(key, scope.children(parent));
  if (guess !== undefined) return `did you mean ${spellPath([...path, guess])}?`;
  return path.length === 0
    ? `if it is meant as text, quote it: '${key}'`
    : 'if it may be absent, give a default with ??';
}
