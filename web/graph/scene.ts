// Turns a run's nodes into boxes and lines. An open group is a frame around a layout of its own.
import { ancestorsOf, isTask, nodesAt, type Nodes, type RunNode } from '../model/run.ts';
import { inGrid, layOut, type Layers, type Link, type Point, type Size } from './layers.ts';
import { partsOf, type Part } from './parts.ts';

export interface Box extends Point, Size {
  /** A node's key, or for a bundle, one made from that of its first member. */
  readonly key: string;
  readonly kind: 'task' | 'folded' | 'frame' | 'junction';
  readonly label: string;
  /** Left out for bundles and junctions. */
  readonly node?: number;
  /** The nodes that a folded box or a frame holds. */
  readonly members: readonly number[];
}

export interface Line {
  readonly from: Box;
  readonly to: Box;
  readonly points: readonly Point[];
}

export interface Scene extends Size {
  /** Frames come before what they hold. */
  readonly boxes: readonly Box[];
  readonly lines: readonly Line[];
}

/** By key, the boxes that the user has opened or folded. */
export type Folds = ReadonlyMap<string, boolean>;

const FRAME_HEAD = 32;
const FRAME_PADDING = 12;
const CARD = { height: 48, leastWidth: 138, mostWidth: 250, padding: 50, perCharacter: 7 };
const JUNCTION = { width: 6, height: 6 };
const MOST_STACKED = 8;
const OPEN_AT_FIRST = { items: 6, nodes: 40, depth: 4 };

interface Draft extends Omit<Box, keyof Point | keyof Size> {
  readonly depth: number;
  size: Size;
  inside: Draft[];
  links: readonly Link[];
  layers?: Layers;
}

export function sceneOf(nodes: Nodes, folds: Folds): Scene {
  const [root] = nodes;
  if (!root) return { width: 0, height: 0, boxes: [], lines: [] };
  const totals = nodes.map(() => 1);
  for (const { id, parent } of nodes.toReversed())
    if (parent >= 0) totals[parent] = (totals[parent] ?? 0) + (totals[id] ?? 0);
  const draftOf = (part: Part, depth: number) => draft(nodes, part, depth, folds, totals);

  const canvas: Draft = { ...draftOf([root.id], 0), kind: 'frame' };
  const frames = [canvas];
  for (const frame of frames) {
    const owner = nodes[frame.node ?? -1];
    const { parts, links } =
      owner && !isTask(nodes, owner)
        ? partsOf(nodes, owner)
        : { parts: (owner ? [owner.id] : frame.members).map((id) => [id]), links: [] };
    frame.inside = parts.map((part) => draftOf(part, frame.depth + 1));
    frame.links = links;
    for (const inner of frame.inside) if (inner.kind === 'frame') frames.push(inner);
  }
  frames.toReversed().forEach(measure);
  return placed(canvas);
}

function draft(nodes: Nodes, part: Part, depth: number, folds: Folds, totals: readonly number[]): Draft {
  const blank = { depth, size: JUNCTION, inside: [], links: [] };
  const [first, last] = [nodes[part[0] ?? -1], nodes[part.at(-1) ?? -1]];
  if (!first || !last) return { ...blank, key: '', kind: 'junction', label: '', members: [] };
  if (first !== last) {
    const key = bundleKey(first);
    return {
      ...blank,
      key,
      kind: folds.get(key) ? 'frame' : 'folded',
      label: `${first.name} … ${last.name}`,
      members: part,
    };
  }
  const { id, key, name, role, children, parent } = first;
  const own = { ...blank, key, label: name, node: id, members: children };
  if (isTask(nodes, first)) return { ...own, kind: 'task' };
  const isSmall = (totals[id] ?? 0) <= OPEN_AT_FIRST.nodes || nodes[parent]?.children.length === 1;
  const opensAtFirst =
    depth <= OPEN_AT_FIRST.depth && isSmall && (role !== 'fan' || children.length <= OPEN_AT_FIRST.items);
  return { ...own, kind: (folds.get(key) ?? opensAtFirst) ? 'frame' : 'folded' };
}

const bundleKey = ({ key }: RunNode) => `${key}+`;

function widthFor({ label, kind }: Draft): number {
  const width = CARD.padding + { frame: 70, folded: 28, task: 0, junction: 0 }[kind] + label.length * CARD.perCharacter;
  return Math.min(CARD.mostWidth, Math.max(CARD.leastWidth + (kind === 'folded' ? 34 : 0), width));
}

/** The frames inside it must have been measured. */
function measure(frame: Draft): void {
  const { inside, links } = frame;
  for (const inner of inside) {
    if (inner.kind === 'task' || inner.kind === 'folded') inner.size = { width: widthFor(inner), height: CARD.height };
  }
  const sizes = inside.map(({ size }) => size);
  const junctions = new Set(inside.flatMap(({ kind }, index) => (kind === 'junction' ? index : [])));
  const layers = links.length === 0 && sizes.length > MOST_STACKED ? inGrid(sizes) : layOut(sizes, links, junctions);
  frame.layers = layers;
  frame.size = {
    width: Math.max(layers.width + 2 * FRAME_PADDING, widthFor(frame)),
    height: layers.height + FRAME_HEAD + FRAME_PADDING,
  };
}

function placed(canvas: Draft): Scene {
  const [boxes, lines]: [Box[], Line[]] = [[], []];
  const pending = [{ frame: canvas, x: 0, y: 0 }];
  for (const { frame, x, y } of pending) {
    const { corners = [], routes = [] } = frame.layers ?? {};
    const moved = (point: Point = { x: 0, y: 0 }) => ({ x: point.x + x, y: point.y + y });
    // Cards that stand in one column are as wide as each other.
    const widths = new Map<number | undefined, number>();
    frame.inside.forEach(({ kind, size }, index) => {
      const left = corners[index]?.x;
      if (kind !== 'frame') widths.set(left, Math.max(widths.get(left) ?? 0, size.width));
    });
    const own = frame.inside.map((inner, index): Box => {
      const { key, kind, label, node, members, size } = inner;
      const corner = moved(corners[index]);
      const width = kind === 'task' || kind === 'folded' ? widths.get(corners[index]?.x) : undefined;
      if (kind === 'frame')
        pending.push({
          frame: inner,
          x: corner.x + (size.width - (inner.layers?.width ?? 0)) / 2,
          y: corner.y + FRAME_HEAD,
        });
      return {
        key: key || `${frame.key}:${index}`,
        kind,
        label,
        node,
        members,
        ...corner,
        ...size,
        width: width ?? size.width,
      };
    });
    for (const box of own) boxes.push(box);
    frame.links.forEach((link, index) => {
      const [from, to] = [own[link[0]], own[link[1]]];
      if (from && to) lines.push({ from, to, points: (routes[index] ?? []).map(moved) });
    });
  }
  return { width: canvas.layers?.width ?? 0, height: canvas.layers?.height ?? 0, boxes, lines };
}

/** The keys of the frames and bundles that must be open for a node to be seen. */
export function foldsAround(nodes: Nodes, node: RunNode): string[] {
  const line = [...ancestorsOf(nodes, node), node];
  return line.slice(0, -1).flatMap((parent, index) => {
    if (isTask(nodes, parent)) return [];
    const id = line[index + 1]?.id ?? -1;
    const bundle = partsOf(nodes, parent).parts.find((part) => part.length > 1 && part.includes(id));
    return [parent.key, ...nodesAt(nodes, bundle?.slice(0, 1) ?? []).map(bundleKey)];
  });
}
