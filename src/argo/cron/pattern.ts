// The five fields of a cron line, matched against a wall clock that never jumps.

const FIELDS = [
  { noun: 'minute', least: 0, most: 59, names: '' },
  { noun: 'hour', least: 0, most: 23, names: '' },
  { noun: 'day of the month', least: 1, most: 31, names: '' },
  { noun: 'month', least: 1, most: 12, names: 'jan feb mar apr may jun jul aug sep oct nov dec' },
  { noun: 'day of the week', least: 0, most: 6, names: 'sun mon tue wed thu fri sat' },
] as const;

export const MINUTE_MS = 60_000;
export const DAY_MS = 86_400_000;
/** The longest wait for a 29th of February. */
const LONGEST_WAIT_DAYS = 8 * 366;

export class ScheduleError extends Error {}

interface Field {
  /** Ascending. */
  readonly values: readonly number[];
  readonly isStar: boolean;
}

/** Gives the first matching minute at or after a wall time, both written as if in UTC, or undefined if none ever is. */
export type Pattern = (from: number) => number | undefined;

export function parsePattern(line: string): Pattern {
  const written = line.split(/\s+/);
  if (written.length !== FIELDS.length) {
    throw new ScheduleError(`it needs five fields, from the minute to the day of the week, and has ${written.length}`);
  }
  const field = (index: 0 | 1 | 2 | 3 | 4) => parseField(written[index] ?? '', FIELDS[index]);
  const [minutes, hours, days, months, weekdays] = [field(0), field(1), field(2), field(3), field(4)];
  const times = hours.values.flatMap((hour) => minutes.values.map((minute) => (hour * 60 + minute) * MINUTE_MS));
  const isChosen = (date: Date) => {
    const byDay = days.values.includes(date.getUTCDate());
    const byWeekday = weekdays.values.includes(date.getUTCDay());
    // As in every cron, a line that restricts both kinds of day runs on either.
    const byEither = days.isStar || weekdays.isStar ? byDay && byWeekday : byDay || byWeekday;
    return byEither && months.values.includes(date.getUTCMonth() + 1);
  };
  return (from) => {
    const first = Math.floor(from / DAY_MS);
    for (let day = first; day <= first + LONGEST_WAIT_DAYS; day++) {
      const midnight = day * DAY_MS;
      const time = isChosen(new Date(midnight)) ? times.find((each) => midnight + each >= from) : undefined;
      if (time !== undefined) return midnight + time;
    }
    return undefined;
  };
}

function parseField(written: string, { noun, least, most, names }: (typeof FIELDS)[number]): Field {
  const valueOf = (word: string) =>
    /^\d+$/.test(word) ? Number(word) : least + names.split(' ').indexOf(word.toLowerCase());
  const values = new Set<number>();
  let isStar = false;
  for (const range of written.split(',').filter(Boolean)) {
    const [whole, from, to, step] = /^(?:[*?]|(\w+)(?:-(\w+))?)(?:\/(0*[1-9]\d*))?$/.exec(range) ?? [];
    const first = from === undefined ? least : valueOf(from);
    // `5/15` runs from 5 to the field's end.
    const last = to === undefined ? (from === undefined || step !== undefined ? most : first) : valueOf(to);
    if (whole === undefined || first < least || first > last || last > most) {
      throw new ScheduleError(`the ${noun} can't be "${range}"; it runs from ${least} to ${most}`);
    }
    isStar ||= from === undefined && Number(step ?? 1) === 1;
    for (let value = first; value <= last; value += Number(step ?? 1)) values.add(value);
  }
  return { values: [...values].sort((a, b) => a - b), isStar };
}
