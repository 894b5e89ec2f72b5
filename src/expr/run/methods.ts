// The methods of Go's times and durations.
import { HOUR, MICROSECOND, MILLISECOND, MINUTE, nearest, SECOND } from '../../text/index.ts';
import { guessHint, ValueError } from '../errors.ts';
import {
  arityFault,
  method,
  parseParameter,
  type ArgumentsOf,
  type Parameter,
  type ParameterText,
} from '../function.ts';
import { formatValue } from '../go/format.ts';
import { excerpt } from '../go/strings.ts';
import { formatTime } from '../go/time-format.ts';
import { ZERO_TIME, civil, floorDivide, fromWallClock, unixSeconds, type Civil } from '../go/time.ts';
import { LOCAL, UTC } from '../go/zone.ts';
import { Dict, Duration, Func, int64, saturate, SizedInt, Struct, Time, typeNameOf } from '../value.ts';
import type { Value, Zone } from '../value.ts';
import { between, later } from './arithmetic.ts';

export class Location extends Struct {
  readonly typeName = '*time.Location';
  readonly zone: Zone;

  constructor(zone: Zone) {
    super();
    this.zone = zone;
  }

  member(name: string): Value | undefined {
    return name === 'String' ? method(name, [], () => this.zone.name) : undefined;
  }

  format(): string {
    return this.zone.name;
  }

  toJson(): Value {
    return new Dict();
  }
}

export function zoneOf(value: Value): Zone {
  if (value instanceof Location) return value.zone;
  throw new ValueError(`expected a time zone, not ${typeNameOf(value)}`, "make one with timezone('Europe/Zurich')");
}

export type MethodResult =
  'any' | 'bool' | 'int' | 'float' | 'string' | 'time' | 'duration' | 'time.Month' | 'time.Weekday';

interface Method {
  /** Without the receiver. */
  readonly params: readonly Parameter[];
  readonly returns: MethodResult;
  /** Takes the receiver first. */
  readonly func: Func;
}

function define<const P extends readonly ParameterText[]>(
  params: P,
  returns: MethodResult,
  run: (...args: ArgumentsOf<P>) => Value,
): Method {
  return { params: params.slice(1).map(parseParameter), returns, func: method('', params, run) };
}

const ofTime = (returns: MethodResult, run: (time: Time) => Value) => define(['time: time'], returns, run);
const field = (read: (fields: Civil) => number) => ofTime('int', (time) => BigInt(read(civil(time))));
const ofTwoTimes = (returns: MethodResult, run: (a: Time, b: Time) => Value) =>
  define(['time: time', 'other: time'], returns, run);
const ofNanos = (returns: MethodResult, run: (nanos: bigint) => Value) =>
  define(['duration: duration'], returns, ({ nanos }) => run(nanos));
const inUnits = (unit: bigint) =>
  ofNanos('float', (nanos) => Number(nanos / unit) + Number(nanos % unit) / Number(unit));
const STRING = define(['value: any'], 'string', formatValue);

/** Times are rounded by their distance from the zero time. */
function roundTime(time: Time, { nanos: step }: Duration, toNearest: boolean): Time {
  if (step <= 0n) return time;
  const elapsed = time.unixNanos - ZERO_TIME.unixNanos;
  const excess = elapsed - floorDivide(elapsed, step) * step;
  return later(time, toNearest && 2n * excess >= step ? step - excess : -excess);
}

function roundDuration({ nanos }: Duration, { nanos: step }: Duration, toNearest: boolean): Duration {
  if (step <= 0n) return new Duration(nanos);
  const nudge = toNearest ? (nanos < 0n ? -step : step) / 2n : 0n;
  return saturated(((nanos + nudge) / step) * step);
}

const saturated = (nanos: bigint) => new Duration(saturate(nanos));

function addDate(time: Time, years: bigint, months: bigint, days: bigint): Time {
  const clock = civil(time);
  const [year = 0, month = 0, day = 0] = [years, months, days].map(Number);
  if (Math.max(...[year, month, day].map(Math.abs)) > 1e8) throw new ValueError('the date is out of range');
  return fromWallClock(
    { ...clock, year: clock.year + year, month: clock.month + month, day: clock.day + day },
    time.zone,
  );
}

/** Daylight saving time is whichever of January's and July's offsets is ahead. */
function isDaylightSaving(time: Time): boolean {
  const clock = civil(time);
  const offsets = [1, 7].map((month) => civil(fromWallClock({ ...clock, month, day: 1 }, time.zone)).offsetSeconds);
  return clock.offsetSeconds > Math.min(...offsets);
}

