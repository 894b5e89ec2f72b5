// Lists of things that have names, as both dialects write params, tasks, volumes and the rest.
import { s, type Report, type Text } from '../manifests/index.ts';
import { perObject } from './per-object.ts';

interface HasName {
  readonly name: Text;
}

/** A list in which no two items have the same name. */
export function namedList<T extends Partial<HasName>>(noun: string, item: s.Schema<T>): s.Schema<readonly T[]> {
  return s.checked(s.list(item), (items, report) =>
    checkUnique(
      noun,
      items.map(({ name }) => name),
      report,
    ),
  );
}

export function checkUnique(noun: string, names: readonly (Text | undefined)[], report: Report): void {
  const seen = new Set<string>();
  for (const name of names) {
    if (!name) continue;
    if (seen.has(name.value)) report.error('duplicate-name', name.span, `${noun} "${name.value}" appears twice`);
    seen.add(name.value);
  }
}

const NONE = new Map<string, never>();
const indexOf = perObject((items: readonly HasName[]) => new Map(items.map((item) => [item.name.value, item])));

/** Made once for each list, so that it can be asked for inside a loop. */
export function byName<T extends HasName>(items: readonly T[] | undefined): ReadonlyMap<string, T> {
  return items?.length ? (indexOf(items) as Map<string, T>) : NONE;
}

export function namesOf(...lists: (readonly HasName[] | undefined)[]): string[] {
  return lists.flatMap((list) => list ?? []).map(({ name }) => name.value);
}

/** Go leaves an empty list out of its JSON. */
export function nonEmpty<List extends readonly unknown[]>(items: List | undefined): List | undefined {
  return items?.length ? items : undefined;
}
