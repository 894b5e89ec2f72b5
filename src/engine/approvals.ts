// Nodes that wait for a person, and what they may be answered with, whether by the command, the API or the page.
import type { History, NamedValue, NodeRecord } from '../kernel/index.ts';

export function isSuspended({ waiting, outcome, released }: NodeRecord): boolean {
  return waiting?.wants !== undefined && !outcome && !released;
}

export function suspendedNodes({ nodes }: History): NodeRecord[] {
  return [...nodes.values()].filter(isSuspended);
}

/** As a whole, or in a node. */
export function waitsForSomeone(history: History): boolean {
  return history.suspended || suspendedNodes(history).length > 0;
}

export function whyUnfit({ name: node, waiting }: NodeRecord, values: readonly NamedValue[]): string | undefined {
  for (const { name, value } of values) {
    const wanted = waiting?.wants?.find((want) => want.name === name);
    if (!wanted) return `"${node}" takes no output parameter "${name}"`;
    if (wanted.choices?.includes(value) === false)
      return `"${name}" can't be "${value}"; choose from ${wanted.choices.join(', ')}`;
  }
  return undefined;
}

/** The name of a value that the node requires, and that is neither among these nor was supplied earlier. */
export function missingValue(
  { waiting, supplied = [] }: NodeRecord,
  values: readonly NamedValue[],
): string | undefined {
  const given = new Set([...values, ...supplied].map(({ name }) => name));
  return waiting?.wants?.find(({ name, required }) => required && !given.has(name))?.name;
}
