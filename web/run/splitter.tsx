import { useLayoutEffect, useState, type RefObject } from 'react';

const STORED_AS = 'windlass.split';
const [LEAST, USUAL, MOST, STEP] = [8, 46, 92, 6];

/** Shares the height of `container` between the view above and the panel below, in per cent. */
export function Splitter({ container }: { readonly container: RefObject<HTMLElement | null> }) {
  const [share, setShare] = useState(() => Number(localStorage.getItem(STORED_AS)) || USUAL);
  useLayoutEffect(() => document.documentElement.style.setProperty('--split', `${share}%`), [share]);
  const move = (wanted: number) => {
    const allowed = Math.min(MOST, Math.max(LEAST, wanted));
    localStorage.setItem(STORED_AS, String(allowed));
    setShare(allowed);
  };
  return (
    <div
      className="splitter"
      role="separator"
      aria-label="Height of the view"
      aria-valuenow={Math.round(share)}
      tabIndex={0}
      onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
      onPointerMove={({ currentTarget, pointerId, clientY }) => {
        const area = container.current?.getBoundingClientRect();
        if (area && currentTarget.hasPointerCapture(pointerId)) move((100 * (clientY - area.top)) / area.height);
      }}
      onDoubleClick={() => move(USUAL)}
      onKeyDown={({ key }) =>
        ['ArrowUp', 'ArrowDown'].includes(key) && move(share + (key === 'ArrowUp' ? -STEP : STEP))
      }
    />
  );
}
