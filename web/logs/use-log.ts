import { useEffect, useEffectEvent, useState } from 'react';
import { withQuery } from '../data/api.ts';
import { follow, type Connection } from '../data/follow.ts';
import type { LogPiece } from '../data/wire.ts';
import { LogBuffer } from './log-buffer.ts';

const REDRAW_MS = 80;

/** Follows a log until it has been read and `isOver`: a server that stops ends it early. The buffer changes in place, and `total` tells when it has. */
export function useLog(url: string, view: string, isOver: boolean) {
  const mayEnd = useEffectEvent(() => isOver);
  const addressAfter = useEffectEvent((after: string | undefined) => withQuery(url, { view, after }));
  const [buffer] = useState(() => new LogBuffer());
  const [total, setTotal] = useState(0);
  const [connection, onConnection] = useState<Connection>({ state: 'connecting' });
  useEffect(() => {
    const stop = new AbortController();
    let after: string | undefined;
    let isComplete = false;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const redraw = () => {
      timer = undefined;
      setTotal(buffer.total);
    };
    const onMessages = (pieces: (LogPiece | 'end')[]) => {
      for (const piece of pieces) {
        if (piece === 'end') isComplete = mayEnd();
        else {
          buffer.add(piece);
          after = piece.cursor;
        }
      }
      if (isComplete) redraw();
      else timer ??= setTimeout(redraw, REDRAW_MS);
    };
    void follow(
      { url: () => addressAfter(after), isComplete: () => isComplete, onMessages, onConnection },
      stop.signal,
    );
    return () => {
      stop.abort();
      clearTimeout(timer);
    };
  }, [url, buffer]);
  return { buffer, total, connection };
}
