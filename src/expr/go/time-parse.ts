import { SECOND } from '../../text/index.ts';
import { ValueError } from '../errors.ts';
import { Time, type Zone } from '../value.ts';
import { excerpt } from './strings.ts';
import { isFractionField, splitLayout } from './time-layout.ts';
import { MONTHS, WEEKDAYS, civil, fromWallClock, unixSeconds, type WallClock } from './time.ts';
import { LOCAL, UTC, fixedZone } from './zone.ts';

/** What the text has said so far. */
interface Reading extends Partial<WallClock> {
  yearDay?: number;
  afternoon?: boolean;
  offsetSeconds?: number;
  abbreviation?: string;
  utc?: boolean;
}

/** The text that a field takes, and what it says; undefined when it is out of range. */
type FieldReader = readonly [pattern: RegExp, read: (text: string) => Reading | undefined];

const ONE_OR_TWO_DIGITS = /^\d\d?/;
const TWO_DIGITS = /^\d\d/;

const ranged = (pattern: RegExp, key: keyof WallClock | 'yearDay', least: number, most: number): FieldReader => [
  pattern,
  (text) => (Number(text) >= least && Number(text) <= most ? { [key]: Number(text) } : undefined),
];

const oneOf = (names: string[], length?: number) =>
  new RegExp(`^(?:${names.map((name) => name.slice(0, length)).join('|')})`, 'i');

const readMonth = (text: string): Reading => ({
  month: MONTHS.findIndex((name) => name.toLowerCase().startsWith(text.toLowerCase())) + 1,
});

const ZONE_NAME =
  /^(?:UTC|ChST|MeST|GMT(?:[+-](?:[01]?\d|2[0-3])(?!\d))?|[+-](?:[01]?\d|2[0-3])(?!\d)|(?:WITA|[A-Z]{3,4}T|[A-Z]{3})(?![A-Z]))/;

const READERS: Record<string, FieldReader> = {
  '': [/^$/, () => ({})],
  '2006': ranged(/^\d{4}/, 'year', 0, 9999),
  '06': [TWO_DIGITS, (text) => ({ year: Number(text) + (Number(text) >= 69 ? 1900 : 2000) })],
  January: [oneOf(MONTHS), readMonth],
  Jan: [oneOf(MONTHS, 3), readMonth],
  '1': ranged(ONE_OR_TWO_DIGITS, 'month', 1, 12),
  '01': ranged(TWO_DIGITS, 'month', 1, 12),
  Monday: [oneOf(WEEKDAYS), () => ({})],
  Mon: [oneOf(WEEKDAYS, 3), () => ({})],
  '2': ranged(ONE_OR_TWO_DIGITS, 'day', 1, 31),
  _2: ranged(/^ ?\d\d?/, 'day', 1, 31),
  '02': ranged(TWO_DIGITS, 'day', 1, 31),
  __2: ranged(/^ {0,2}\d{1,3}/, 'yearDay', 1, 366),
  '002': ranged(/^\d{3}/, 'yearDay', 1, 366),
  '15': ranged(ONE_OR_TWO_DIGITS, 'hour', 0, 23),
  '3': ranged(ONE_OR_TWO_DIGITS, 'hour', 0, 12),
  '03': ranged(TWO_DIGITS, 'hour', 0, 12),
  '4': ranged(ONE_OR_TWO_DIGITS, 'minute', 0, 59),
  '04': ranged(TWO_DIGITS, 'minute', 0, 59),
  '5': ranged(ONE_OR_TWO_DIGITS, 'second', 0, 59),
  '05': ranged(TWO_DIGITS, 'second', 0, 59),
  PM: [/^[AP]M/, (text) => ({ afternoon: text === 'PM' })],
  pm: [/^[ap]m/, (text) => ({ afternoon: text === 'pm' })],
  MST: [ZONE_NAME, (text) => (text === 'UTC' ? { utc: true } : { abbreviation: text })],
};

const readFraction = (text: string): Reading => ({ nanosecond: Number(text.slice(1, 10).padEnd(9, '0')) });
const ANY_FRACTION: FieldReader = [/^(?:[.,]\d+)?/, (text) => (text === '' ? {} : readFraction(text))];

function readOffset(text: string): Reading | undefined {
  if (text === 'Z') return { utc: true };
  const [hours = 0, minutes = 0, seconds = 0] = (text.match(/\d\d/g) ?? []).map(Number);
  if (hours > 24 || minutes > 60 || seconds > 60) return undefined;
  return { offsetSeconds: (text.startsWith('-') ? -1 : 1) * (hours * 3600 + minutes * 60 + seconds) };
}

