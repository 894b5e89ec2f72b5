const [SECOND, MINUTE, HOUR, DAY] = [1000, 60_000, 3_600_000, 86_400_000];

export function formatDuration(elapsedMs: number): string {
  const ms = Math.max(0, Math.round(elapsedMs));
  const both = (large: number, unit: string, small: number, subunit: string) => {
    const rest = Math.floor((ms % large) / small);
    return `${Math.floor(ms / large)}${unit}${rest > 0 ? ` ${rest}${subunit}` : ''}`;
  };
  if (ms < SECOND) return `${ms}ms`;
  if (ms < 10 * SECOND) return `${Math.floor(ms / 100) / 10}s`;
  if (ms < MINUTE) return `${Math.floor(ms / SECOND)}s`;
  if (ms < HOUR) return both(MINUTE, 'm', SECOND, 's');
  return ms < DAY ? both(HOUR, 'h', MINUTE, 'm') : both(DAY, 'd', HOUR, 'h');
}

/** `5m ago`, `in 2h`, or the date if it is far off. */
export function formatMoment(time: number, now: number): string {
  const distance = Math.abs(now - time);
  if (distance >= 14 * DAY) return new Date(time).toLocaleDateString(undefined, { dateStyle: 'medium' });
  if (distance < 5 * SECOND) return 'just now';
  const units = [
    [DAY, 'd'],
    [HOUR, 'h'],
    [MINUTE, 'm'],
  ] as const;
  const [size, unit] = units.find(([least]) => distance >= least) ?? [SECOND, 's'];
  const amount = `${Math.floor(distance / size)}${unit}`;
  return time > now ? `in ${amount}` : `${amount} ago`;
}

export function formatDate(time: number): string {
  return new Date(time).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'medium' });
}

export function formatTimeOfDay(time: number): string {
  return new Date(time).toTimeString().slice(0, 8);
}

export function formatSize(bytes: number): string {
  const power = Math.min(3, Math.floor(Math.log10(Math.max(1, bytes)) / 3));
  return `${Number((bytes / 1000 ** power).toPrecision(3))} ${['B', 'kB', 'MB', 'GB'][power]}`;
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}