const TIME_METHODS = {
  Year: field(({ year }) => year),
  Month: ofTime('time.Month', (time) => new SizedInt('time.Month', BigInt(civil(time).month))),
  Day: field(({ day }) => day),
  Hour: field(({ hour }) => hour),
  Minute: field(({ minute }) => minute),
  Second: field(({ second }) => second),
  Nanosecond: field(({ nanosecond }) => nanosecond),
  YearDay: field(({ yearDay }) => yearDay),
  Weekday: ofTime('time.Weekday', (time) => new SizedInt('time.Weekday', BigInt(civil(time).weekday))),
  // Go gives two values for each of these, and expr keeps the first.
  ISOWeek: ofTime('int', (time) =>
    BigInt(civil(addDate(time, 0n, 0n, BigInt(3 - ((civil(time).weekday + 6) % 7)))).year),
  ),
  Zone: ofTime('string', (time) => civil(time).abbreviation),
  Unix: ofTime('int', (time) => int64(unixSeconds(time))),
  UnixMilli: ofTime('int', (time) => int64(floorDivide(time.unixNanos, MILLISECOND))),
  UnixMicro: ofTime('int', (time) => int64(floorDivide(time.unixNanos, MICROSECOND))),
  UnixNano: ofTime('int', (time) => int64(time.unixNanos)),
  IsZero: ofTime('bool', (time) => time.unixNanos === ZERO_TIME.unixNanos),
  IsDST: ofTime('bool', isDaylightSaving),
  Before: ofTwoTimes('bool', (a, b) => a.unixNanos < b.unixNanos),
  After: ofTwoTimes('bool', (a, b) => a.unixNanos > b.unixNanos),
  Equal: ofTwoTimes('bool', (a, b) => a.unixNanos === b.unixNanos),
  Compare: ofTwoTimes('int', (a, b) => BigInt(Math.sign(Number(a.unixNanos - b.unixNanos)))),
  Sub: ofTwoTimes('duration', between),
  Add: define(['time: time', 'duration: duration'], 'time', (time, { nanos }) => later(time, nanos)),
  AddDate: define(['time: time', 'years: int', 'months: int', 'days: int'], 'time', addDate),
  Round: define(['time: time', 'step: duration'], 'time', (time, step) => roundTime(time, step, true)),
  Truncate: define(['time: time', 'step: duration'], 'time', (time, step) => roundTime(time, step, false)),
  UTC: ofTime('time', (time) => new Time(time.unixNanos, UTC)),
  Local: ofTime('time', (time) => new Time(time.unixNanos, LOCAL)),
  In: define(['time: time', 'zone: any'], 'time', (time, zone) => new Time(time.unixNanos, zoneOf(zone))),
  Location: ofTime('any', (time) => new Location(time.zone)),
  Format: define(['time: time', 'layout: string'], 'string', formatTime),
  String: STRING,
};

const DURATION_METHODS = {
  Hours: inUnits(HOUR),
  Minutes: inUnits(MINUTE),
  Seconds: inUnits(SECOND),
  Milliseconds: ofNanos('int', (nanos) => int64(nanos / MILLISECOND)),
  Microseconds: ofNanos('int', (nanos) => int64(nanos / MICROSECOND)),
  Nanoseconds: ofNanos('int', (nanos) => int64(nanos)),
  Abs: ofNanos('duration', (nanos) => saturated(nanos < 0n ? -nanos : nanos)),
  Round: define(['duration: duration', 'step: duration'], 'duration', (a, step) => roundDuration(a, step, true)),
  Truncate: define(['duration: duration', 'step: duration'], 'duration', (a, step) => roundDuration(a, step, false)),
  String: STRING,
};

const METHODS = new Map<string, Map<string, Method>>([
  ['time', new Map(Object.entries(TIME_METHODS))],
  ['duration', new Map(Object.entries(DURATION_METHODS))],
  ['time.Month', new Map([['String', STRING]])],
  ['time.Weekday', new Map([['String', STRING]])],
]);

export const findMethod = (type: string, name: string): Method | undefined => METHODS.get(type)?.get(name);

export function boundMethod(receiver: Value, name: string): Func | undefined {
  const found = findMethod(typeNameOf(receiver), name);
  if (found === undefined) return undefined;
  return new Func(name, (args) => {
    const fault = arityFault(found.params, args.length);
    if (fault !== undefined) throw new ValueError(fault);
    return found.func.call([receiver, ...args]);
  });
}

export function unknownMember(type: string, name: string): ValueError {
  let hint = guessHint(nearest(name, METHODS.get(type)?.keys() ?? []));
  if (type === 'string')
    hint = 'if the string holds JSON, read it with fromJSON(…); functions are called as upper(text)';
  if (name === 'length' || name === 'size') hint = 'write len(…)';
  return new ValueError(`${type} has no member ${excerpt(name)}`, hint);
}
