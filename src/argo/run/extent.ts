import { DiagnosticError, spanOf, type Span } from '../../manifests/index.ts';
import { withCommas } from '../../text/index.ts';
import { MAX_CALLS, MAX_DEPTH, MAX_OPEN_TEMPLATES, MAX_RECURSIVE_CALLS, MAX_RECURSIVE_GROWTH } from '../limits.ts';
import { callsOf } from '../model/template.ts';
import { shown, type Bindings } from '../references/bindings.ts';
import type { Template } from '../schema/template.ts';

/** A steps or dag template that is running, inside those that called it. */
export interface Nesting {
  readonly template: Template;
  readonly bindings: Bindings;
  readonly enclosing?: Nesting;
}

/** How far a run has spread, held against the limits that only a run can meet. */
export class Extent {
  /** The first limit that was passed. It stays, or each branch of a recursion would have to reach it too. */
  overrun: DiagnosticError | undefined;
  #calls = 0;
  #openTemplates = 0;
  #recursiveCalls = 0;
  #recursiveGrowth = 0;

  /** Counts steps, tasks, items or attempts before they are made. Gives the fault if they are too many. */
  addCalls(count: number, span: Span): DiagnosticError | undefined {
    if ((this.#calls += count) <= MAX_CALLS) return undefined;
    const message = `the run has more steps, tasks, items and attempts than the limit of ${withCommas(MAX_CALLS)}`;
    const fault = new DiagnosticError('too-large', span, message, 'split it into several runs');
    this.overrun ??= fault;
    return fault;
  }

  /** Throws if the template may not run. Otherwise gives what to call when it has ended. */
  open(nesting: Nesting, depth: number, isMocked: boolean): () => void {
    const span = spanOf(nesting.template, 'name');
    const { calls, growth } = recursiveLoadOf(nesting);
    const change = (sign: 1 | -1) => {
      this.#openTemplates += sign;
      this.#recursiveCalls += sign * calls;
      this.#recursiveGrowth += sign * growth;
    };
    change(1);
    const limit = this.#limitPassed(depth);
    if (limit !== undefined) {
      const hint = `check the "when" that should end the recursion${isMocked ? ', and mock the output that it waits for' : ''}`;
      this.overrun ??= new DiagnosticError('too-deep', span, `Maximum recursion depth exceeded: ${limit}`, hint);
    }
    this.addCalls(callsOf(nesting.template).length, span);
    if (this.overrun) throw this.overrun;
    return () => change(-1);
  }

  #limitPassed(depth: number): string | undefined {
    if (depth >= MAX_DEPTH) return `templates may nest ${withCommas(MAX_DEPTH)} deep`;
    if (this.#openTemplates > MAX_OPEN_TEMPLATES)
      return `${withCommas(MAX_OPEN_TEMPLATES)} steps or dag templates may run at once`;
    if (this.#recursiveCalls > MAX_RECURSIVE_CALLS)
      return `a recursion may have ${withCommas(MAX_RECURSIVE_CALLS)} steps or tasks open at once`;
    if (this.#recursiveGrowth > MAX_RECURSIVE_GROWTH)
      return `the parameters of a recursion may grow by ${MAX_RECURSIVE_GROWTH / 2 ** 20} MiB in all`;
    return undefined;
  }
}

/** What a template that runs inside itself adds: the calls that it can open together, and the growth of its inputs. */
function recursiveLoadOf({ template, bindings, enclosing }: Nesting): { calls: number; growth: number } {
  let outer = enclosing;
  while (outer && outer.template !== template) outer = outer.enclosing;
  if (!outer) return { calls: 0, growth: 0 };
  const groups = template.steps ?? [callsOf(template)];
  return {
    calls: groups.reduce((most, { length }) => Math.max(most, length), 0),
    growth: Math.max(0, sizeOfInputs(bindings) - sizeOfInputs(outer.bindings)),
  };
}

function sizeOfInputs({ inputs }: Bindings): number {
  const names = [...(inputs?.parameters.keys() ?? [])];
  return names.reduce((size, name) => size + shown(inputs?.parameters.get(name) ?? '').length, 0);
}
