import { formatNanos, parseNanos } from '../text/index.ts';

const NANOS_PER_MS = 1e6;

/** A Go duration such as `1h30m`, in milliseconds. Go's end at about 292 years. */
export function parseDuration(text: string): number | undefined {
  const nanos = parseNanos(text);
  return typeof nanos === 'bigint' && nanos === BigInt.asIntN(64, nanos) ? Number(nanos) / NANOS_PER_MS : undefined;
}

/** As Go prints a duration: `1h0m0s`, `1.5s`, `20ms`. */
export function formatDuration(ms: number): string {
  return formatNanos(BigInt(Math.round(ms * NANOS_PER_MS)));
}

/** As Kubernetes writes a time: UTC, in whole seconds. */
export function formatTime(time: number): string {
  return `${new Date(time).toISOString().slice(0, 19)}Z`;
}

export function secondsInMs(seconds: number | undefined): number | undefined {
  return seconds === undefined ? undefined : seconds * 1000;
}
