// The host's flat variables, seen as nested maps that are built only if an expression uses one whole.
import { MILLISECOND } from '../../text/index.ts';
import { formatValue } from '../go/format.ts';
import { readJson } from '../go/json-read.ts';
import { writeJson } from '../go/json-write.ts';
import { toValidText } from '../go/strings.ts';
import { LOCAL } from '../go/zone.ts';
import { checkDepth, spendSteps } from '../limits.ts';
import { Dict, Time, numberOf, type Value } from '../value.ts';
import { childName, type Data, type Variables } from '../variables.ts';

/** The variables under a prefix. */
export class Branch {
  readonly prefix: string;

  constructor(prefix: string) {
    this.prefix = prefix;
  }
}

export type Place = Value | Branch;

export class Scope {
  readonly #variables: Variables;
  /** So that a loop converts or gathers a large variable once. */
  #built: Map<string, Value> | undefined;

  constructor(variables: Variables) {
    this.#variables = variables;
  }

  find(name: string): Place | undefined {
    if (!this.#variables.children(name)[Symbol.iterator]().next().done) return new Branch(name);
    const data = this.#variables.get(name);
    return typeof data !== 'object' ? data : this.#once(name, () => fromData(data, 0));
  }

  /** Names split at every dot, so no key holds one. */
  child({ prefix }: Branch, key: string): Place | undefined {
    return key.includes('.') || (key === '' && prefix === '') ? undefined : this.find(childName(prefix, key));
  }

  children({ prefix }: Branch): Iterable<string> {
    return this.#variables.children(prefix);
  }

  valueAt(place: Place): Value {
    if (!(place instanceof Branch)) return place;
    const entry = (key: string) => [key, this.valueAt(this.child(place, key) ?? null)] as const;
    return this.#once(place.prefix, () => new Dict(Array.from(this.children(place), entry)));
  }

  #once(name: string, build: () => Value): Value {
    this.#built ??= new Map();
    const value = this.#built.get(name) ?? build();
    this.#built.set(name, value);
    return value;
  }
}

function fromData(data: Data, depth: number): Value {
  if (typeof data !== 'object' || data === null) return data;
  if (data instanceof Date) return new Time(BigInt(data.getTime()) * MILLISECOND, LOCAL);
  checkDepth(depth);
  if (Array.isArray(data)) return data.map((item: Data) => fromData(item, depth + 1));
  return new Dict(Object.entries(data).map(([key, item]) => [key, fromData(item, depth + 1)]));
}

/** Times, durations and the like become what stands for them in JSON. */
export function toData(value: Value, depth = 0): Data {
  if (typeof value === 'string') return toValidText(value);
  if (typeof value !== 'object' || value === null) return value;
  checkDepth(depth);
  spendSteps(1);
  if (Array.isArray(value)) return value.map((item) => toData(item, depth + 1));
  if (!(value instanceof Dict)) return numberOf(value) ?? toData(readJson(writeJson(value)), depth);
  return Object.fromEntries(Array.from(value, ([key, item]) => [formatValue(key), toData(item, depth + 1)]));
}
