// Lays a graph without cycles out from left to right: columns by longest path, order by barycentres, then heights as
// near to each box's neighbours as its column allows. Nothing recurses, and each pass is linear but for its sorts.

export interface Size {
  readonly width: number;
  readonly height: number;
}

export interface Point {
  readonly x: number;
  readonly y: number;
}

export type Link = readonly [from: number, to: number];

export interface Layers extends Size {
  /** The top left corner of each box. */
  readonly corners: readonly Point[];
  /** For each link, the points that it passes. */
  readonly routes: readonly (readonly Point[])[];
}

const COLUMN_GAP = 40;
const ROW_GAP = 14;
const LANE_GAP = 10;
/** Beyond this many, long links go straight and may pass behind boxes. */
const MOST_LANES = 5000;

/** A box, or a lane of no height that keeps a long link's way through a column clear. */
interface Slot extends Size {
  readonly isLane: boolean;
  readonly before: Slot[];
  readonly next: Slot[];
  column: number;
  /** Of its middle. */
  y: number;
}

/** `junctions` get columns of their own between the others, and so push no box along. */
export function layOut(
  sizes: readonly Size[],
  links: readonly Link[],
  junctions: ReadonlySet<number> = new Set(),
): Layers {
  const slotOf = ({ width, height }: Size, column: number, isLane = false): Slot => {
    return { width, height, isLane, before: [], next: [], column, y: 0 };
  };
  const ranks = ranksOf(sizes.length, links, junctions);
  const boxes = sizes.map((size, index) => slotOf(size, ranks[index] ?? 0));
  const columns: Slot[][] = [];
  for (const box of boxes) (columns[box.column] ??= []).push(box);

  const lanes = links.reduce((sum, [from, to]) => sum + (ranks[to] ?? 0) - (ranks[from] ?? 0) - 1, 0);
  const chains = links.map(([from, to]) => {
    const [first, last] = [boxes[from], boxes[to]];
    if (!first || !last) return [];
    const chain = [first];
    for (let column = first.column + 1; column < last.column && lanes <= MOST_LANES; column++) {
      const lane = slotOf({ width: 0, height: 0 }, column, true);
      columns[column]?.push(lane);
      chain.push(lane);
    }
    chain.push(last);
    chain.reduce((left, right) => (left.next.push(right), right.before.push(left), right));
    return chain;
  });

  arrange(columns);
  const top = columns.reduce((least, [first]) => Math.min(least, first ? first.y - first.height / 2 : least), Infinity);
  let [right, height] = [-COLUMN_GAP, 0];
  const spans = columns.map((column) => {
    for (const slot of column) {
      slot.y = Math.round(slot.y - top);
      height = Math.max(height, slot.y + slot.height / 2);
    }
    const left = right + COLUMN_GAP;
    right = left + column.reduce((widest, { width }) => Math.max(widest, width), 0);
    return { left, right };
  });
  const spanOf = ({ column }: Slot) => spans[column] ?? { left: 0, right: 0 };
  const pointsOf = (slot: Slot, index: number, { length }: readonly Slot[]): Point[] => {
    const span = spanOf(slot);
    const xs = index === length - 1 ? [span.left] : [span.left + slot.width, span.right];
    return xs.map((x) => ({ x, y: slot.y }));
  };
  return {
    width: Math.max(0, right),
    height,
    corners: boxes.map((box) => ({ x: spanOf(box).left, y: box.y - box.height / 2 })),
    routes: chains.map((chain) => chain.flatMap(pointsOf)),
  };
}

/** In an order in which each comes after all that it waits for. */
export function inOrder(count: number, links: readonly Link[]): { order: number[]; next: number[][] } {
  const next = Array.from({ length: count }, (): number[] => []);
  const unmet = new Int32Array(count);
  for (const [from, to] of links) {
    next[from]?.push(to);
    unmet[to] = (unmet[to] ?? 0) + 1;
  }
  const order = [...next.keys()].filter((index) => unmet[index] === 0);
  for (const index of order) {
    for (const to of next[index] ?? []) if ((unmet[to] = (unmet[to] ?? 0) - 1) === 0) order.push(to);
  }
  return { order, next };
}

