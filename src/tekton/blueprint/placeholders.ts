import { ANYTHING } from '../../dialect/index.ts';
import type { Text } from '../../manifests/index.ts';
import { CelGuard, type Guard } from '../schema/guards.ts';
import type { Param, ParamSpec, ResultSpec } from '../schema/params.ts';
import { matchesIn, type Match } from '../variables/match.ts';

const LONGEST_ARRAY = 100;

/** What the readers of one Pipeline's or Task's results would like them to be, by `PRODUCER/RESULT[/KEY]`. */
export type Wishes = Map<string, string>;

/** A guard is given what lets it hold, so that a dry run reaches what stands behind it. */
export function noteGuards(wishes: Wishes, guards: readonly Guard[] = []): void {
  for (const guard of guards) {
    if (!(guard instanceof CelGuard)) {
      if (guard.operator === 'in') wish(wishes, guard.input, guard.values[0]?.value);
      continue;
    }
    const { value } = guard.cel;
    for (const match of matchesIn(guard.cel)) {
      const { start, end } = match.reference;
      const isNumber = /\b(?:u?int|double)\(['"]$/.test(value.slice(Math.max(0, start - 10), start));
      const literal = /^['"]\s*(?:==|in\s*\[)\s*['"]([^'"]*)/.exec(value.slice(end))?.[1];
      set(wishes, match, isNumber ? '1' : literal);
    }
  }
}

/** A param with an `enum` takes nothing else. */
export function noteEnums(wishes: Wishes, given: readonly Param[] = [], declared: readonly ParamSpec[] = []): void {
  for (const { name, value } of given) {
    const choices = declared.find((spec) => spec.name.value === name.value)?.enum;
    if (choices && value.type === 'string') wish(wishes, value.text, choices[0]?.toString());
  }
}

function wish(wishes: Wishes, text: Text, value: string | undefined): void {
  const [match] = matchesIn(text);
  if (match && match.reference.end - match.reference.start === text.value.length) set(wishes, match, value);
}

function set(wishes: Wishes, { variable, names, selector }: Match, value: string | undefined): void {
  if (value === undefined || value.includes('$(') || !variable.pattern.endsWith('.results.NAME')) return;
  const key = [...names, ...(typeof selector === 'object' && 'key' in selector ? [selector.key] : [])].join('/');
  if (!wishes.has(key)) wishes.set(key, value);
}

/** What the whole run reads of arrays and artifacts, wherever they came from. */
export class Reach {
  #arrayLength = 1;
  readonly #artifacts = new Set<string>();

  note(decoded: unknown): void {
    for (const { variable, names, selector } of matchesIn(decoded)) {
      if (typeof selector === 'object' && 'index' in selector)
        this.#arrayLength = Math.min(Math.max(this.#arrayLength, selector.index + 1), LONGEST_ARRAY);
      if (/^(?:tasks|steps)\.\w+\.\{inputs,outputs\}/.test(variable.pattern)) this.#artifacts.add(names[2] ?? ANYTHING);
    }
  }

  get readsArtifacts(): boolean {
    return this.#artifacts.size > 0;
  }

  get artifacts(): string {
    const values = [{ uri: `pkg:generic/${ANYTHING}`, digest: { sha256: '0'.repeat(64) } }];
    const all = [...this.#artifacts].map((name) => ({ name, values }));
    return JSON.stringify({ inputs: all, outputs: all });
  }

  /** `wished` gives what is wanted of the result, or of one of its keys. */
  result(
    spec: Pick<ResultSpec, 'type' | 'properties'> | undefined,
    wished: (key?: string) => string | undefined,
  ): string {
    if (spec?.type === 'array') {
      const item = (_: unknown, index: number) => (index === 0 ? (wished() ?? ANYTHING) : `${ANYTHING}-${index}`);
      return JSON.stringify(Array.from({ length: this.#arrayLength }, item));
    }
    if (spec?.type !== 'object') return wished() ?? ANYTHING;
    return JSON.stringify(
      Object.fromEntries([...(spec.properties?.keys() ?? [])].map((key) => [key, wished(key) ?? ANYTHING])),
    );
  }
}
