import { orElse } from '../errors.ts';
import { defineFunction } from '../function.ts';
import { parseDuration } from '../go/duration.ts';
import { formatTime } from '../go/time-format.ts';
import { parseTime } from '../go/time-parse.ts';
import { ZERO_TIME, fromUnix, now, unixSeconds } from '../go/time.ts';
import { LOCAL, UTC, loadZone } from '../go/zone.ts';
import { SizedInt, Time, type Value } from '../value.ts';
import { withAliases, withFallback } from './aliases.ts';

/** Sprig takes whatever is neither a time nor Unix seconds for the present. */
export function toTime(value: Value): Time {
  if (value instanceof Time) return value;
  if (value instanceof SizedInt && value.kind === 'int64') return fromUnix(value.value);
  return typeof value === 'bigint' ? fromUnix(value) : now();
}

function format(layout: string, time: Value, zoneName?: string): string {
  const zone = orElse(
    () => (zoneName === undefined ? LOCAL : loadZone(zoneName)),
    () => UTC,
  );
  return formatTime(new Time(toTime(time).unixNanos, zone), layout);
}

const shift = (duration: string, time: Time) => new Time(time.unixNanos + parseDuration(duration).nanos, time.zone);

const mustDateModify = defineFunction({
  name: 'mustDateModify',
  params: ['duration: string', 'time: time'],
  returns: 'time',
  summary: 'Like `dateModify`, but fails on a bad duration.',
  example: ["sprig.mustDateModify('90m', date('2030-11-05'))", '2030-11-05T01:30:00Z'],
  subjectLast: true,
  run: shift,
});

export const dateFunctions = [
  defineFunction({
    name: 'now',
    params: [],
    returns: 'time',
    summary: 'The current time.',
    example: ["sprig.now() > date('2020-01-01')", 'true'],
    impure: true,
    run: now,
  }),
  defineFunction({
    name: 'date',
    params: ['layout: string', 'time: any'],
    returns: 'string',
    summary:
      'Formats a time, or an int of Unix seconds, with a Go layout in the local zone. Given anything else, a string too, it formats the current time.',
    example: ["sprig.date('Jan 2006', date('2030-11-05'))", 'Nov 2030'],
    impure: true,
    subjectLast: true,
    run: format,
  }),
  ...withAliases(
    defineFunction({
      name: 'dateInZone',
      params: ['layout: string', 'time: any', 'zone: string'],
      returns: 'string',
      summary: 'Like `date`, in a named zone. An unknown zone is taken for UTC.',
      example: ["sprig.dateInZone('15:04 MST', date('2030-11-05'), 'Europe/Paris')", '01:00 CET'],
      impure: true,
      subjectAt: 1,
      run: format,
    }),
    'date_in_zone',
  ),
  defineFunction({
    name: 'htmlDate',
    params: ['time: any'],
    returns: 'string',
    summary: '`date` with the layout `2006-01-02`.',
    example: ["sprig.htmlDate(sprig.toDate('2 Jan 2006', '5 Nov 2030'))", '2030-11-05'],
    impure: true,
    run: (time) => format('2006-01-02', time),
  }),
  defineFunction({
    name: 'htmlDateInZone',
    params: ['time: any', 'zone: string'],
    returns: 'string',
    summary: '`dateInZone` with the layout `2006-01-02`.',
    example: ["sprig.htmlDateInZone(0, 'America/Lima')", '1969-12-31'],
    impure: true,
    run: (time, zone) => format('2006-01-02', time, zone),
  }),
  ...withFallback(ZERO_TIME, 'on text that does not fit the layout', (attempt) =>
    defineFunction({
      name: 'toDate',
      params: ['layout: string', 'text: string'],
      returns: 'time',
      summary: 'Reads a time with a Go layout, in the local zone unless it names one. Bad text gives year 1.',
      example: ["sprig.toDate('20060102 -07', '20301105 +01')", '2030-11-05T00:00:00+01:00'],
      subjectLast: true,
      run: (layout, text) => attempt(() => parseTime(layout, text, LOCAL)),
    }),
  ),
  ...withAliases(
    defineFunction({
      name: 'dateModify',
      params: ['duration: string', 'time: time'],
      returns: 'time',
      summary: 'Adds a duration. A bad one changes nothing, and `1d` is bad: the largest unit is `h`.',
      example: ["sprig.dateModify('-24h', date('2030-11-05'))", '2030-11-04T00:00:00Z'],
      subjectLast: true,
      run: (duration, time) =>
        orElse(
          () => shift(duration, time),
          () => time,
        ),
    }),
    'date_modify',
  ),
  ...withAliases(mustDateModify, 'must_date_modify'),
  defineFunction({
    name: 'unixEpoch',
    params: ['time: time'],
    returns: 'string',
    summary: 'The seconds since 1970, as a string.',
    example: ["sprig.unixEpoch(date('1970-01-02'))", '86400'],
    run: (time) => String(unixSeconds(time)),
  }),
];
