import { didYouMean } from '../manifests/index.ts';
import { invalidParam, ResolverFault } from './fault.ts';

export const KINDS = ['task', 'pipeline', 'stepaction'] as const;

/** A reference's params. An empty one counts as left out. */
export class Params {
  readonly #resolver: string;
  readonly #values: ReadonlyMap<string, string>;

  constructor(resolver: string, values: ReadonlyMap<string, string>) {
    this.#resolver = resolver;
    this.#values = values;
  }

  get(name: string): string | undefined {
    return this.#values.get(name) || undefined;
  }

  require(name: string, fallback?: string): string {
    const value = this.get(name) ?? fallback;
    if (value !== undefined) return value;
    const message = `the ${this.#resolver} resolver needs the param "${name}"`;
    throw new ResolverFault(message, { code: 'missing-argument', param: name });
  }

  oneOf<Choice extends string>(name: string, choices: readonly Choice[], fallback: string): Choice {
    const value = this.require(name, fallback);
    const chosen = choices.find((choice) => choice === value);
    if (chosen === undefined) throw invalidParam(name, `can't be "${value}"`, didYouMean(value, choices));
    return chosen;
  }
}
