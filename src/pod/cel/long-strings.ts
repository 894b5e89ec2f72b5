const LONG = 1000;
const OPENING = /\/\/.*|([rb]{0,2})('{3}|"{3}|'|")|(\s{100,})/gi;

/**
 * Puts a variable in the place of each long string literal, and shortens long runs of blanks. A result can be
 * megabytes, and the parser is slow.
 */
export function liftLongStrings(expression: string): { source: string; strings: Map<string, string> } {
  const strings = new Map<string, string>();
  let source = '';
  let read = 0;
  OPENING.lastIndex = 0;
  for (let match = OPENING.exec(expression); match; match = OPENING.exec(expression)) {
    const { 1: prefix = '', 2: quote, 3: blanks } = match;
    if (blanks) {
      source += `${expression.slice(read, match.index)}\n`;
      read = OPENING.lastIndex;
    }
    if (!quote) continue;
    const start = OPENING.lastIndex;
    const end = closingQuote(expression, start, quote, !/r/i.test(prefix));
    OPENING.lastIndex = end + quote.length;
    const isLiftable = prefix === '' && end - start > LONG && end < expression.length;
    const text = isLiftable ? unescaped(expression.slice(start, end)) : undefined;
    if (text === undefined) continue;
    const name = `_string${strings.size}`;
    strings.set(name, text);
    source += `${expression.slice(read, match.index)}(${name})`;
    read = OPENING.lastIndex;
  }
  return { source: source + expression.slice(read), strings };
}

function closingQuote(expression: string, start: number, quote: string, hasEscapes: boolean): number {
  let at = start;
  while (at < expression.length && !expression.startsWith(quote, at))
    at += hasEscapes && expression[at] === '\\' ? 2 : 1;
  return at;
}

/** Undefined for an escape that JSON lacks, which is left to the parser. */
function unescaped(written: string): string | undefined {
  const json = written.replace(/\\.|"/gs, (unit) => (unit === "\\'" ? "'" : unit === '"' ? '\\"' : unit));
  try {
    return String(JSON.parse(`"${json}"`));
  } catch {
    return undefined;
  }
}
