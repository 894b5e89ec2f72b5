// What upstream's limits are measured in.
import { withCommas } from '../text/index.ts';

/** The most that etcd takes in one request, and so in one object, by default. */
export const MAX_OBJECT_BYTES = 1.5 * 2 ** 20;

/** The size of a value as Go writes its JSON, which escapes `<`, `>` and `&` too. */
export function jsonBytes(value: unknown): number {
  const json = JSON.stringify(value);
  return Buffer.byteLength(json) + 5 * (json.length - json.replace(/[<>&]/g, '').length);
}

export function inBytes(count: number): string {
  return `${withCommas(Math.floor(count))} bytes`;
}