function readerOf(field: string): FieldReader {
  const reader = READERS[field];
  if (reader !== undefined) return reader;
  if (isFractionField(field)) {
    return field.endsWith('9') ? ANY_FRACTION : [new RegExp(`^[.,]\\d{${field.length - 1}}`), readFraction];
  }
  const digits = field.slice(1).replace(/\d/g, '\\d');
  return [new RegExp(`^(?:${field.startsWith('Z') ? 'Z|' : ''}[+-]${digits})`), readOffset];
}

/** `time.Parse`, or `time.ParseInLocation` when given a zone. */
export function parseTime(layout: string, text: string, zone?: Zone): Time {
  const time = tryParseTime(layout, text, zone);
  if (time !== undefined) return time;
  throw new ValueError(
    `${excerpt(text)} is not a time in the layout ${excerpt(layout)}`,
    'a layout shows how Mon Jan 2 15:04:05 MST 2006 would be written, such as "2006-01-02"',
  );
}

export function tryParseTime(layout: string, text: string, zone?: Zone): Time | undefined {
  const reading = read(layout, text);
  const clock = reading && wallClockOf(reading);
  return reading && clock && placeInZone(clock, reading, zone);
}

function read(layout: string, text: string): Reading | undefined {
  const reading: Reading = {};
  let rest = text;
  const take = ([pattern, interpret]: FieldReader): boolean => {
    const taken = pattern.exec(rest)?.[0];
    const said = taken === undefined ? undefined : interpret(taken);
    rest = rest.slice(taken?.length);
    Object.assign(reading, said);
    return said !== undefined;
  };
  const pieces = splitLayout(layout);
  for (const [index, { literal, field }] of pieces.entries()) {
    const afterLiteral = skipLiteral(rest, literal);
    if (afterLiteral === undefined) return undefined;
    rest = afterLiteral;
    if (!take(readerOf(field))) return undefined;
    // Seconds may have a fraction even when the layout shows none.
    if ((field === '5' || field === '05') && !isFractionField(pieces[index + 1]?.field ?? '')) take(ANY_FRACTION);
  }
  return reading;
}

/** A run of spaces in the layout takes a run of any length. */
function skipLiteral(text: string, literal: string): string | undefined {
  let rest = text;
  for (const part of literal.match(/ +|[^ ]+/g) ?? []) {
    const spaces = part.startsWith(' ');
    if (spaces ? rest !== '' && !rest.startsWith(' ') : !rest.startsWith(part)) return undefined;
    rest = spaces ? rest.replace(/^ +/, '') : rest.slice(part.length);
  }
  return rest;
}

function wallClockOf(reading: Reading): WallClock | undefined {
  const start: WallClock = { year: 0, month: 1, day: 1, hour: 0, minute: 0, second: 0, nanosecond: 0 };
  const clock = { ...start, ...reading };
  if (reading.afternoon === true && clock.hour < 12) clock.hour += 12;
  if (reading.afternoon === false && clock.hour === 12) clock.hour = 0;
  const byYearDay = reading.yearDay === undefined ? {} : { month: 1, day: reading.yearDay };
  const date = civil(fromWallClock({ ...clock, ...byYearDay }, UTC));
  const exists =
    date.year === clock.year && date.month === (reading.month ?? date.month) && date.day === (reading.day ?? date.day);
  return exists ? date : undefined;
}

function placeInZone(clock: WallClock, reading: Reading, zone: Zone | undefined): Time {
  const { offsetSeconds, abbreviation } = reading;
  const asUtc = fromWallClock(clock, UTC);
  if (reading.utc) return asUtc;
  const home = zone ?? LOCAL;
  const shifted = (offset: number, into: Zone) => new Time(asUtc.unixNanos - BigInt(offset) * SECOND, into);
  const seconds = Number(unixSeconds(asUtc));
  if (offsetSeconds !== undefined) {
    const there = home.at(seconds - offsetSeconds);
    const isHome = there.offsetSeconds === offsetSeconds && (abbreviation ?? there.abbreviation) === there.abbreviation;
    return shifted(offsetSeconds, isHome ? home : fixedZone(abbreviation ?? '', offsetSeconds));
  }
  if (abbreviation === undefined) return fromWallClock(clock, zone ?? UTC);
  // An abbreviation means something only if the home zone uses it, in this season or another.
  const seasons = [0, 1, 2, 3].map((quarter) => home.at(seconds + quarter * 91 * 86_400));
  const season = seasons.find((candidate) => candidate.abbreviation === abbreviation);
  if (season !== undefined) return shifted(season.offsetSeconds, home);
  return shifted(0, fixedZone(abbreviation, abbreviation.startsWith('GMT') ? Number(abbreviation.slice(3)) * 3600 : 0));
}
