// Sprig has several names for many of its functions.
import { orElse } from '../errors.ts';
import type { FunctionDefinition } from '../function.ts';
import type { Value } from '../value.ts';

/** A function, followed by the same function under other names. */
export function withAliases(original: FunctionDefinition, ...names: string[]): FunctionDefinition[] {
  return [original, ...names.map((name) => renamed(original, name, `Same as \`${original.name}\`.`))];
}

/** A function and its `must` twin. Both fail alike: only a Go template can tell them apart. */
export const withMust = (original: FunctionDefinition): FunctionDefinition[] =>
  withAliases(original, mustName(original.name));

/**
 * The pair of a function that hides its failures behind `fallback`, and its `must` twin that reports them.
 * Wrong arguments fail in both.
 */
export function withFallback<T extends Value>(
  fallback: T,
  failure: string,
  declare: (attempt: (work: () => T) => T) => FunctionDefinition,
): [quiet: FunctionDefinition, strict: FunctionDefinition] {
  const quiet = declare((work) => orElse(work, () => fallback));
  const strict = declare((work) => work());
  return [quiet, renamed(strict, mustName(strict.name), `Like \`${strict.name}\`, but fails ${failure}.`)];
}

function renamed(original: FunctionDefinition, name: string, summary: string): FunctionDefinition {
  const [expression, text] = original.example;
  const example = [expression.replaceAll(`sprig.${original.name}(`, `sprig.${name}(`), text] as const;
  return { ...original, name, summary, example };
}

const mustName = (name: string) => `must${name.charAt(0).toUpperCase()}${name.slice(1)}`;
