import { lint, type CheckOptions } from './check/lint.ts';
import { findMisreadings } from './check/spelling.ts';
import { ExpressionError, MissingNameError, type Problem, type Span } from './errors.ts';
import { tryParse, type Parsed } from './parsed.ts';
import { Program } from './program.ts';
import { readOf, type Read } from './reads.ts';
import { asBool, asDefaultFormat, asTagText } from './results.ts';
import { toData } from './run/scope.ts';
import type { Value } from './value.ts';
import type { Data, Variables } from './variables.ts';

/** One expression, parsed. Making it never fails: a syntax error is what `check` reports and evaluating throws. */
export class Expression {
  readonly #parsed: Parsed | ExpressionError;
  #program: Program | undefined;
  #names: { reads: Read[]; misreadings: ExpressionError[] } | undefined;
  readonly #problems = new Map<boolean, Problem[]>();

  constructor(source: string) {
    this.#parsed = tryParse(source);
  }

  /** The variables that it reads, in the order written. Names that `check` reports as misspelt are left out. */
  get reads(): readonly Read[] {
    return this.#findNames().reads;
  }

  /** All that is wrong or doubtful whatever the variables hold, in the order written. */
  check({ stringVariables = false }: CheckOptions = {}): readonly Problem[] {
    if (this.#parsed instanceof ExpressionError) return [this.#parsed];
    let problems = this.#problems.get(stringVariables);
    if (problems === undefined) {
      const { misreadings } = this.#findNames();
      const others = lint(this.#parsed, { stringVariables }).filter((found) => !within(misreadings, found));
      problems = gravestAtEachPlace([...misreadings, ...others]);
      this.#problems.set(stringVariables, problems);
    }
    return problems;
  }

  /** What takes the place of a `{{= }}` tag. */
  text(variables: Variables): string {
    return this.#evaluate(variables, asTagText);
  }

  /** The result in Go's default format. */
  format(variables: Variables): string {
    return this.#evaluate(variables, asDefaultFormat);
  }

  bool(variables: Variables): boolean {
    return this.#evaluate(variables, asBool);
  }

  data(variables: Variables): Data {
    return this.#evaluate(variables, toData);
  }

  #evaluate<T>(variables: Variables, finish: (value: Value) => T): T {
    if (this.#parsed instanceof ExpressionError) throw this.#parsed;
    try {
      return (this.#program ??= new Program(this.#parsed)).run(variables, finish);
    } catch (error) {
      throw error instanceof ExpressionError ? this.#explain(error) : error;
    }
  }

  /** A name that was not found may be the stump of a dashed one. */
  #explain(error: ExpressionError): ExpressionError {
    const { reads, misreadings } = this.#findNames();
    const dashed = reads.find((read) => read.end === error.end)?.dashed;
    if (dashed !== undefined && error instanceof MissingNameError) {
      return new MissingNameError(error, error.path, `a dash subtracts; if it is part of the name, ${dashed.hint}`);
    }
    return within(misreadings, error) ?? error;
  }

  #findNames(): { reads: Read[]; misreadings: ExpressionError[] } {
    if (this.#parsed instanceof ExpressionError) return { reads: [], misreadings: [] };
    if (this.#names !== undefined) return this.#names;
    const { tree, source, accesses } = this.#parsed;
    const all = [...accesses.values()].flatMap((access) => readOf(access, source) ?? []);
    const misreadings = findMisreadings(tree, all, source);
    return (this.#names = { reads: all.filter((read) => !within(misreadings, read)), misreadings });
  }
}

const within = (errors: ExpressionError[], { start }: Span) =>
  errors.find((error) => error.start <= start && start < error.end);

/** Two rules often object to the same thing. */
function gravestAtEachPlace(problems: Problem[]): Problem[] {
  const byStart = new Map<number, Problem>();
  for (const found of problems) {
    const earlier = byStart.get(found.start);
    const graver = earlier === undefined || (earlier.severity === 'warning' && found.severity === 'error');
    if (graver) byStart.set(found.start, found);
  }
  return [...byStart.values()].sort((a, b) => a.start - b.start);
}
