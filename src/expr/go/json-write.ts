import { ValueError } from '../errors.ts';
import { checkDepth } from '../limits.ts';
import { AnyDict, Dict, Duration, Func, SizedInt, Time, type Value } from '../value.ts';
import { formatValue, joinWithinLimits, sortedEntries } from './format.ts';
import { formatFloat } from './numbers.ts';
import { RFC3339_NANO, formatTime } from './time-format.ts';
import { civil } from './time.ts';

export interface JsonStyle {
  /** One member a line, indented by two spaces. */
  readonly indent?: boolean;
  /** Whether `<`, `>` and `&` are escaped, as they are unless this is false. */
  readonly escapeHtml?: boolean;
}

/** `json.Marshal`: keys sorted by their bytes, bytes as base64, durations as nanoseconds. */
export const writeJson = (value: Value, style: JsonStyle = {}): string => write(value, style, 0);

function write(value: Value, style: JsonStyle, depth: number): string {
  if (typeof value === 'string') return writeString(value, style);
  if (typeof value === 'number') return writeFloat(value);
  if (typeof value !== 'object' || value === null) return String(value);
  checkDepth(depth);
  if (Array.isArray(value)) return `[${writeMembers(value, style, depth, (item) => write(item, style, depth + 1))}]`;
  if (value instanceof AnyDict) throw untypedKeys();
  if (value instanceof Dict) return writeObject(sortedEntries(value), style, depth);
  if (value instanceof Uint8Array) return `"${Buffer.from(value).toString('base64')}"`;
  if (value instanceof SizedInt) return String(value.value);
  if (value instanceof Duration) return String(value.nanos);
  if (value instanceof Time) return `"${writeTime(value)}"`;
  if (value instanceof Func) {
    throw new ValueError(`${value.name} is a function, not a value`, `call it: ${value.name}(…)`);
  }
  const fields = value.toJson();
  return fields instanceof Dict ? writeObject([...fields], style, depth) : write(fields, style, depth);
}

const untypedKeys = () =>
  new ValueError(
    'a map made by groupBy or fromPairs cannot be written as JSON',
    'index it, or list it with toPairs(…), keys(…) or values(…)',
  );

function writeObject(entries: [Value, Value][], style: JsonStyle, depth: number): string {
  const colon = style.indent ? ': ' : ':';
  const entry = ([key, item]: [Value, Value]) =>
    writeString(formatValue(key), style) + colon + write(item, style, depth + 1);
  return `{${writeMembers(entries, style, depth, entry)}}`;
}

function writeMembers<T>(members: T[], style: JsonStyle, depth: number, print: (member: T) => string): string {
  if (!style.indent || members.length === 0) return joinWithinLimits(members, ',', print);
  const margin = `\n${'  '.repeat(depth)}`;
  return `${margin}  ${joinWithinLimits(members, `,${margin}  `, print)}${margin}`;
}

const ALWAYS_ESCAPED = /["\\\u2028\u2029\p{Surrogate}]|[^ -\u{10ffff}]/gu;
const HTML_ESCAPED = new RegExp(`${ALWAYS_ESCAPED.source}|[<>&]`, 'gu');

function writeString(text: string, style: JsonStyle): string {
  const escaped = text.replace(style.escapeHtml === false ? ALWAYS_ESCAPED : HTML_ESCAPED, (character) => {
    const code = character.charCodeAt(0);
    if (code >= 0xd800) return '\\ufffd';
    if (code < 0x20 || character === '"' || character === '\\') return JSON.stringify(character).slice(1, -1);
    return `\\u${code.toString(16).padStart(4, '0')}`;
  });
  return `"${escaped}"`;
}

function writeFloat(value: number): string {
  if (!Number.isFinite(value)) {
    throw new ValueError(`${formatFloat(value)} cannot be written as JSON`, 'check for a division by zero');
  }
  return Object.is(value, -0) ? '-0' : String(value);
}

function writeTime(time: Time): string {
  const { year } = civil(time);
  if (year < 0 || year > 9999) throw new ValueError(`the year ${year} cannot be written in RFC 3339`);
  return formatTime(time, RFC3339_NANO);
}
