const UNIT_MS: Readonly<Record<string, number>> = {
  ns: 1e-6,
  us: 1e-3,
  µs: 1e-3,
  μs: 1e-3,
  ms: 1,
  s: 1000,
  m: 60_000,
  h: 3_600_000,
};
const PART = /(\d+(?:\.\d*)?|\.\d+)([^\d.]+)/gy;

/** A Go duration such as `1h30m`, in milliseconds. */
export function parseDuration(text: string): number | undefined {
  const unsigned = text.replace(/^[-+]/, '');
  if (unsigned === '0') return 0;
  let total = 0;
  let read = 0;
  for (const [part, amount, unit = ''] of unsigned.matchAll(PART)) {
    total += Number(amount) * (UNIT_MS[unit] ?? NaN);
    read += part.length;
  }
  if (read === 0 || read < unsigned.length || Number.isNaN(total)) return undefined;
  return text.startsWith('-') ? -total : total;
}

/** As Go prints a duration: `1h0m0s`, `1.5s`, `20ms`. */
export function formatDuration(ms: number): string {
  if (ms > 0 && ms < 1000) return `${ms}ms`;
  const hours = Math.floor(ms / 3_600_000);
  const minutes = Math.floor(ms / 60_000) % 60;
  return `${hours > 0 ? `${hours}h` : ''}${ms >= 60_000 ? `${minutes}m` : ''}${(ms % 60_000) / 1000}s`;
}

/** As Kubernetes writes a time: UTC, in whole seconds. */
export function formatTime(time: number): string {
  return `${new Date(time).toISOString().slice(0, 19)}Z`;
}
