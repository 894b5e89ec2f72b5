// Time along the timeline. A night spent waiting for an approval would squeeze all the work into a few pixels, so long
// stretches in which nothing worked are drawn short.
import { formatDuration } from '../model/format.ts';
import type { Nodes } from '../model/run.ts';

interface Stretch {
  readonly from: number;
  readonly to: number;
}

export interface Scale {
  /** Where a time lies, from 0 to 1. */
  readonly at: (time: number) => number;
  readonly pauses: readonly Stretch[];
  readonly ticks: readonly { readonly time: number; readonly label: string }[];
}

const SHORTEST_PAUSE_MS = 5000;
const MOST_PAUSES = 4;
/** Beside the time that isn't paused. */
const PAUSE_WIDTH = 0.12;
const DAY_MS = 86_400_000;
const STEPS_MS = [1, 2, 5, 10, 20, 50, 100, 200, 500].concat(
  [1, 2, 5, 10, 15, 30].map((seconds) => seconds * 1000),
  [1, 2, 5, 10, 15, 30].map((minutes) => minutes * 60_000),
  [1, 2, 3, 6, 12].map((hours) => hours * 3_600_000),
);

const lengthOf = (stretches: readonly Stretch[]) => stretches.reduce((sum, { from, to }) => sum + to - from, 0);

export function scaleOf(nodes: Nodes, now: number, mostTicks: number): Scale {
  const { startedAt: from = now, finishedAt: to = now } = nodes[0] ?? {};
  const pauses = pausesIn(nodes, { from, to });
  const busyMs = Math.max(1, to - from - lengthOf(pauses));
  const pauseMs = busyMs * PAUSE_WIDTH;
  const drawnMs = busyMs + pauses.length * pauseMs;
  const at = (time: number) => {
    const saved = pauses.map((pause) => {
      const length = pause.to - pause.from;
      return Math.min(1, Math.max(0, (time - pause.from) / length)) * (length - pauseMs);
    });
    return saved.reduce((left, ms) => left - ms, time - from) / drawnMs;
  };
  const step = STEPS_MS.find((each) => drawnMs / each <= mostTicks) ?? Math.ceil(drawnMs / mostTicks / DAY_MS) * DAY_MS;
  // After a pause, time counts from its end.
  const ticks = [from, ...pauses.map((pause) => pause.to)].flatMap((start, index) => {
    const count = Math.max(index === 0 ? 1 : 0, Math.round(((pauses[index]?.from ?? to) - start) / step));
    return Array.from({ length: count }, (_, tick) => ({
      time: start + tick * step,
      label: `${index > 0 ? '+' : ''}${tick === 0 ? '0' : formatDuration(tick * step)}`,
    }));
  });
  return { at, pauses, ticks };
}

function pausesIn(nodes: Nodes, whole: Stretch): Stretch[] {
  const work = nodes
    .filter(({ role, children, state }) => role === 'task' && children.length === 0 && state !== 'waiting')
    .flatMap(({ startedAt: from, finishedAt: to = whole.to }) => (from === undefined ? [] : { from, to }))
    .sort((a, b) => a.from - b.from);
  const idle: Stretch[] = [];
  let reached = whole.from;
  for (const { from, to } of [...work, { from: whole.to, to: whole.to }]) {
    if (from - reached >= SHORTEST_PAUSE_MS) idle.push({ from: reached, to: from });
    reached = Math.max(reached, to);
  }
  const busyMs = whole.to - whole.from - lengthOf(idle);
  return (work.length > 0 ? idle : [])
    .filter(({ from, to }) => to - from > busyMs / 2)
    .sort((a, b) => b.to - b.from - (a.to - a.from))
    .slice(0, MOST_PAUSES)
    .sort((a, b) => a.from - b.from);
}
