import { orFault } from '../../dialect/index.ts';
import { DiagnosticError, textsIn } from '../../manifests/index.ts';
import { isArtifact, isContent, shown, type Bindings } from './bindings.ts';
import { childrenOf, lookUp } from './lookup.ts';
import { mentionsIn } from './mentions.ts';

/** All that a piece of a workflow resolves from, apart from the clock and chance: its texts, and what they read. */
export function basisOf(decoded: object, bindings: Bindings): unknown {
  const valueOf = (name: string): unknown => {
    const value = lookUp(bindings, name);
    if (value === undefined) {
      return [...childrenOf(bindings, name)].map((child) => [child, valueOf(name ? `${name}.${child}` : child)]);
    }
    if (value === null || isArtifact(value)) return value;
    return isContent(value) ? shown(value) : value.text;
  };
  const read = (name: string) => {
    const value = orFault(() => valueOf(name));
    // A whole family of variables may hold the very one that is being defined.
    return value instanceof DiagnosticError ? value.message : value;
  };
  return [textsIn(decoded).map(({ value }) => value), mentionsIn(decoded).map((path) => read(path.join('.')))];
}
