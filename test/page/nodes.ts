// Runs as the page holds them, written as trees.
import { applyUpdate } from '../../web/model/run.ts';

interface Sketch {
  name: string;
  role?: string;
  state?: string;
  /** When it started and ended. */
  span?: number[];
  stage?: number;
  after?: string[];
  inside?: Sketch[];
}

/** A node's key is its name, so names must differ. */
export function nodesOf(...tasks: Sketch[]) {
  const all = [{ sketch: { name: 'root', inside: tasks } as Sketch, parent: -1 }];
  for (const [id, { sketch }] of all.entries())
    for (const child of sketch.inside ?? []) all.push({ sketch: child, parent: id });
  const ids = new Map(all.map(({ sketch }, id) => [sketch.name, id]));
  const rows = all.map(({ sketch, parent }, id) => {
    const {
      name,
      inside,
      role = inside ? 'group' : 'task',
      state = 'succeeded',
      span = [0, 1],
      stage = 0,
      after = [],
    } = sketch;
    return [
      id,
      name,
      parent,
      name,
      role,
      state,
      span[0] ?? null,
      span[1] ?? null,
      stage,
      after.map((other) => ids.get(other)),
      '',
    ];
  });
  return applyUpdate(undefined, { run: { createdAt: 0 }, reset: true, rows }).nodes;
}

export const many = (count: number, make: (index: number) => Sketch) =>
  Array.from({ length: count }, (_, index) => make(index));
