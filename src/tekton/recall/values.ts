import { Text } from '../../manifests/index.ts';
import type { Bindings } from '../variables/bindings.ts';
import { expandValue, settle } from '../variables/expand.ts';
import { spanOfReference } from '../variables/parse.ts';
import { dataOf, knownText, textOfData, type Problem, type Reference, type Value } from '../variables/value.ts';

/** Undefined unless all of it is known. */
export function shown(value: Value | Problem | undefined, at: Bindings): string | undefined {
  const data = dataOf(value, (text) => knownText(settle(text, at)));
  return data === undefined ? undefined : textOfData(data);
}

export function valueOfReference(reference: Reference, at: Bindings): string | undefined {
  const text = new Text(`$(${reference.body})`, spanOfReference(reference));
  return shown(expandValue({ type: 'string', text }, { ...at, keepUnresolved: false }), at);
}
