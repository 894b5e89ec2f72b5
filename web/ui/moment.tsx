import { formatDate, formatMoment } from '../model/format.ts';

export function Moment({ time, now }: { readonly time: number | undefined; readonly now: number }) {
  if (time === undefined) return '–';
  return (
    <time dateTime={new Date(time).toISOString()} title={formatDate(time)}>
      {formatMoment(time, now)}
    </time>
  );
}
