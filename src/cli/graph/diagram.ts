import type { Blueprint, Call, Callee } from '../../dialect/index.ts';
import { calleeOf, conditionsOf, oneLine } from './labels.ts';

/** Ids are ours alone, so no name can be mistaken for syntax. */
export interface Diagram {
  readonly boxes: readonly Box[];
  readonly edges: readonly Edge[];
}

/** A Pipeline or template, drawn once however often it is called. */
interface Box {
  readonly id: string;
  readonly title: string;
  readonly nodes: readonly { readonly id: string; readonly lines: readonly string[]; readonly shape: Shape }[];
}

export type Shape = 'plain' | 'group' | 'guarded';

interface Edge {
  readonly from: string;
  readonly to: string;
  /** Set if it leads to another box as a whole, of which `to` is the first node. */
  readonly box?: string;
  readonly kind: 'waits' | 'finally' | 'calls';
  readonly label?: string;
}

export function diagramOf(title: string, { roots: [entry, ...hooks] }: Blueprint, prefix: string): Diagram {
  const outermost = entry.callee.kind === 'group' ? entry.callee.calls : [entry];
  const groups = new Map<Callee, { id: string; title: string; calls: readonly Call[] }>([
    [entry.callee, { id: `${prefix}g0`, title, calls: [...outermost, ...hooks] }],
  ]);
  const [boxes, edges]: [Box[], Edge[]] = [[], []];
  // The map grows as it is walked.
  for (const [owner, { id: box, title, calls }] of groups) {
    const ids = new Map(calls.map(({ name }, index) => [name, `${box}n${index}`]));
    const awaited = new Set(calls.flatMap(({ after }) => [...after.keys()]));
    const lastOnes = calls.filter(({ name, isFinal }) => !isFinal && !awaited.has(name));
    const nodes = calls.map((call, index) => {
      const { name, callee, after, isFinal } = call;
      const id = `${box}n${index}`;
      const waitFor = (other: string, kind: Edge['kind'], label?: string) => {
        const from = ids.get(other);
        if (from) edges.push({ from, to: id, kind, label: label && oneLine(label) });
      };
      for (const [other, asked] of after) waitFor(other, 'waits', asked);
      for (const other of isFinal ? lastOnes : []) waitFor(other.name, 'finally', 'finally');
      if (callee.calls.length > 0) {
        const group = groups.get(callee) ?? {
          id: `${prefix}g${groups.size}`,
          title: callee.name ?? name,
          calls: callee.calls,
        };
        groups.set(callee, group);
        const target = callee === owner ? { label: 'recursion' } : { box: group.id };
        edges.push({ from: id, to: `${group.id}n0`, kind: 'calls', ...target });
      }
      const shape: Shape = callee.kind === 'group' ? 'group' : call.when ? 'guarded' : 'plain';
      const called = calleeOf(call);
      return { id, shape, lines: [oneLine(name), ...(called ? [`(${called})`] : []), ...conditionsOf(call)] };
    });
    boxes.push({ id: box, title: oneLine(title), nodes });
  }
  return { boxes, edges };
}
