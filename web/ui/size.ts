import { useLayoutEffect, useState, type RefObject } from 'react';

type Target = RefObject<HTMLElement | null>;

const SPARE_ROWS = 12;

export function useSize(target: Target) {
  const [size, setSize] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const element = target.current;
    if (!element) return undefined;
    const measure = () => setSize({ width: element.clientWidth, height: element.clientHeight });
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    measure();
    return () => observer.disconnect();
  }, [target]);
  return size;
}

/** Which rows of a long, scrolling list are worth drawing. */
export function useWindow(target: Target, count: number, rowHeight: number) {
  const { width, height } = useSize(target);
  const [top, setTop] = useState(0);
  useLayoutEffect(() => {
    const element = target.current;
    const onScroll = () => setTop(Math.floor((element?.scrollTop ?? 0) / rowHeight));
    element?.addEventListener('scroll', onScroll);
    return () => element?.removeEventListener('scroll', onScroll);
  }, [target, rowHeight]);
  const rows = Math.ceil(height / rowHeight);
  const first = Math.max(0, Math.min(top, count - rows) - SPARE_ROWS);
  const reveal = (index: number) => {
    const { scrollTop = 0, clientHeight = 0 } = target.current ?? {};
    const y = index * rowHeight;
    if (y < scrollTop || y + rowHeight > scrollTop + clientHeight)
      target.current?.scrollTo({ top: y - clientHeight / 3 });
  };
  return { first, last: Math.min(count, first + rows + 2 * SPARE_ROWS), width, reveal };
}
