import { useEffect, useReducer } from 'react';

let skewMs = 0;

/** Running times are measured on the server's clock, which the browser's may differ from. */
export function setServerTime(now: number): void {
  skewMs = now - Date.now();
}

/** The server's time. The caller is drawn again at this interval, if one is given. */
export function useNow(everyMs: number | undefined): number {
  const [, tick] = useReducer((count: number) => count + 1, 0);
  useEffect(() => {
    if (everyMs === undefined) return undefined;
    const timer = setInterval(tick, everyMs);
    return () => clearInterval(timer);
  }, [everyMs]);
  return Date.now() + skewMs;
}
