import { useEffect, useState } from 'react';

let skewMs = 0;

/** Running times are measured on the server's clock, which the browser's may differ from. */
export function setServerTime(now: number): void {
  skewMs = now - Date.now();
}

const serverTime = () => Date.now() + skewMs;

/** The server's time, read at this interval, but never earlier than the last that it was `heard` to be. */
export function useNow(everyMs: number, heard = 0): number {
  const [now, setNow] = useState(() => heard || serverTime());
  useEffect(() => {
    const timer = setInterval(() => setNow(serverTime()), everyMs);
    return () => clearInterval(timer);
  }, [everyMs]);
  return Math.max(now, heard);
}
