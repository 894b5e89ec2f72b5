import { durationMs, naturalNumber } from '../../model/settings.ts';
import type { Bindings } from '../../references/bindings.ts';
import { resolveSetting } from '../../references/resolve.ts';
import type { Template } from '../../schema/template.ts';

/** The shorter of `timeout` and `activeDeadlineSeconds`. */
export function timeLimitMs(template: Template, bindings: Bindings): number | undefined {
  const seconds = resolveSetting(template.activeDeadlineSeconds, naturalNumber, bindings) || Infinity;
  const limitMs = Math.min(seconds * 1000, resolveSetting(template.timeout, durationMs, bindings) || Infinity);
  return limitMs === Infinity ? undefined : limitMs;
}
