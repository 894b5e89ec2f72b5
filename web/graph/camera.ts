import type { Point, Size } from './layers.ts';

/** A point of the scene is drawn at `point × zoom + (x, y)`. */
export interface Camera extends Point {
  readonly zoom: number;
}

export type Area = Point & Size;

const MARGIN = 28;
const MOST_ZOOM = 2;
/** Below this, names are too small to read. */
const LEGIBLE_ZOOM = 0.55;

export function fitting(scene: Size, port: Size): Camera {
  const room = (side: keyof Size) => Math.max(1, port[side] - 2 * MARGIN) / Math.max(1, scene[side]);
  const zoom = Math.min(1, room('width'), room('height'));
  return { zoom, x: (port.width - scene.width * zoom) / 2, y: (port.height - scene.height * zoom) / 2 };
}

/** The whole scene if it can be read so, and otherwise the part around `focus`. */
export function opening(scene: Size, port: Size, focus: Area | undefined): Camera {
  const whole = fitting(scene, port);
  if (whole.zoom >= LEGIBLE_ZOOM || !focus) return whole;
  const zoom = 0.85;
  const along = (axis: keyof Point, side: keyof Size) => {
    const spare = port[side] - scene[side] * zoom;
    const centred = port[side] / 2 - (focus[axis] + Math.min(focus[side], port[side] / 2) / 2) * zoom;
    return spare >= 2 * MARGIN ? spare / 2 : Math.min(MARGIN, Math.max(spare - MARGIN, centred));
  };
  return { zoom, x: along('x', 'width'), y: along('y', 'height') };
}

/** Keeps what is under `pivot` where it is. */
export function zoomed(camera: Camera, factor: number, pivot: Point, leastZoom: number): Camera {
  const zoom = Math.min(MOST_ZOOM, Math.max(Math.min(leastZoom, 0.25), camera.zoom * factor));
  const along = (axis: keyof Point) => pivot[axis] - ((pivot[axis] - camera[axis]) * zoom) / camera.zoom;
  return { zoom, x: along('x'), y: along('y') };
}

/** The same camera if the box can be seen and read, and otherwise one that is centred on it. */
export function showing(camera: Camera, box: Area, scene: Size, port: Size): Camera {
  const seen = seenArea(camera, port);
  const isInside = (axis: keyof Point, side: keyof Size) =>
    box[axis] >= seen[axis] && box[axis] + Math.min(box[side], seen[side] / 2) <= seen[axis] + seen[side];
  return camera.zoom >= LEGIBLE_ZOOM && isInside('x', 'width') && isInside('y', 'height')
    ? camera
    : opening(scene, port, box);
}

export function seenArea({ x, y, zoom }: Camera, port: Size): Area {
  return { x: -x / zoom, y: -y / zoom, width: port.width / zoom, height: port.height / zoom };
}

export function overlaps(a: Area, b: Area): boolean {
  return a.x <= b.x + b.width && b.x <= a.x + a.width && a.y <= b.y + b.height && b.y <= a.y + a.height;
}

/** The box that an arrow key leads to: the nearest on that side, by preference one straight ahead. */
export function neighbourOf<Box extends Area>(from: Area, boxes: readonly Box[], heading: Point): Box | undefined {
  let [best, least]: [Box | undefined, number] = [undefined, Infinity];
  for (const box of boxes) {
    const [dx, dy] = [box.x - from.x, box.y - from.y];
    const ahead = dx * heading.x + dy * heading.y;
    const cost = ahead + 2 * Math.abs(heading.x ? dy : dx);
    if (ahead > 0 && cost < least) [best, least] = [box, cost];
  }
  return best;
}
