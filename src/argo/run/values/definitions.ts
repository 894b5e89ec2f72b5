import type { NamedValue, Scope } from '../../../kernel/index.ts';
import { DiagnosticError } from '../../../manifests/index.ts';
import { recorded } from '../../model/journal.ts';
import { basisOf } from '../../references/basis.ts';
import { isDeferred, produced, shown, type Content, type Named } from '../../references/bindings.ts';
import type { Definition } from '../../references/parameters.ts';
import { hasExpression } from '../../references/tags.ts';
import { Code } from '../../schema/texts.ts';

type Fact = 'inputs' | 'parameters' | 'labels' | 'annotations' | 'settings';

/**
 * Values that may refer to one another in any order. They are journalled for the status, and because an expression
 * may read the clock or chance: after a resume it must give what it gave before.
 */
export class Definitions implements Named<Content> {
  readonly #scope: Scope;
  readonly #fact: Fact;
  readonly #definitions = new Map<string, Definition>();
  readonly #values = new Map<string, Content | undefined>();

  constructor(scope: Scope, fact: Fact) {
    this.#scope = scope;
    this.#fact = fact;
  }

  define(name: string, definition: Definition): void {
    this.#definitions.set(name, definition);
  }

  keys(): Iterable<string> {
    return this.#definitions.keys();
  }

  get(name: string): Content | undefined {
    const definition = this.#definitions.get(name);
    const known = this.#values.get(name);
    if (!definition || known !== undefined) return known;
    if (this.#values.has(name)) {
      throw new DiagnosticError('reference-cycle', definition.text.span, `"${name}" is defined in terms of itself`);
    }
    this.#values.set(name, undefined);
    const value = this.#asBefore(name, definition, definition.compute());
    this.#values.set(name, value);
    return value;
  }

  /** Computes them all, and throws if one can't be. */
  async journal(): Promise<void> {
    const values = [...this.keys()].map((name): NamedValue => ({ name, value: shown(this.get(name) ?? '') }));
    if (values.length > 0) await this.#scope.decide(this.#fact, () => values);
  }

  #asBefore(name: string, { text, bindings }: Definition, fresh: Content): Content {
    // A plain reference is read anew, since a restarted daemon may have another address.
    if (isDeferred(fresh) || !(text instanceof Code || hasExpression(text))) return fresh;
    const part = (values: unknown) => (values as NamedValue[] | undefined)?.find((value) => value.name === name)?.value;
    const basis = () => [name, bindings ? basisOf(text, bindings) : text.value];
    const before =
      part(recorded(this.#scope.record, this.#fact)) ?? this.#scope.steady(this.#fact, shown(fresh), basis, part);
    return before === shown(fresh) ? fresh : produced(before);
  }
}
