import { perObject } from '../../dialect/index.ts';
import { parseDepends, type Depends } from '../../expr/depends.ts';
import { ExpressionError } from '../../expr/errors.ts';
import type { Dependencies } from '../../kernel/index.ts';
import { DiagnosticError, didYouMean, type Span } from '../../manifests/index.ts';
import type { Call, Dag } from '../schema/template.ts';

export const graphOf = perObject((dag: Dag) => new TaskGraph(dag.tasks ?? []));

/** Which tasks of a DAG wait for which. */
export class TaskGraph {
  readonly tasks: ReadonlyMap<string, Call>;
  /** Each task's parsed `depends`, or what is wrong with it. */
  readonly conditions = new Map<string, Depends | ExpressionError>();
  readonly dependencies: Dependencies;
  readonly #direct = new Map<string, ReadonlySet<string>>();
  readonly #knownFollowers = new Map<string, Set<string>>();
  #places: ReadonlyMap<string, Place> | undefined;

  constructor(tasks: readonly Call[]) {
    this.tasks = new Map(tasks.map((task) => [task.name.value, task]));
    for (const [name, { depends, dependencies = [] }] of this.tasks) {
      const condition = depends && parse(depends.value);
      if (condition) this.conditions.set(name, condition);
      const terms = condition && 'terms' in condition ? condition.terms : [];
      this.#direct.set(name, new Set([...terms.map(({ task }) => task), ...dependencies.map(String)]));
    }
    this.dependencies = new Map([...this.#direct].map(([name, direct]) => [name, [...direct].sort()]));
  }

  /** The tasks that a `target` lists or, without one, those that nothing waits for. Sorted. */
  targets(listed: string | undefined, span: Span): string[] {
    const names = listed?.split(/\s+/).filter(Boolean) ?? [];
    const unknown = names.find((name) => !this.tasks.has(name));
    if (unknown !== undefined) {
      const hint = didYouMean(unknown, this.tasks.keys());
      throw new DiagnosticError('unknown-task', span, `the target "${unknown}" is not a task`, hint);
    }
    if (names.length > 0) return names.sort();
    const awaited = new Set([...this.dependencies.values()].flat());
    return [...this.tasks.keys()].filter((name) => !awaited.has(name)).sort();
  }

  /** These tasks and all that they wait for, however indirectly. */
  *withAncestors(names: Iterable<string>): Generator<string> {
    const found = new Set(names);
    for (const name of found) {
      yield name;
      for (const other of this.dependencies.get(name) ?? []) found.add(other);
    }
  }

  /**
   * Whether `name` waits for `ancestor`, however indirectly. The search goes nearest first and remembers the way
   * that it found, and it skips along chains, so a long one stays linear whichever tasks it reads.
   */
  follows(name: string, ancestor: string): boolean {
    if (this.#direct.get(name)?.has(ancestor)) return true;
    if (!this.tasks.has(ancestor)) return false;
    const followers = this.#knownFollowers.get(ancestor) ?? new Set();
    this.#knownFollowers.set(ancestor, followers);
    const places = (this.#places ??= chainsIn(this.dependencies));
    const goal = places.get(ancestor);
    const isAfter = (place: Place | undefined) => goal && place?.chain === goal.chain && place.index > goal.index;
    const cameFrom = new Map<string, string | undefined>([[name, undefined]]);
    for (const at of cameFrom.keys()) {
      if (followers.has(at) || isAfter(places.get(at)) || this.#direct.get(at)?.has(ancestor)) {
        for (let step: string | undefined = at; step !== undefined; step = cameFrom.get(step)) followers.add(step);
        return true;
      }
      for (const other of this.#direct.get(at) ?? []) if (!cameFrom.has(other)) cameFrom.set(other, at);
    }
    return false;
  }
}

interface Place {
  readonly chain: string;
  readonly index: number;
}

/** Cuts the graph into chains, in which each task waits for the one before. Tasks on a cycle may be in none. */
function chainsIn(dependencies: Dependencies): Map<string, Place> {
  const next = new Map<string, string>();
  const heads: string[] = [];
  for (const [name, awaited] of dependencies) {
    const before = awaited.find((other) => dependencies.has(other) && !next.has(other));
    if (before === undefined) heads.push(name);
    else next.set(before, name);
  }
  const places = new Map<string, Place>();
  for (const chain of heads) {
    let index = 0;
    for (let at: string | undefined = chain; at !== undefined; at = next.get(at))
      places.set(at, { chain, index: index++ });
  }
  return places;
}

function parse(source: string): Depends | ExpressionError {
  try {
    return parseDepends(source);
  } catch (error) {
    if (error instanceof ExpressionError) return error;
    throw error;
  }
}
