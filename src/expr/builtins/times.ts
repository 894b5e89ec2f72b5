import { ValueError } from '../errors.ts';
import { defineBuiltin } from '../function.ts';
import { parseDuration } from '../go/duration.ts';
import { excerpt } from '../go/strings.ts';
import { RFC3339 } from '../go/time-format.ts';
import { parseTime, tryParseTime } from '../go/time-parse.ts';
import { now } from '../go/time.ts';
import { loadZone } from '../go/zone.ts';
import { Location, zoneOf } from '../run/methods.ts';
import { Time } from '../value.ts';

const COMMON_LAYOUTS = [
  RFC3339,
  '2006-01-02',
  '15:04:05',
  '2006-01-02 15:04:05',
  '02 Jan 06 15:04 MST',
  'Monday, 02-Jan-06 15:04:05 MST',
  'Mon, 02 Jan 2006 15:04:05 MST',
];

function parseCommonTime(text: string): Time {
  for (const layout of COMMON_LAYOUTS) {
    const time = tryParseTime(layout, text);
    if (time !== undefined) return time;
  }
  throw new ValueError(
    `${excerpt(text)} is not a date`,
    "write 2006-01-02 or 2006-01-02T15:04:05Z, or give a layout: date(text, '2/1/2006')",
  );
}

export const timeFunctions = [
  defineBuiltin({
    name: 'now',
    params: ['zone?: any'],
    returns: 'time',
    summary: 'The current time.',
    example: ["now() > date('2020-01-01')", 'true'],
    impure: true,
    run: (zone) => (zone === undefined ? now() : new Time(now().unixNanos, zoneOf(zone))),
  }),
  defineBuiltin({
    name: 'date',
    params: ['text: string', 'layout?: string', 'zone?: string'],
    returns: 'time',
    summary: 'Reads a time: in a Go layout, or else as a date, a time of day, both, or RFC 3339, 822, 850 or 1123.',
    example: ["date('9/7/2030', '2/1/2006', 'Asia/Tokyo')", '2030-07-09T00:00:00+09:00'],
    run: (text, layout, zone) =>
      layout === undefined
        ? parseCommonTime(text)
        : parseTime(layout, text, zone === undefined ? undefined : loadZone(zone)),
  }),
  defineBuiltin({
    name: 'duration',
    params: ['text: string'],
    returns: 'duration',
    summary: 'Reads a duration. The units are ns, us, ms, s, m and h.',
    example: ["duration('1h30m').Minutes()", '90'],
    run: parseDuration,
  }),
  defineBuiltin({
    name: 'timezone',
    params: ['name: string'],
    returns: 'any',
    summary: "A time zone, for a time's `In` method.",
    example: ["date('2030-07-09').In(timezone('Europe/Oslo')).Format('15:04 MST')", '02:00 CEST'],
    run: (name) => new Location(loadZone(name)),
  }),
];
