import type { Blueprint, Position } from '../dialect/index.ts';
import type { NodeRecord } from '../kernel/index.ts';

/** Which call each node of a run carries out. */
export class Positions {
  readonly #blueprint: Blueprint;
  readonly #ofParents = new WeakMap<NodeRecord, Position | undefined>();

  constructor(blueprint: Blueprint) {
    this.#blueprint = blueprint;
  }

  of(node: NodeRecord): Position | undefined {
    const unknown: NodeRecord[] = [];
    for (let at = node.parent; at && !this.#ofParents.has(at); at = at.parent) unknown.push(at);
    for (const ancestor of unknown.reverse()) this.#ofParents.set(ancestor, this.#locate(ancestor));
    return this.#locate(node);
  }

  #locate(node: NodeRecord): Position | undefined {
    return this.#blueprint.locate(node, node.parent && this.#ofParents.get(node.parent));
  }
}

/** As a selector would name it. */
export function pathOf(position: Position): string {
  const names: string[] = [];
  for (let at: Position | undefined = position; at; at = at.outer) {
    const isEntry = !at.outer && at !== position && at.call.after.size === 0 && !at.call.isFinal;
    if (!isEntry) names.push(at.item === undefined ? at.call.name : `${at.call.name}[${at.item}]`);
  }
  return names.reverse().join('/');
}
