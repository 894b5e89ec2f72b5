// How a strategic merge patch takes things away: with `null`, or with `$patch: delete` or `replace`.
import { MERGE_KEYS } from '../../dialect/index.ts';
import { scalarAt, type Node, type Report } from '../../manifests/index.ts';

/** The way to a part of a pod: fields, and items of lists by the field that tells them apart. */
export type Removal = readonly (string | { readonly key: string; readonly value: string })[];

/** Splits a patch into what it removes, and the rest, which is then merged in. */
export function splitRemovals(patch: Node, report: Report): { removals: Removal[]; rest: Node | undefined } {
  const removals: Removal[] = [];
  const remove = (path: Removal, at: Node) => {
    const [first, second] = path;
    const isMain =
      first === 'containers' &&
      (path.length === 1 || (path.length === 2 && typeof second === 'object' && second.value === 'main'));
    if (path.length > 0 && !isMain) removals.push(path);
    else report.error('invalid-value', at, "a patch can't remove or replace the main container", 'patch its fields');
  };

  const visit = (node: Node, path: Removal): Node | undefined => {
    if (node.kind === 'sequence') return { ...node, items: node.items.flatMap((item) => visitItem(item, path) ?? []) };
    const directive = scalarAt(node, '$patch');
    const isGone = directive === 'delete' || (node.kind === 'null' && path.length > 0);
    if (isGone || directive === 'replace') remove(path, node);
    if (isGone) return undefined;
    if (node.kind !== 'mapping') return node;
    const entries = [...node.entries].flatMap(([name, entry]) => {
      // `$retainKeys` is for volumes, which replace one another whole anyway.
      if (name === '$retainKeys' || (name === '$patch' && (directive === 'replace' || directive === 'merge')))
        return [];
      const value = visit(entry.value, [...path, name]);
      return value ? [[name, { ...entry, value }] as const] : [];
    });
    return { ...node, entries: new Map(entries) };
  };

  const visitItem = (item: Node, list: Removal): Node | undefined => {
    const field = list.at(-1);
    const key = (typeof field === 'string' && MERGE_KEYS.get(field)) || 'name';
    const value = scalarAt(item, key);
    if (value !== undefined) return visit(item, [...list, { key, value }]);
    if (scalarAt(item, '$patch') !== 'replace') return item;
    remove(list, item);
    return undefined;
  };

  return { removals, rest: visit(patch, []) };
}

/** A decoded value with one part taken out. */
export function without<T>(whole: T, removal: Removal): T {
  const visit = (part: unknown, [step, ...rest]: Removal): unknown => {
    if (step === undefined) return undefined;
    if (typeof part !== 'object' || part === null || part instanceof Map) return part;
    if (typeof step === 'string') return { ...part, [step]: visit(Reflect.get(part, step), rest) };
    return (part as readonly Record<string, unknown>[]).flatMap((item) =>
      String(item[step.key]) === step.value ? (visit(item, rest) ?? []) : item,
    );
  };
  return visit(whole, removal) as T;
}
