// Loops hand JSON on as it was written: parsing it would round long numbers and reorder numeric keys.
import { tryParseJson } from '../../text/index.ts';

/** The members of a JSON list, or the keys and values in turn of an object, without blanks between their tokens. */
export function membersOf(json: string, most = Infinity): string[] {
  const members: string[] = [];
  let member = '';
  let depth = 0;
  for (let at = 0; at < json.length && members.length < most; at++) {
    const character = json.charAt(at);
    if (character === '"') {
      const end = endOfString(json, at);
      member += json.slice(at, end + 1);
      at = end;
      continue;
    }
    if (character === ']' || character === '}') depth--;
    if (depth === 0 || (depth === 1 && (character === ',' || character === ':'))) {
      if (member !== '') members.push(member);
      member = '';
    } else if (character > ' ') member += character;
    if (character === '[' || character === '{') depth++;
  }
  return members;
}

function endOfString(json: string, start: number): number {
  let at = start + 1;
  while (at < json.length && json[at] !== '"') at += json[at] === '\\' ? 2 : 1;
  return at;
}

/** Sorted by key, as Go writes a map. */
export function entriesOf(object: string): [key: string, json: string][] {
  const members = membersOf(object);
  const entries = new Map<string, string>();
  for (let at = 0; at < members.length; at += 2) entries.set(textOf(members[at] ?? ''), members[at + 1] ?? '');
  return sortedByKey(entries);
}

function sortedByKey<T>(entries: Iterable<[string, T]>): [string, T][] {
  return [...entries].sort(([a], [b]) => (a < b ? -1 : 1));
}

export function objectOf(entries: Iterable<[key: string, json: string]>): string {
  const members = sortedByKey(entries).map(([key, json]) => `${JSON.stringify(key)}:${json}`);
  return `{${members.join()}}`;
}

/** A string without its quotes; anything else as it is. */
export function textOf(json: string): string {
  if (!json.startsWith('"')) return json;
  return json.includes('\\') ? (JSON.parse(json) as string) : json.slice(1, -1);
}

/** Without blanks, or undefined if it isn't JSON. */
export function compact(text: string): string | undefined {
  return tryParseJson(text) === undefined ? undefined : membersOf(`[${text}]`)[0];
}
