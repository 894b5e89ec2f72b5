import { DiagnosticError, didYouMean, type Text } from '../../manifests/index.ts';
import type { ConfigSource } from '../../pod/index.ts';
import type { Parameter } from '../schema/values.ts';
import type { Bindings, Content } from './bindings.ts';
import { lookUp } from './lookup.ts';
import { nameOf, resolveContent, resolveString } from './resolve.ts';
import { soleReference } from './tags.ts';

export interface Definition {
  /** What the value is made from, or else its name. */
  readonly text: Text;
  /** What the text sees, if it may read the clock or chance and so must keep its value in a retry. */
  readonly bindings?: Bindings;
  readonly compute: () => Content;
}

/** What a parameter says of its own value: `value`, then a ConfigMap, then `default`. */
export function definitionOf(parameter: Parameter, bindings: Bindings, config: ConfigSource): Definition | undefined {
  const { name, value, valueFrom } = parameter;
  const fromText = (text: Text) => ({ text, bindings, compute: () => resolveContent(text, bindings) });
  const fallback = valueFrom?.default ?? parameter.default;
  const ref = valueFrom?.configMapKeyRef;
  if (value) return fromText(value);
  if (!ref) return fallback && fromText(fallback);
  const compute = () => {
    const found = configMapValue(ref, bindings, config);
    if (typeof found === 'string') return found;
    if (fallback) return resolveContent(fallback, bindings);
    throw found;
  };
  return { text: name, compute };
}

export function configMapValue(
  ref: { readonly name: Text; readonly key: Text },
  bindings: Bindings,
  config: ConfigSource,
): string | DiagnosticError {
  const [name, key] = [resolveString(ref.name, bindings), resolveString(ref.key, bindings)];
  const entries = config({ kind: 'ConfigMap', name });
  if (!entries) {
    const hint = 'add its YAML to the files that you pass';
    return new DiagnosticError('missing-config', ref.name.span, `ConfigMap "${name}" wasn't supplied`, hint);
  }
  const hint = didYouMean(key, entries.keys());
  return (
    entries.get(key)?.toString() ??
    new DiagnosticError('missing-config', ref.key.span, `ConfigMap "${name}" has no key "${key}"`, hint)
  );
}

/** Whether the text is nothing but a reference to an output that its task never produced. */
export function pointsAtAbsent(text: Text | undefined, bindings: Bindings): boolean {
  const reference = text && soleReference(text);
  return reference !== undefined && lookUp(bindings, nameOf(reference, bindings)) === null;
}
