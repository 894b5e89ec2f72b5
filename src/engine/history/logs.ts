import { statSync } from 'node:fs';
import { setImmediate as nextTurn, setTimeout as delay } from 'node:timers/promises';
import type { History } from '../../kernel/index.ts';
import { isCurrent, readLog } from '../../store/index.ts';
import type { LogFaults, LogFrame } from '../../store/log-file.ts';

const POLL_MS = 100;
const FRAMES_PER_TURN = 500;

interface Reader extends LogFaults {
  /** The `end` of the last frame that was read. */
  readonly from?: number;
  /** Asked before each look at the file, so that the last lines aren't missed. */
  readonly look: () => { readonly history: History; readonly mayGrow: boolean };
  readonly isWanted: (frame: LogFrame) => boolean;
  readonly signal?: AbortSignal;
}

/**
 * The frames of a log, less those that a retry has dropped. They come from its file, so a slow reader neither holds up
 * the step nor makes anything pile up.
 */
export async function* followLog(path: string, reader: Reader): AsyncGenerator<LogFrame> {
  const { from = 0, look, isWanted, signal } = reader;
  for (let [position, frames] = [from, 0]; !signal?.aborted; await delay(POLL_MS)) {
    const { history, mayGrow } = look();
    for (const frame of readLog(path, position, reader)) {
      position = frame.end;
      if (isCurrent(frame, history) && isWanted(frame)) yield frame;
      if (++frames % FRAMES_PER_TURN === 0) await nextTurn();
      if (signal?.aborted) return;
    }
    if (!mayGrow) return;
  }
}

export function isBetweenFrames(path: string, position: number): boolean {
  let isInside = position > (statSync(path, { throwIfNoEntry: false })?.size ?? 0);
  for (const _ of readLog(path, position, { onDamage: () => (isInside = true) })) break;
  return position === 0 || !isInside;
}
