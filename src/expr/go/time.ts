// Instants and the calendar.
import { MILLISECOND, SECOND } from '../../text/index.ts';
import { Time, type Zone } from '../value.ts';
import { currentTimeMs } from './clock.ts';
import { LOCAL, UTC } from './zone.ts';

export const MONTHS = 'January February March April May June July August September October November December'.split(
  ' ',
);
export const WEEKDAYS = 'Sunday Monday Tuesday Wednesday Thursday Friday Saturday'.split(' ');

const DAY_SECONDS = 86_400;
const DAY_MS = DAY_SECONDS * 1000;
// The calendar repeats every 400 years, which lets `Date` serve for years far outside its range.
const CYCLE_YEARS = 400;
const CYCLE_SECONDS = 146_097 * DAY_SECONDS;

/** A reading of a clock and calendar. Months and days count from 1. */
export interface WallClock {
  year: number;
  month: number;
  day: number;
  hour: number;
  minute: number;
  second: number;
  nanosecond: number;
}

export interface Civil extends Readonly<WallClock> {
  /** Sunday is 0. */
  readonly weekday: number;
  readonly yearDay: number;
  readonly offsetSeconds: number;
  readonly abbreviation: string;
}

export const fromUnix = (seconds: bigint, zone: Zone = LOCAL): Time => new Time(seconds * SECOND, zone);

export const ZERO_TIME = fromUnix(-62_135_596_800n, UTC);

export const now = (): Time => new Time(BigInt(currentTimeMs()) * MILLISECOND, LOCAL);

/** Division that rounds down, as counting from 1970 needs for earlier times. */
export const floorDivide = (nanos: bigint, unit: bigint): bigint => nanos / unit - (nanos % unit < 0n ? 1n : 0n);

export const unixSeconds = (time: Time): bigint => floorDivide(time.unixNanos, SECOND);

export function civil(time: Time): Civil {
  const seconds = unixSeconds(time);
  const reading = time.zone.at(Number(seconds));
  const wallSeconds = seconds + BigInt(reading.offsetSeconds);
  const cycles = floorDivide(wallSeconds, BigInt(CYCLE_SECONDS));
  const date = new Date(Number(wallSeconds - cycles * BigInt(CYCLE_SECONDS)) * 1000);
  return {
    year: date.getUTCFullYear() + Number(cycles) * CYCLE_YEARS,
    month: date.getUTCMonth() + 1,
    day: date.getUTCDate(),
    hour: date.getUTCHours(),
    minute: date.getUTCMinutes(),
    second: date.getUTCSeconds(),
    nanosecond: Number(time.unixNanos - seconds * SECOND),
    weekday: date.getUTCDay(),
    yearDay: Math.floor((date.getTime() - Date.UTC(date.getUTCFullYear(), 0)) / DAY_MS) + 1,
    offsetSeconds: reading.offsetSeconds,
    abbreviation: reading.abbreviation,
  };
}

/** `time.Date`: fields out of range carry over, so October 32 is November 1. */
export function fromWallClock(clock: WallClock, zone: Zone): Time {
  const year = clock.year + Math.floor((clock.month - 1) / 12);
  const month = (((clock.month - 1) % 12) + 12) % 12;
  const cycles = Math.floor(year / CYCLE_YEARS) - 5;
  const monthStart = Date.UTC(year - cycles * CYCLE_YEARS, month) / 1000 + cycles * CYCLE_SECONDS;
  const wall = monthStart + (clock.day - 1) * DAY_SECONDS + clock.hour * 3600 + clock.minute * 60 + clock.second;
  const guess = zone.at(wall).offsetSeconds;
  const seconds = wall - zone.at(wall - guess).offsetSeconds;
  return new Time(BigInt(seconds) * SECOND + BigInt(clock.nanosecond), zone);
}
