import { parseDuration } from '../../dialect/index.ts';
import { zoneOffsets } from '../../expr/go/zone-offsets.ts';
import { DAY_MS, MINUTE_MS, parsePattern, ScheduleError, type Pattern } from './pattern.ts';

/** When a CronWorkflow is due. A time of day that spring skips doesn't come, and one that autumn repeats comes twice. */
export interface Schedule {
  /** The first time after this one, if there is any. */
  next(after: number): number | undefined;
  /** The last time after `after`, and not after `until`. */
  latest(after: number, until: number): number | undefined;
}

const SHORTHANDS = new Map([
  ['@yearly', '0 0 1 1 *'],
  ['@annually', '0 0 1 1 *'],
  ['@monthly', '0 0 1 * *'],
  ['@weekly', '0 0 * * 0'],
  ['@daily', '0 0 * * *'],
  ['@midnight', '0 0 * * *'],
  ['@hourly', '0 * * * *'],
]);

/** No zone changes its clocks and changes them back within this long. */
const STEADY_MS = 7 * DAY_MS;

/** How far a zone's clocks are ahead of UTC at a time. */
type Offsets = (time: number) => number;

/** Throws a `ScheduleError`. With no zone in the schedule or beside it, it is this machine's. */
export function parseSchedule(written: string, timezone = 'Local'): Schedule {
  const [, zone = timezone, rest = ''] = /^(?:(?:CRON_)?TZ=(\S*) )?(.*)$/s.exec(written) ?? [];
  const text = rest.trim();
  const offsets = offsetsOf(zone);
  if (!offsets) throw new ScheduleError(`"${zone}" is not a time zone`);
  if (text.startsWith('@every ')) return every(text.slice('@every '.length));
  const line = text.startsWith('@') ? SHORTHANDS.get(text) : text;
  if (line === undefined) throw new ScheduleError(`choose from @every, ${[...SHORTHANDS.keys()].join(', ')}`);
  const pattern = parsePattern(line);
  const next = (after: number) => nextIn(offsets, pattern, after);
  return { next, latest: (after, until) => latestBy(next, after, until) };
}

/** Undefined if there is no such zone. */
export function offsetsOf(zone: string): Offsets | undefined {
  const secondsAt = zoneOffsets(zone === 'Local' ? undefined : zone);
  return secondsAt && ((time) => Math.trunc(secondsAt(time) / 60) * MINUTE_MS);
}

function every(duration: string): Schedule {
  const writtenMs = parseDuration(duration);
  if (writtenMs === undefined) throw new ScheduleError('it needs a duration such as "1h30m"');
  const whole = (time: number) => Math.floor(time / 1000) * 1000;
  const periodMs = Math.max(1000, whole(writtenMs));
  return {
    next: (after) => whole(after) + periodMs,
    latest(after, until) {
      const periods = Math.floor((until - whole(after)) / periodMs);
      return periods > 0 ? whole(after) + periods * periodMs : undefined;
    },
  };
}

/** Searches each stretch of time in which the zone's offset holds still. */
function nextIn(offsets: Offsets, pattern: Pattern, after: number): number | undefined {
  for (let from = (Math.floor(after / MINUTE_MS) + 1) * MINUTE_MS; ;) {
    const offset = offsets(from);
    const wallTime = pattern(from + offset);
    if (wallTime === undefined) return undefined;
    const change = firstChange(offsets, from, wallTime - offset);
    if (change === undefined) return wallTime - offset;
    from = change;
  }
}

/** The first minute up to `until` at which the offset is no longer that of `from`. */
function firstChange(offsets: Offsets, from: number, until: number): number | undefined {
  const offset = offsets(from);
  for (let same = from; same < until; same += STEADY_MS) {
    let changed = Math.min(same + STEADY_MS, until);
    if (offsets(changed) === offset) continue;
    while (changed - same > MINUTE_MS) {
      const middle = same + Math.floor((changed - same) / MINUTE_MS / 2) * MINUTE_MS;
      if (offsets(middle) === offset) same = middle;
      else changed = middle;
    }
    return changed;
  }
  return undefined;
}

/** Looks back twice as far each time, so a year of missed minutes costs no more than one. */
function latestBy(next: Schedule['next'], after: number, until: number): number | undefined {
  for (let reachMs = MINUTE_MS; ; reachMs *= 2) {
    const from = Math.max(after, until - reachMs);
    let latest: number | undefined;
    for (let time = next(from); time !== undefined && time <= until; time = next(time)) latest = time;
    if (latest !== undefined || from === after) return latest;
  }
}
