import { append, hasFailed, type Nodes } from '../model/run.ts';
import { stateOfBox } from './box-view.tsx';
import type { Camera } from './camera.ts';
import type { Box, Line } from './scene.ts';

interface Props {
  readonly camera: Camera;
  readonly nodes: Nodes;
  readonly lines: readonly Line[];
  /** Boxes that are too small or too many to be drawn as cards. */
  readonly blocks: readonly Box[];
  readonly current?: Box;
}

/** More than this is a grey haze that takes long to draw. */
const MOST_LINES = 3000;

/** Everything of one look is a single path, in the window's coordinates, so its cost doesn't depend on the zoom. */
export function Drawing({ camera, nodes, lines, blocks, current }: Props) {
  const { zoom } = camera;
  const across = (x: number) => Math.round((x * zoom + camera.x) * 10) / 10;
  const down = (y: number) => Math.round((y * zoom + camera.y) * 10) / 10;
  const paths = new Map<string, string[]>([
    ['line', []],
    ['line ahead', []],
    ['line near', []],
  ]);
  for (const { from, to, points } of lines.length > MOST_LINES ? [] : lines) {
    const isAhead = nodes[to.node ?? -1]?.state === 'unstarted';
    const look = from === current || to === current ? 'line near' : isAhead ? 'line ahead' : 'line';
    const pieces = points.map(({ x, y }, index) => {
      const before = points[index - 1];
      if (!before) return `M${across(x)} ${down(y)}`;
      const middle = across((before.x + x) / 2);
      return before.y === y
        ? `H${across(x)}`
        : `C${middle} ${down(before.y)} ${middle} ${down(y)} ${across(x)} ${down(y)}`;
    });
    append(paths, look, pieces.join(''));
  }
  const failures: string[] = [];
  for (const box of blocks) {
    if (box.kind === 'junction') continue;
    const state = stateOfBox(box, nodes);
    const [x, y] = [across(box.x), down(box.y)];
    const [width, height] = [Math.max(1, box.width * zoom), Math.max(2, box.height * zoom)];
    const look = box.kind === 'frame' ? 'line' : `block ${state}`;
    append(paths, look, `M${x} ${y}h${width}v${height}h${-width}z`);
    if (box.kind !== 'frame' && hasFailed({ state }))
      failures.push(`M${x + width / 2 - 4} ${y + height / 2 - 4}l8 8m0 -8l-8 8`);
  }
  paths.set('cross', failures);
  return (
    <svg className="drawing" aria-hidden>
      {[...paths].map(([look, pieces]) => (
        <path key={look} className={look} data-state={look.split(' ')[1]} d={pieces.join('')} />
      ))}
    </svg>
  );
}
