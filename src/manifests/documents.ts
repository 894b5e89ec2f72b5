// Cuts a file into documents before parsing, as kubectl does, so that a fault in one doesn't hide the others.
import { MAX_DOCUMENTS } from './limits.ts';
import type { Source, Span } from './source.ts';

const MARKER = /(?<![^\n])(?:---|\.\.\.)(?=[ \t\n])/g;
const LINE_WITH_CONTENT = /(?<![^\n])(?!%)[ \t]*[^ \t\n#]/;

/** Leaves out those that hold only comments and directives, and stops at the first that is past the limit. */
export function splitDocuments(source: Source): Span[] {
  return splitJsonStream(source) ?? splitAtMarkers(source);
}

function splitAtMarkers(source: Source): Span[] {
  const { text } = source;
  const documents: Span[] = [];
  let start = 0;
  const cut = (end: number) => {
    if (LINE_WITH_CONTENT.test(text.slice(start, end))) documents.push({ source, start, end });
  };
  for (const { 0: marker, index } of text.matchAll(MARKER)) {
    cut(index);
    if (documents.length > MAX_DOCUMENTS) return documents;
    start = index + marker.length;
  }
  cut(text.length);
  return documents;
}

/** JSON objects one after another, as `-o json` prints them. Undefined if the file holds anything else. */
function splitJsonStream(source: Source): Span[] | undefined {
  const { text } = source;
  if (!/^\s*\{\s*"/.test(text)) return undefined;
  const documents: Span[] = [];
  const nextVisible = /\S/g;
  while (documents.length <= MAX_DOCUMENTS && nextVisible.test(text)) {
    const start = nextVisible.lastIndex - 1;
    const end = text[start] === '{' ? endOfObject(text, start) : undefined;
    if (end === undefined) return undefined;
    documents.push({ source, start, end });
    nextVisible.lastIndex = end;
  }
  return documents;
}

function endOfObject(text: string, start: number): number | undefined {
  let depth = 0;
  let inString = false;
  for (let at = start; at < text.length; at++) {
    const character = text[at];
    if (character === '"') inString = !inString;
    else if (inString) at += Number(character === '\\');
    else if (character === '{') depth++;
    else if (character === '}' && --depth === 0) return at + 1;
  }
  return undefined;
}
