import { nodeAt, type Mapping, type Node, type Report, type Resource } from '../../manifests/index.ts';
import { LAYOUTS, PART_OF_KIND, type Part } from './parts.ts';

type Entry = NonNullable<ReturnType<Mapping['entries']['get']>>;

interface Reading {
  readonly version: string;
  readonly report: Report;
}

/** The resource with every field where v1 has it, so that one schema reads all versions. Spans are kept. */
export function modernise(resource: Resource, report: Report): Resource {
  const part = PART_OF_KIND.get(resource.kind.value);
  if (!part) return resource;
  return { ...resource, node: within(resource.node, 'spec', part, { version: resource.version, report }) };
}

function within(mapping: Mapping, field: string, part: Part, reading: Reading): Mapping {
  const entry = mapping.entries.get(field);
  if (!entry) return mapping;
  const value = rearranged(entry.value, part, reading);
  return value === entry.value ? mapping : withEntry(mapping, field, { ...entry, value });
}

function rearranged(node: Node, part: Part, reading: Reading): Node {
  if (node.kind === 'sequence') {
    const items = node.items.map((item) => rearranged(item, part, reading));
    return items.every((item, index) => item === node.items[index]) ? node : { ...node, items };
  }
  if (node.kind !== 'mapping') return node;
  const { moves = {}, holds = {} } = LAYOUTS[part];
  let mapping = node;
  for (const [from, to] of Object.entries(moves)) mapping = moved(mapping, from, to, reading);
  for (const [field, inner] of Object.entries(holds)) mapping = within(mapping, field, inner, reading);
  return mapping;
}

function moved(mapping: Mapping, from: string, to: string, { version, report }: Reading): Mapping {
  const [outer = '', inner] = from.split('.');
  const holder = mapping.entries.get(outer);
  if (!holder) return mapping;
  const { value: held } = holder;
  if (inner !== undefined && held.kind !== 'mapping') return held.kind === 'null' ? withEntry(mapping, outer) : mapping;

  let entry: Entry | undefined = holder;
  let rest = withEntry(mapping, outer);
  if (inner !== undefined && held.kind === 'mapping') {
    entry = held.entries.get(inner);
    const left = withEntry(held, inner);
    if (left.entries.size > 0) rest = withEntry(mapping, outer, { ...holder, value: left });
  }
  if (!entry || entry.value.kind === 'null') return rest;
  if (version === 'v1') {
    report.warning('removed-field', entry.key, `v1 has no "${from}", so it is read as "${to}"`, 'run windlass upgrade');
  }
  const present = nodeAt(rest, ...to.split('.'));
  if (present?.kind === 'sequence' && entry.value.kind === 'sequence') {
    entry = { ...entry, value: { ...present, items: [...entry.value.items, ...present.items] } };
  } else if (present && present.kind !== 'null') {
    report.error('conflict', entry.key, `"${from}" can't be used with "${to}", which replaced it`);
    return rest;
  }
  return placed(rest, to.split('.'), entry);
}

function placed(mapping: Mapping, [field = '', ...deeper]: readonly string[], entry: Entry): Mapping {
  const key = { ...entry.key, text: field };
  if (deeper.length === 0) return withEntry(mapping, field, { key, value: entry.value });
  const present = mapping.entries.get(field);
  // The schema reports a holder of the wrong type.
  if (present && present.value.kind !== 'mapping' && present.value.kind !== 'null') return mapping;
  const holder = present?.value.kind === 'mapping' ? present.value : { ...mapping, entries: new Map() };
  return withEntry(mapping, field, { key: present?.key ?? key, value: placed(holder, deeper, entry) });
}

/** A copy with the field set or, given no entry, left out. */
function withEntry(mapping: Mapping, field: string, entry?: Entry): Mapping {
  const entries = new Map(mapping.entries);
  if (entry) entries.set(field, entry);
  else entries.delete(field);
  return { ...mapping, entries };
}
