import { formatNanos, HOUR, MINUTE, SECOND } from '../../text/index.ts';
import { orElse } from '../errors.ts';
import { defineFunction } from '../function.ts';
import { parseDuration } from '../go/duration.ts';
import { now } from '../go/time.ts';
import { saturate, SizedInt, Time, wrap, type Value } from '../value.ts';
import { parseOrClamp } from './conversions.ts';
import { toTime } from './dates.ts';

const DAY = 24n * HOUR;
const UNITS = Object.entries({ y: 365n * DAY, mo: 30n * DAY, d: DAY, h: HOUR, m: MINUTE, s: SECOND });

const nanosSince = (time: Time) => saturate(now().unixNanos - time.unixNanos);

const int64OrZero = (value: Value) => (value instanceof SizedInt && value.kind === 'int64' ? value.value : 0n);

function nanosOf(value: Value): bigint {
  if (value instanceof Time) return nanosSince(value);
  if (typeof value !== 'string') return int64OrZero(value);
  return orElse(
    () => parseDuration(value).nanos,
    () => 0n,
  );
}

export const durationFunctions = [
  defineFunction({
    name: 'ago',
    params: ['time: any'],
    returns: 'string',
    summary: 'How long ago a time, or an int of Unix seconds, was, to the nearest second.',
    example: ["sprig.ago(now() - duration('90m')) startsWith '1h30m'", 'true'],
    impure: true,
    run(time) {
      const halves = nanosSince(toTime(time)) / (SECOND / 2n);
      return formatNanos(saturate((halves / 2n + (halves % 2n)) * SECOND));
    },
  }),
  defineFunction({
    name: 'duration',
    params: ['seconds: any'],
    returns: 'string',
    summary: 'Writes whole seconds, given as a string or an int64, as a duration. Anything else, an int too, is `0s`.',
    example: ["sprig.duration('95')", '1m35s'],
    run(seconds) {
      const count = typeof seconds === 'string' ? parseOrClamp(seconds) : int64OrZero(seconds);
      return formatNanos(wrap(count * SECOND));
    },
  }),
  defineFunction({
    name: 'durationRound',
    params: ['duration: any'],
    returns: 'string',
    summary:
      'Keeps only the largest unit, from `s` to `y`, of a duration string, an int64 of nanoseconds or the age of a time.',
    example: ["sprig.durationRound('50h10m')", '2d'],
    impure: true,
    run(duration) {
      const nanos = nanosOf(duration);
      const length = nanos < 0 ? -nanos : nanos;
      const unit = UNITS.find(([, size]) => length > size);
      return unit ? `${length / unit[1]}${unit[0]}` : '0s';
    },
  }),
];
