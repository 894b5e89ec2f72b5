// Changes to YAML as text, in block or flow style, so that comments and layout survive.
import { isScalar, toJson, type Json, type Mapping, type Node } from '../../manifests/index.ts';

type Sequence = Extract<Node, { kind: 'sequence' }>;

export interface Edit {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

/** An entry's text. Its first line has no indentation; the others are indented as if it started at `column`. */
interface Snippet {
  readonly text: string;
  readonly column: number;
}

/** Edits that belong together go in one group. A group that overlaps an earlier one is left for the next pass. */
export function applyEdits(text: string, groups: readonly (readonly Edit[])[]): string {
  const extent = (group: readonly Edit[]) => [
    Math.min(...group.map(({ start }) => start)),
    Math.max(...group.map(({ end }) => end)),
  ];
  let result = '';
  let read = 0;
  for (const group of groups.toSorted((a, b) => (extent(a)[0] ?? 0) - (extent(b)[0] ?? 0))) {
    if ((extent(group)[0] ?? 0) < read) continue;
    for (const edit of group.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
      result += text.slice(read, edit.start) + edit.text;
      read = edit.end;
    }
  }
  return result + text.slice(read);
}

/** Replaces a key or a value, in the quotes that it had. */
export function replaceScalar({ source, start, end }: Node, value: string): Edit {
  const quote = /["']/.exec(source.text.charAt(start))?.[0] ?? '';
  return { start, end: start + source.text.slice(start, end).trimEnd().length, text: quote + value + quote };
}

/** Comments above the entry and at its end stay, unless they are `moving` with it. */
export function removeEntry(mapping: Mapping, field: string, moving = false): Edit {
  const { text } = mapping.source;
  const { keyStart, commentStart, end } = rangeOf(mapping, field);
  const start = moving ? commentStart : keyStart;
  const comment = moving || isFlow(mapping) ? -1 : text.slice(start, end).search(/\s#[^\n]*$/);
  if (comment >= 0) return { start, end: start + comment + 1, text: '' };
  const isLast = [...mapping.entries.keys()].at(-1) === field;
  if (!isLast) return { start, end: end + matchAt(/\s*,?\s*/y, text, end).length, text: '' };
  let before = start;
  while (/\s/.test(text.charAt(before - 1))) before--;
  if (isFlow(mapping) && text[before - 1] === ',') before--;
  return { start: before, end, text: '' };
}

/** Moves an entry of `mapping`, or of a mapping one level down, to another path below `mapping`. */
export function moveEntry(mapping: Mapping, from: readonly string[], to: readonly string[]): Edit[] {
  const [outer = '', field = outer] = from;
  const held = mapping.entries.get(outer)?.value;
  const holder = from.length > 1 && held?.kind === 'mapping' ? held : mapping;
  const key = holder.entries.get(field)?.key;
  if (!key) return [];
  const renamed = replaceScalar(key, to.at(-1) ?? field);
  if (from.length === 1 && to.length === 1) return [renamed];

  const { text } = mapping.source;
  const { commentStart, end } = rangeOf(holder, field);
  const moved = text.slice(commentStart, key.start) + renamed.text + text.slice(renamed.end, end);
  const { target, missing } = deepestMapping(mapping, to.slice(0, -1));
  const snippet = wrapped({ text: moved, column: columnOf(text, key.start) }, missing, target);
  if (target !== mapping) return [removeEntry(holder, field, true), append(target, snippet)];
  const place = rangeOf(mapping, outer);
  const placed = shifted(snippet, columnOf(text, place.keyStart));
  if (holder === mapping) return [{ start: commentStart, end, text: placed }];
  const inserted = { start: place.keyStart, end: place.keyStart, text: placed + separator(mapping) };
  return [inserted, removeEntry(holder, field, true)];
}

/** Moves the items of the list in `field` to the front of another list. */
export function joinList(holder: Mapping, field: string, target: Sequence): Edit[] {
  const list = holder.entries.get(field)?.value;
  if (list?.kind !== 'sequence') return [];
  const { text } = holder.source;
  const isBlock = ({ start }: Sequence) => text[start] === '-';
  const items = list.items.map((item) => JSON.stringify(toJson(item)));
  const removal = removeEntry(holder, field);
  if (items.length === 0) return [removal];
  if (!isBlock(target)) {
    const at = target.start + 1;
    return [removal, { start: at, end: at, text: items.join(', ') + (target.items.length > 0 ? ', ' : '') }];
  }
  const snippet = isBlock(list)
    ? { text: text.slice(list.start, rangeOf(holder, field).end), column: columnOf(text, list.start) }
    : { text: items.map((item) => `- ${item}`).join('\n'), column: 0 };
  const column = columnOf(text, target.start);
  const { commentStart, keyStart } = rangeOf(holder, field);
  const comments = shifted(
    { text: `${text.slice(commentStart, keyStart)}-`, column: columnOf(text, keyStart) },
    column,
  );
  const moved = `${comments.slice(0, -1)}${shifted(snippet, column)}\n${' '.repeat(column)}`;
  return [removeEntry(holder, field, true), { start: target.start, end: target.start, text: moved }];
}

export function addEntry(mapping: Mapping, path: readonly string[], value: Json): Edit {
  const { target, missing } = deepestMapping(mapping, path.slice(0, -1));
  const text = `${keyIn(target, path.at(-1) ?? '')}:${isFlow(target) ? ` ${JSON.stringify(value)}` : blockOf(value)}`;
  return append(target, wrapped({ text, column: 0 }, missing, target));
}

export function prependItem(list: Node, item: Readonly<Record<string, string>>): Edit {
  const { start, source } = list;
  if (source.text[start] !== '[') {
    const column = columnOf(source.text, start);
    return { start, end: start, text: shifted({ text: `${itemOf(item)}\n-`, column: 0 }, column).slice(0, -1) };
  }
  const empty = list.kind === 'sequence' && list.items.length === 0;
  return { start: start + 1, end: start + 1, text: JSON.stringify(item) + (empty ? '' : ', ') };
}

function blockOf(value: Json): string {
  if (!Array.isArray(value)) return ` ${scalarOf(value)}`;
  return value
    .map((item: Readonly<Record<string, string>>) => `\n  ${shifted({ text: itemOf(item), column: 0 }, 2)}`)
    .join('');
}

function itemOf(item: Readonly<Record<string, string>>): string {
  return `- ${Object.entries(item)
    .map(([key, value]) => `${key}: ${scalarOf(value)}`)
    .join('\n  ')}`;
}

function scalarOf(value: Json): string {
  const plain = typeof value === 'string' && /^(?!(?:y|n|yes|no|on|off|true|false|null)$)[a-z/][\w./-]*$/i.test(value);
  return plain ? value : JSON.stringify(value);
}

function deepestMapping(mapping: Mapping, path: readonly string[]): { target: Mapping; missing: readonly string[] } {
  const inner = path[0] === undefined ? undefined : mapping.entries.get(path[0])?.value;
  return inner?.kind === 'mapping' ? deepestMapping(inner, path.slice(1)) : { target: mapping, missing: path };
}

function wrapped(snippet: Snippet, keys: readonly string[], target: Mapping): Snippet {
  return keys.reduceRight(
    (inner, key) =>
      isFlow(target)
        ? { ...inner, text: `${keyIn(target, key)}: {${inner.text}}` }
        : { text: `${key}:\n  ${shifted(inner, 2)}`, column: 0 },
    snippet,
  );
}

function append(mapping: Mapping, snippet: Snippet): Edit {
  const last = [...mapping.entries.keys()].at(-1);
  if (last === undefined) return { start: mapping.start + 1, end: mapping.start + 1, text: snippet.text };
  const { keyStart, end } = rangeOf(mapping, last);
  return { start: end, end, text: separator(mapping) + shifted(snippet, columnOf(mapping.source.text, keyStart)) };
}

function separator(mapping: Mapping): string {
  const { text } = mapping.source;
  const first = mapping.entries.values().next().value?.key.start ?? mapping.start;
  const newLine = `\n${' '.repeat(columnOf(text, first))}`;
  if (!isFlow(mapping)) return newLine;
  return text.slice(mapping.start, first).includes('\n') ? `,${newLine}` : ', ';
}

function shifted({ text, column }: Snippet, to: number): string {
  if (to >= column) return text.replace(/\n(?=[^\n])/g, `\n${' '.repeat(to - column)}`);
  return text.replace(new RegExp(`\\n {0,${column - to}}`, 'g'), '\n');
}

/** From the comment lines right above an entry to the end of its value or, in block style, of its last line. */
function rangeOf(mapping: Mapping, field: string): { commentStart: number; keyStart: number; end: number } {
  const { text } = mapping.source;
  const { key = mapping, value = mapping } = mapping.entries.get(field) ?? {};
  const keyStart = key.start;
  if (isFlow(mapping)) {
    return { commentStart: keyStart, keyStart, end: keyStart + text.slice(keyStart, value.end).trimEnd().length };
  }
  const column = columnOf(text, keyStart);
  const indent = ' '.repeat(column);
  let commentStart = keyStart;
  while (commentStart > column && text.startsWith(indent, commentStart - column)) {
    const above = text.lastIndexOf('\n', commentStart - column - 2) + 1;
    if (!text.startsWith(`${indent}#`, above)) break;
    commentStart = above + column;
  }
  const dash = isScalar(value) ? '' : `|${indent}-(?=\\s)`;
  const nextLine = new RegExp(`(?:\\n[ \\t]*(?:#.*)?(?=\\n))*\\n(?:${indent} +\\S${dash}).*`, 'y');
  let end = text.indexOf('\n', keyStart);
  for (let line = matchAt(nextLine, text, end); line; line = matchAt(nextLine, text, end)) end += line.length;
  return { commentStart, keyStart, end };
}

function keyIn({ source, start }: Mapping, key: string): string {
  return matchAt(/\{\s*["}]/y, source.text, start) ? `"${key}"` : key;
}

function isFlow({ source, start }: Mapping): boolean {
  return source.text[start] === '{';
}

function columnOf(text: string, offset: number): number {
  return offset - text.lastIndexOf('\n', offset - 1) - 1;
}

function matchAt(pattern: RegExp, text: string, at: number): string {
  pattern.lastIndex = at;
  return pattern.exec(text)?.[0] ?? '';
}
