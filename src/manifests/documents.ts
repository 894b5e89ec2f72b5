import type { Source, Span } from './source.ts';

const SEPARATOR = /^\uFEFF?---(?=\s)/gm;
const ONLY_DIRECTIVES = /^(?:[%#].*\n|[ \t]*\n)*$/;
const JSON_TOKEN = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"|[{}]/g;

/** Cuts a file into documents before parsing, as kubectl does, so that a fault in one doesn't hide the others. */
export function splitDocuments(source: Source): Span[] {
  return splitJsonStream(source) ?? splitAtSeparators(source);
}

function splitAtSeparators(source: Source): Span[] {
  const { text } = source;
  const documents: Span[] = [];
  let start = 0;
  const cut = (end: number) => {
    // Files joined with `cat` keep their byte order marks.
    const mark = /^\s*\uFEFF/.exec(text.slice(start, Math.min(end, start + 8)));
    if (!ONLY_DIRECTIVES.test(text.slice(start, end))) {
      documents.push({ source, start: start + (mark?.[0].length ?? 0), end });
    }
  };
  for (const separator of text.matchAll(SEPARATOR)) {
    cut(separator.index);
    start = separator.index + separator[0].length;
  }
  cut(text.length);
  return documents;
}

/** JSON objects one after another, as `-o json` prints them. */
function splitJsonStream(source: Source): Span[] | undefined {
  const { text } = source;
  if (!/^\s*\{\s*"/.test(text)) return undefined;
  const documents: Span[] = [];
  let depth = 0;
  let start = 0;
  for (const { 0: token, index } of text.matchAll(JSON_TOKEN)) {
    if (token === '{' && depth++ === 0) {
      if (text.slice(start, index).trim() !== '') return undefined;
      start = index;
    } else if (token === '}' && --depth === 0) {
      documents.push({ source, start, end: index + 1 });
      start = index + 1;
    }
  }
  return depth === 0 && text.slice(start).trim() === '' ? documents : undefined;
}
