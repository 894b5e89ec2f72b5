// The forms in which a value leaves the language.
import { ValueError } from './errors.ts';
import { formatValue } from './go/format.ts';
import { writeJson } from './go/json-write.ts';
import { toValidText } from './go/strings.ts';
import { boolOf } from './run/operators.ts';
import { Func, type Value } from './value.ts';

function present(value: Value): Value {
  if (value === null) throw new ValueError('the result is nil', "give a default with ??, as in x ?? ''");
  if (value instanceof Func) throw new ValueError(`${value.name} is a function`, `call it: ${value.name}(…)`);
  return value;
}

/** JSON, but without quotes around a string, or around what JSON writes as one. */
export function asTagText(value: Value): string {
  if (typeof value === 'string') return toValidText(value);
  const json = writeJson(present(value));
  return json.startsWith('"') ? String(JSON.parse(json)) : json;
}

export const asDefaultFormat = (value: Value): string => toValidText(formatValue(present(value)));

export const asBool = (value: Value): boolean => boolOf(value, 'the result');
