import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseSchedule } from './schedule.ts';

function times(line, zone, after, count) {
  const schedule = parseSchedule(line, zone);
  let time = Date.parse(after);
  return Array.from({ length: count }, () => new Date((time = schedule.next(time))).toISOString().slice(0, 16));
}

test.each([
  ['59 1 * * *', 'America/Los_Angeles', '2020-03-08T08:00Z', ['2020-03-08T09:59', '2020-03-09T08:59']],
  ['1 2 * * *', 'America/Los_Angeles', '2020-03-08T08:00Z', ['2020-03-09T09:01', '2020-03-10T09:01']],
  [
    '59 1 * * *',
    'America/Los_Angeles',
    '2020-11-01T07:00Z',
    ['2020-11-01T08:59', '2020-11-01T09:59', '2020-11-02T09:59'],
  ],
  ['0 2 * * *', 'America/Los_Angeles', '2020-11-01T07:00Z', ['2020-11-01T10:00', '2020-11-02T10:00']],
  ['45 1 * * *', 'Australia/Lord_Howe', '2024-04-06T12:00Z', ['2024-04-06T14:45', '2024-04-06T15:15']],
  ['CRON_TZ=Asia/Kathmandu @daily', 'UTC', '2024-01-01T00:00Z', ['2024-01-01T18:15']],
  ['5/25 * * * *', 'UTC', '2024-01-01T00:05Z', ['2024-01-01T00:30', '2024-01-01T00:55', '2024-01-01T01:05']],
  ['0 0 13 * FRI', 'UTC', '2024-01-06T00:00Z', ['2024-01-12T00:00', '2024-01-13T00:00']],
  ['0 0 */10 * fri', 'UTC', '2024-01-06T00:00Z', ['2024-01-11T00:00', '2024-01-12T00:00']],
  ['0 0 ? jan-feb mon', 'UTC', '2024-02-20T00:00Z', ['2024-02-26T00:00', '2025-01-06T00:00']],
  ['0 0 29 2 *', 'Europe/Oslo', '2096-03-01T00:00Z', ['2104-02-28T23:00']],
  ['@every 1h30m', 'UTC', '2024-01-01T00:07Z', ['2024-01-01T01:37', '2024-01-01T03:07']],
])('%s in %s after %s', (line, zone, after, expected) => {
  expect(times(line, zone, after, expected.length)).toEqual(expected);
});

test('a day that never comes has no next time', () => {
  expect(parseSchedule('0 0 30 2 *', 'UTC').next(0)).toBeUndefined();
});

test('across a change of the clocks, the times are the minutes whose wall clock matches', () => {
  const changes = [
    ['Europe/London', '2024-03-31T01:00Z'],
    ['Europe/London', '2024-10-27T01:00Z'],
    ['Pacific/Chatham', '2024-09-28T14:00Z'],
    ['America/Santiago', '2024-04-07T03:00Z'],
  ];
  const some = (most) => fc.uniqueArray(fc.nat(most), { minLength: 1, maxLength: 3 });
  const property = fc.property(fc.constantFrom(...changes), some(59), some(3), ([timeZone, at], minutes, hours) => {
    const [from, until] = [Date.parse(at) - 3 * 3_600_000, Date.parse(at) + 3 * 3_600_000];
    const wall = new Intl.DateTimeFormat('en-GB', { timeZone, timeStyle: 'short' });
    const expected = Array.from({ length: 360 }, (_, index) => from + (index + 1) * 60_000).filter((time) => {
      const [hour, minute] = wall.format(time).split(':').map(Number);
      return [...hours, 23].includes(hour) && minutes.includes(minute);
    });
    const schedule = parseSchedule(`${minutes.join()} ${hours.join()},23 * * *`, timeZone);
    const found = [];
    for (let time = schedule.next(from); time <= until; time = schedule.next(time)) found.push(time);
    expect(found).toEqual(expected);
    expect(schedule.latest(from, until)).toBe(expected.at(-1));
  });
  fc.assert(property, { numRuns: 40 });
});
