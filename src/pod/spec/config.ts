import type { ConfigSource } from '../contract.ts';
import { PlanError } from '../errors.ts';
import type { ConfigRef } from '../plan.ts';

const NOTHING: ReadonlyMap<string, Buffer> = new Map();

/** Every key of a Secret or ConfigMap: none, if it is optional and missing. */
export function configEntries(config: ConfigSource, ref: ConfigRef): ReadonlyMap<string, Buffer> {
  const entries = config(ref);
  if (entries || ref.optional) return entries ?? NOTHING;
  const option = ref.kind === 'Secret' ? `, or --secret ${ref.name}=ENV-FILE` : '';
  throw new PlanError('config', `${ref.kind} "${ref.name}" was not found; pass a file that defines it${option}`);
}

/** One key's value, which only an optional reference may lack. */
export function configValue(config: ConfigSource, ref: ConfigRef, key: string): Buffer | undefined {
  const entries = configEntries(config, ref);
  if (entries.has(key) || ref.optional) return entries.get(key);
  const others = entries.size === 0 ? 'it is empty' : `it has ${[...entries.keys()].sort().join(', ')}`;
  throw new PlanError('config', `${ref.kind} "${ref.name}" has no key "${key}"; ${others}`);
}

/** The Secrets and ConfigMaps named in any part of a plan. Each kind of location keeps them in fields of its own. */
export function configRefsIn(part: unknown): ConfigRef[] {
  if (typeof part !== 'object' || part === null) return [];
  const isRef = 'kind' in part && (part.kind === 'Secret' || part.kind === 'ConfigMap');
  return isRef ? [part as ConfigRef] : Object.values(part).flatMap(configRefsIn);
}
