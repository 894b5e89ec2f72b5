import { resolve } from 'node:path';
import { callsIn, type Blueprint, type Condition } from '../dialect/index.ts';
import type { Source, Span } from '../manifests/index.ts';
import type { Transcript } from './transcript.ts';

/** Something that tests could make happen. */
export interface Goal {
  readonly kind: 'task' | 'branch';
  readonly span: Span;
  /** Says that it didn't happen. */
  readonly lack: string;
  isMet: boolean;
}

/** Which tasks have run, and which way each `when` has gone, over all the tests. */
export class Coverage {
  /** By place, since each test file reads a shared pipeline anew. */
  readonly #goals = new Map<string, Goal>();
  readonly #blueprints = new WeakSet<Blueprint>();
  readonly #paths = new WeakMap<Source, string>();

  get goals(): Goal[] {
    const byName = (a: string, b: string) => Number(a > b) - Number(a < b);
    return [...this.#goals.values()].sort(
      (a, b) => byName(a.span.source.name, b.span.source.name) || a.span.start - b.span.start,
    );
  }

  add({ blueprint, visits }: Transcript): void {
    if (!this.#blueprints.has(blueprint)) this.#expect(blueprint);
    for (const { node, position } of visits.values()) {
      const { call, callee } = position;
      const isLoop = call.loop !== undefined && node.children.length > 0 && position.item === undefined;
      if (node.outcome?.phase !== 'skipped' && !isLoop) this.#meet(call.span, 'ran');
      if (call.when) this.#meet(call.when.span, blueprint.whenHeld(node));
      const containers = [node, ...node.children].flatMap(({ pod }) => pod?.containers ?? []);
      for (const { container, when } of callee.steps) {
        const states = when ? containers.filter(({ name, state }) => name === container && state !== 'skipped') : [];
        for (const { state } of states) if (when) this.#meet(when.span, state !== 'guarded');
      }
    }
  }

  #expect(blueprint: Blueprint): void {
    this.#blueprints.add(blueprint);
    const want = (event: 'ran' | boolean, goal: Omit<Goal, 'isMet'>) => {
      const key = this.#keyOf(goal.span, event);
      if (!this.#goals.has(key)) this.#goals.set(key, { ...goal, isMet: false });
    };
    const wantBoth = (when: Condition | undefined, name: string) => {
      for (const held of when ? [true, false] : []) {
        if (when) want(held, { kind: 'branch', span: when.span, lack: `the "when" of ${name} was never ${held}` });
      }
    };
    for (const call of callsIn(blueprint)) {
      const { name, span, when, callee } = call;
      if (call !== blueprint.roots[0] || callee.kind !== 'group')
        want('ran', { kind: 'task', span, lack: `"${name}" never ran` });
      wantBoth(when, `"${name}"`);
      for (const step of callee.steps) wantBoth(step.when, `step "${step.name}"`);
    }
  }

  #meet(span: Span, event: 'ran' | boolean | undefined): void {
    const goal = event === undefined ? undefined : this.#goals.get(this.#keyOf(span, event));
    if (goal) goal.isMet = true;
  }

  #keyOf({ source, start }: Span, event: 'ran' | boolean): string {
    if (!this.#paths.has(source)) this.#paths.set(source, resolve(source.name));
    return `${this.#paths.get(source)}:${start}:${event}`;
  }
}