function ranksOf(count: number, links: readonly Link[], junctions: ReadonlySet<number>): Int32Array {
  const { order, next } = inOrder(count, links);
  const ranks = new Int32Array(count);
  for (const index of order) {
    for (const to of next[index] ?? []) {
      const step = junctions.has(index) || junctions.has(to) ? 1 : 2;
      ranks[to] = Math.max(ranks[to] ?? 0, (ranks[index] ?? 0) + step);
    }
  }
  const columns = new Map([...new Set(ranks.toSorted())].map((rank, column) => [rank, column]));
  return ranks.map((rank) => columns.get(rank) ?? 0);
}

function arrange(columns: readonly Slot[][]): void {
  for (const column of columns) settle(column, () => 0);
  const backwards = columns.toReversed();
  for (const side of ['before', 'next', 'before', 'next', 'before'] as const) {
    for (const column of side === 'before' ? columns : backwards) {
      const wanted = new Map(column.map((slot) => [slot, middleOf(slot[side]) ?? slot.y]));
      const wish = (slot: Slot) => wanted.get(slot) ?? 0;
      settle(
        column.sort((a, b) => wish(a) - wish(b)),
        wish,
      );
    }
  }
}

/** Lanes bend for boxes, and not boxes for lanes. */
function middleOf(slots: readonly Slot[]): number | undefined {
  let [sum, weight] = [0, 0];
  for (const slot of slots) {
    sum += slot.y * weightOf(slot);
    weight += weightOf(slot);
  }
  return weight > 0 ? sum / weight : undefined;
}

const weightOf = ({ isLane }: Slot) => (isLane ? 0.001 : 1);

/** Keeps the order, and comes as near to the wishes as gaps allow, by pooling neighbours that are in each other's way. */
function settle(column: readonly Slot[], wish: (slot: Slot) => number): void {
  const pools: { start: number; sum: number; weight: number }[] = [];
  const offsets: number[] = [];
  column.forEach((slot, index) => {
    const above = column[index - 1];
    const gap = above && (above.isLane && slot.isLane ? LANE_GAP : ROW_GAP) + (above.height + slot.height) / 2;
    const offset = (offsets.at(-1) ?? 0) + (gap ?? 0);
    offsets.push(offset);
    const pool = { start: index, sum: (wish(slot) - offset) * weightOf(slot), weight: weightOf(slot) };
    for (let last = pools.at(-1); last && last.sum / last.weight > pool.sum / pool.weight; last = pools.at(-1)) {
      Object.assign(pool, { start: last.start, sum: pool.sum + last.sum, weight: pool.weight + last.weight });
      pools.pop();
    }
    pools.push(pool);
  });
  pools.forEach(({ start, sum, weight }, at) => {
    column.slice(start, pools[at + 1]?.start).forEach((slot, index) => {
      slot.y = sum / weight + (offsets[start + index] ?? 0);
    });
  });
}

/** For many boxes with no links: rows and columns, about twice as wide as high. */
export function inGrid(sizes: readonly Size[]): Layers {
  const [width, height] = (['width', 'height'] as const).map(
    (side) => sizes.reduce((most, size) => Math.max(most, size[side]), 0) + LANE_GAP,
  ) as [number, number];
  const columns = Math.min(sizes.length, Math.ceil(Math.sqrt((2 * sizes.length * height) / width)));
  return {
    width: columns * width - LANE_GAP,
    height: Math.ceil(sizes.length / columns) * height - LANE_GAP,
    corners: sizes.map((_, index) => ({ x: (index % columns) * width, y: Math.floor(index / columns) * height })),
    routes: [],
  };
}
