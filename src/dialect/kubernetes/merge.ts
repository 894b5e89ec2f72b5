import { ORIGIN, type Text } from '../../manifests/index.ts';

/** Lists that Kubernetes merges item by item, and the field that pairs the items. Any other list is replaced whole. */
export const MERGE_KEYS: ReadonlyMap<string, string> = new Map([
  ['env', 'name'],
  ['volumeMounts', 'mountPath'],
  ['ports', 'containerPort'],
  ['volumes', 'name'],
  ['containers', 'name'],
  ['initContainers', 'name'],
  ['sidecars', 'name'],
  ['parameters', 'name'],
  ['artifacts', 'name'],
  ['imagePullSecrets', 'name'],
  ['hostAliases', 'ip'],
]);

const VARIABLE = /\$\(([^()]+)\)/g;

type Fields = Readonly<Record<string, unknown>>;

/**
 * Kubernetes' strategic merge over decoded values. It walks whatever fields there are and knows none by name,
 * so nothing that `own` sets can be lost.
 */
export function mergeOver<Defaults extends object, Own extends object>(defaults: Defaults, own: Own): Defaults & Own {
  return merge(defaults, own, '') as Defaults & Own;
}

function merge(base: unknown, own: unknown, field: string): unknown {
  if (own === undefined) return base;
  if (Array.isArray(base) && Array.isArray(own)) return mergeLists(base, own, field);
  if (base instanceof Map && own instanceof Map) return new Map([...base, ...own]);
  if (!isFields(base) || !isFields(own)) return own;
  const merged: Record<string, unknown> = { ...base, ...own };
  for (const name of Object.keys(base)) merged[name] = merge(base[name], own[name], name);
  return merged;
}

function mergeLists(base: readonly unknown[], own: readonly unknown[], field: string): readonly unknown[] {
  const mergeKey = MERGE_KEYS.get(field);
  if (mergeKey === undefined) return own;
  const keyOf = (item: unknown) => (isFields(item) ? String(item[mergeKey] as Text | number) : '');
  const inherited = new Map(base.map((item, index) => [keyOf(item), { item, index }]));
  const overridden = new Set(own.map(keyOf));
  const waiting = new Map([...inherited].filter(([key]) => !overridden.has(key)));
  // Each of these has one source, so the newer replaces the older instead of joining it.
  const replaces = ['env', 'volumes', 'parameters', 'artifacts'].includes(field);

  // The order is Kubernetes': new items come first, and one that overrides another keeps that one's place. Since a
  // variable sees only those before it, an inherited one also moves up to whichever names it.
  const merged: unknown[] = [];
  const inherit = (key: string): void => {
    const found = waiting.get(key);
    if (!found) return;
    waiting.delete(key);
    place(found.item);
  };
  const place = (item: unknown): void => {
    const value = field === 'env' && isFields(item) ? (item.value as Text | undefined)?.value : undefined;
    for (const [, name = ''] of value?.matchAll(VARIABLE) ?? []) inherit(name);
    merged.push(item);
  };
  for (const item of own) {
    const older = inherited.get(keyOf(item));
    for (const [key, { index }] of waiting) {
      if (!older || index > older.index) break;
      inherit(key);
    }
    place(replaces ? item : merge(older?.item, item, ''));
  }
  for (const key of waiting.keys()) inherit(key);
  return merged;
}

function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && ORIGIN in value;
}
