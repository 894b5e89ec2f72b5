import { parseDuration } from '../dialect/index.ts';
import { pause } from '../system/index.ts';
import type { Context } from './context.ts';
import { ResolverFault } from './fault.ts';

/** Tekton's, for the keys that a ConfigMap leaves out. */
const DEFAULTS = { steps: '2', duration: '2s', factor: '2', jitter: '0.1', cap: '10s' };

/**
 * Tries a server that can't be reached again, as the ConfigMap's `backoff-*` keys say. Without any of them there is
 * one try, so that a laptop with no network falls back on the cache at once.
 */
export async function withBackoff<T>(
  config: Context['config'],
  signal: AbortSignal,
  attempt: () => Promise<T>,
): Promise<T> {
  if (!Object.keys(DEFAULTS).some((key) => config(`backoff-${key}`))) return attempt();
  const setting = (key: keyof typeof DEFAULTS, parse: (text: string) => number | undefined = Number): number => {
    const written = config(`backoff-${key}`) ?? DEFAULTS[key];
    const value = parse(written);
    if (value !== undefined && value >= 0) return value;
    throw new ResolverFault(`the ConfigMap's "backoff-${key}" can't be "${written}"`);
  };
  const [steps, factor, jitter] = [setting('steps'), setting('factor'), setting('jitter')];
  const [firstMs, capMs] = [setting('duration', parseDuration), setting('cap', parseDuration)];
  for (let tried = 1; ; tried++) {
    try {
      return await attempt();
    } catch (error) {
      if (tried >= steps || !(error instanceof ResolverFault && error.details.unreachable)) throw error;
    }
    const delayMs = Math.min(firstMs * (factor || 1) ** (tried - 1), capMs || Infinity);
    await pause(delayMs * (1 + jitter * Math.random()), signal);
    signal.throwIfAborted();
  }
}
