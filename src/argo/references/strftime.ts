import { formatTime } from '../../dialect/index.ts';
import type { Named } from './bindings.ts';

const DAYS = ['Sunday', 'Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday'];
const MONTHS = [
  'January',
  'February',
  'March',
  'April',
  'May',
  'June',
  'July',
  'August',
  'September',
  'October',
  'November',
  'December',
];

/** A time by each name that may follow `workflow.creationTimestamp.`, in UTC and whole seconds as on a cluster. */
export function timeFormats(time: number): Named<string> {
  const date = new Date(time);
  const [Y = '', m = '', d = '', H = '', M = '', S = ''] = formatTime(time).split(/\D/);
  const A = DAYS[date.getUTCDay()] ?? '';
  const B = MONTHS[date.getUTCMonth()] ?? '';
  const calendar = { Y, y: Y.slice(2), m, d, A, a: A.slice(0, 3), B, b: B.slice(0, 3) };
  const clock = { H, M, S, L: '.000', I: String(Number(H) % 12 || 12).padStart(2, '0'), p: H < '12' ? 'AM' : 'PM' };
  const whole = { RFC3339: formatTime(time), s: String(Math.floor(time / 1000)), Z: 'UTC', z: '+0000' };
  return new Map(Object.entries({ ...calendar, ...clock, ...whole }));
}
