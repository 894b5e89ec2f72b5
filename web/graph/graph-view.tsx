import { useMemo, useRef, useState, type KeyboardEvent } from 'react';
import { ancestorsOf, type Run, type RunNode } from '../model/run.ts';
import { IconButton } from '../ui/icon.tsx';
import { useSize } from '../ui/size.ts';
import { BoxView } from './box-view.tsx';
import {
  fitting,
  neighbourOf,
  opening,
  overlaps,
  seenArea,
  showing,
  zoomed,
  type Area,
  type Camera,
} from './camera.ts';
import { Drawing } from './drawing.tsx';
import { useGestures } from './gestures.ts';
import type { Point } from './layers.ts';
import { foldsAround, sceneOf, type Box, type Folds, type Line } from './scene.ts';

interface Props {
  readonly run: Run;
  readonly now: number;
  readonly selected: RunNode;
  readonly onSelect: (key: string) => void;
}

const LEAST_CARD_ZOOM = 0.3;
const MOST_CARDS = 600;
const ZOOM_STEP = 1.4;
const HEADINGS = new Map([
  ['ArrowLeft', { x: -1, y: 0 }],
  ['ArrowRight', { x: 1, y: 0 }],
  ['ArrowUp', { x: 0, y: -1 }],
  ['ArrowDown', { x: 0, y: 1 }],
]);

export function GraphView({ run: { nodes, shape }, now, selected, onSelect }: Props) {
  const element = useRef<HTMLDivElement>(null);
  const port = useSize(element);
  const opened = (folds: Folds) =>
    new Map([...folds, ...foldsAround(nodes, selected).map((key) => [key, true] as const)]);
  const [folds, setFolds] = useState<Folds>(() => opened(new Map()));
  /** The box that the keyboard is on, which may be a bundle, and the selection that it was last moved by. */
  const [cursor, setCursor] = useState({ key: selected.key, selected: selected.key, isShown: true });
  /** Until the user moves it, the camera keeps the graph in view as it grows. */
  const [moved, setMoved] = useState<Camera>();
  const scene = useMemo(() => sceneOf(shape, folds), [shape, folds]);
  const byKey = useMemo(() => new Map(scene.boxes.map((box) => [box.key, box])), [scene]);

  const around = [
    cursor.key,
    ...ancestorsOf(nodes, selected)
      .map(({ key }) => key)
      .reverse(),
  ];
  const current = around.map((key) => byKey.get(key)).find(Boolean);
  const [firstFocus] = useState(
    () => nodes.find(({ state, children }) => state === 'running' && !children.length)?.key,
  );
  const [anchor, setAnchor] = useState(current?.key ?? firstFocus);
  const camera = moved ?? opening(scene, port, byKey.get(anchor ?? '') ?? scene.boxes[0]);

  if (cursor.selected !== selected.key) {
    if (!byKey.has(selected.key) && selected.parent >= 0) setFolds(opened(folds));
    setCursor({ key: selected.key, selected: selected.key, isShown: false });
  } else if (!cursor.isShown) {
    setCursor({ ...cursor, isShown: true });
    if (current && showing(camera, current, scene, port) !== camera) {
      setAnchor(current.key);
      setMoved(undefined);
    }
  }

  const zoom = (factor: number, pivot: Point = { x: port.width / 2, y: port.height / 2 }) =>
    setMoved((last) => zoomed(last ?? camera, factor, pivot, fitting(scene, port).zoom));
  const pan = (by: Point) => setMoved((last = camera) => ({ ...last, x: last.x + by.x, y: last.y + by.y }));
  const fit = () => setMoved(fitting(scene, port));
  useGestures(element, { pan, zoom });

  const choose = (box: Box | undefined) => {
    if (box?.node !== undefined) onSelect(box.key);
    if (box) setCursor({ ...cursor, key: box.key, isShown: false });
  };
  const toggle = (box: Box) => {
    setFolds(new Map(folds).set(box.key, box.kind !== 'frame'));
    setAnchor(box.key);
    setMoved(undefined);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const heading = HEADINGS.get(event.key);
    const cards = scene.boxes.filter(({ kind }) => kind !== 'junction');
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (heading) choose(current ? neighbourOf(current, cards, heading) : cards[0]);
    else if (['Enter', ' '].includes(event.key) && current && current.kind !== 'task') toggle(current);
    else if (['+', '=', '-'].includes(event.key)) zoom(event.key === '-' ? 1 / ZOOM_STEP : ZOOM_STEP);
    else if (event.key === '0') fit();
    else return;
    event.preventDefault();
  };

  const seen = seenArea(camera, port);
  const boxes = port.width > 0 ? scene.boxes.filter((box) => overlaps(box, seen)) : [];
  const isOverview = camera.zoom < LEAST_CARD_ZOOM || boxes.length > MOST_CARDS;
  return (
    <div className="graph">
      <div
        ref={element}
        className="graph-port"
        role="tree"
        aria-label="Graph"
        aria-activedescendant={current && `box-${current.key}`}
        tabIndex={0}
        onKeyDown={onKeyDown}
        onDoubleClick={({ nativeEvent: { offsetX: x, offsetY: y } }) =>
          isOverview && zoom(0.85 / camera.zoom, { x, y })
        }
      >
        <Drawing
          camera={camera}
          nodes={nodes}
          lines={scene.lines.filter((line) => overlaps(areaOf(line), seen))}
          blocks={isOverview ? boxes : []}
          current={current}
        />
        <div
          className="boxes"
          style={{ transform: `translate(${Math.round(camera.x)}px, ${Math.round(camera.y)}px) scale(${camera.zoom})` }}
        >
          {(isOverview ? [] : boxes).map((box) => (
            <BoxView
              key={box.key}
              {...{ box, nodes, now }}
              isCurrent={box === current}
              onChoose={choose}
              onToggle={toggle}
            />
          ))}
        </div>
      </div>
      {scene.boxes.length === 0 && <p className="graph-empty">No task has started.</p>}
      <div className="graph-tools">
        <IconButton icon="minus" label="Zoom out (−)" onClick={() => zoom(1 / ZOOM_STEP)} />
        <IconButton icon="plus" label="Zoom in (+)" onClick={() => zoom(ZOOM_STEP)} />
        <IconButton icon="fit" label="Show all (0)" onClick={fit} />
      </div>
    </div>
  );
}

function areaOf({ points }: Line): Area {
  let [top, bottom] = [Infinity, -Infinity];
  for (const { y } of points) [top, bottom] = [Math.min(top, y), Math.max(bottom, y)];
  const x = points[0]?.x ?? 0;
  return { x, y: top, width: (points.at(-1)?.x ?? 0) - x, height: bottom - top };
}
