import type { Time } from '../value.ts';
import { isFractionField, splitLayout } from './time-layout.ts';
import { MONTHS, WEEKDAYS, civil, type Civil } from './time.ts';

export const RFC3339 = '2006-01-02T15:04:05Z07:00';
export const RFC3339_NANO = '2006-01-02T15:04:05.999999999Z07:00';

const pad = (value: number, width = 2, filler = '0'): string =>
  (value < 0 ? '-' : '') + String(Math.abs(value)).padStart(width, filler);

const FIELDS: Record<string, (time: Civil) => string | number | undefined> = {
  '': () => '',
  '2006': ({ year }) => pad(year, 4),
  '06': ({ year }) => pad(Math.max(year, 0) % 100),
  January: ({ month }) => MONTHS[month - 1],
  Jan: ({ month }) => MONTHS[month - 1]?.slice(0, 3),
  '1': ({ month }) => month,
  '01': ({ month }) => pad(month),
  Monday: ({ weekday }) => WEEKDAYS[weekday],
  Mon: ({ weekday }) => WEEKDAYS[weekday]?.slice(0, 3),
  '2': ({ day }) => day,
  _2: ({ day }) => pad(day, 2, ' '),
  '02': ({ day }) => pad(day),
  __2: ({ yearDay }) => pad(yearDay, 3, ' '),
  '002': ({ yearDay }) => pad(yearDay, 3),
  '15': ({ hour }) => pad(hour),
  '3': ({ hour }) => hour % 12 || 12,
  '03': ({ hour }) => pad(hour % 12 || 12),
  '4': ({ minute }) => minute,
  '04': ({ minute }) => pad(minute),
  '5': ({ second }) => second,
  '05': ({ second }) => pad(second),
  PM: ({ hour }) => (hour < 12 ? 'AM' : 'PM'),
  pm: ({ hour }) => (hour < 12 ? 'am' : 'pm'),
  MST: ({ abbreviation, offsetSeconds }) => abbreviation || formatOffset(offsetSeconds, '-0700'),
};

export function formatTime(time: Time, layout: string): string {
  const fields = civil(time);
  return splitLayout(layout)
    .map(({ literal, field }) => `${literal}${FIELDS[field]?.(fields) ?? formatShapedField(fields, field)}`)
    .join('');
}

function formatShapedField({ nanosecond, offsetSeconds }: Civil, field: string): string {
  if (!isFractionField(field)) return formatOffset(offsetSeconds, field);
  const fraction = field.charAt(0) + pad(nanosecond, 9).slice(0, field.length - 1);
  return field.endsWith('9') ? fraction.replace(/[.,]?0*$/, '') : fraction;
}

function formatOffset(offsetSeconds: number, field: string): string {
  if (offsetSeconds === 0 && field.startsWith('Z')) return 'Z';
  const size = Math.abs(offsetSeconds);
  const parts = [Math.floor(size / 3600), Math.floor(size / 60) % 60, size % 60].map((part) => pad(part));
  const shown = parts.slice(0, (field.replaceAll(':', '').length - 1) / 2);
  return (offsetSeconds <= -60 ? '-' : '+') + shown.join(field.includes(':') ? ':' : '');
}
