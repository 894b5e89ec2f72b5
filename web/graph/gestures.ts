import { useEffect, useEffectEvent, type RefObject } from 'react';
import type { Point } from './layers.ts';

interface Gestures {
  pan(by: Point): void;
  zoom(factor: number, pivot: Point): void;
}

/** A press that moves less than this is a click. */
const SLACK = 4;

/** Dragging and scrolling pan; pinching, or scrolling with Ctrl or ⌘, zooms. */
export function useGestures(target: RefObject<HTMLElement | null>, gestures: Gestures): void {
  const pan = useEffectEvent((by: Point) => gestures.pan(by));
  const zoom = useEffectEvent((factor: number, pivot: Point) => gestures.zoom(factor, pivot));
  useEffect(() => {
    const element = target.current;
    if (!element) return undefined;
    const stop = new AbortController();
    const options = { signal: stop.signal, passive: false };
    const pointers = new Map<number, Point>();
    const pointOf = ({ clientX, clientY }: MouseEvent) => {
      const { left, top } = element.getBoundingClientRect();
      return { x: clientX - left, y: clientY - top };
    };
    const distance = (a: Point, b: Point) => Math.hypot(a.x - b.x, a.y - b.y);

    const onWheel = (event: WheelEvent) => {
      event.preventDefault();
      const scale = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 20;
      const [x, y] = [-event.deltaX * scale, -event.deltaY * scale];
      if (event.ctrlKey || event.metaKey) zoom(Math.exp(Math.max(-30, Math.min(30, y)) / 100), pointOf(event));
      else pan({ x, y });
    };
    const onMove = (event: PointerEvent) => {
      const { pointerId } = event;
      const [last, now] = [pointers.get(pointerId), pointOf(event)];
      if (!last || (!element.hasPointerCapture(pointerId) && distance(last, now) < SLACK)) return;
      // Capturing also keeps the click at the end of a drag from the box that it began on.
      element.setPointerCapture(pointerId);
      pointers.set(pointerId, now);
      const other = [...pointers].find(([id]) => id !== pointerId)?.[1];
      if (other) zoom(distance(now, other) / Math.max(1, distance(last, other)), other);
      else pan({ x: now.x - last.x, y: now.y - last.y });
    };
    element.addEventListener('wheel', onWheel, options);
    element.addEventListener('pointermove', onMove, options);
    element.addEventListener(
      'pointerdown',
      (event) => event.button === 0 && pointers.set(event.pointerId, pointOf(event)),
      options,
    );
    for (const type of ['pointerup', 'pointercancel'] as const) {
      addEventListener(type, ({ pointerId }) => pointers.delete(pointerId), options);
    }
    return () => stop.abort();
  }, [target]);
}
