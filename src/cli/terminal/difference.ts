import { diffLines } from 'diff';
import { printableJson, printableLines } from '../../text/index.ts';
import type { Paint } from './paint.ts';

const MOST_LINES = 40;
const CONTEXT = 3;

const quoted = (text: string) => printableJson(JSON.stringify(text));
const linesOf = (text: string) => printableLines(text).replace(/\n$/, '').split('\n');

export const indented = (lines: readonly string[]) => lines.map((line) => `  ${line}`);

/** The last lines of a text, indented. */
export function excerptOf(text: string): string[] {
  const lines = linesOf(text);
  return indented(lines.length > MOST_LINES ? ['…', ...lines.slice(-MOST_LINES)] : lines);
}

/** Short values one above the other, and longer ones as a diff. */
export function difference(expected: string | undefined, actual: string, paint: Paint): string[] {
  const [before, after] = [spreadOut(expected ?? ''), spreadOut(actual)];
  if (!`${before}${after}`.trimEnd().includes('\n') || before.trim() === after.trim()) {
    const wanted = expected === undefined ? [] : [paint('green', `expected: ${quoted(expected)}`)];
    return [...wanted, paint('red', `received: ${quoted(actual)}`)];
  }
  if (expected === undefined) return ['received:', ...excerptOf(actual)];
  const lines = diffLines(`${before}\n`, `${after}\n`).flatMap(({ added, removed, value }) => {
    const own = linesOf(value);
    if (added || removed) return own.map((line) => paint(added ? 'red' : 'green', `${added ? '+' : '-'} ${line}`));
    return indented(own.length > 2 * CONTEXT + 1 ? [...own.slice(0, CONTEXT), '…', ...own.slice(-CONTEXT)] : own);
  });
  return [
    `${paint('green', '- expected')} ${paint('red', '+ received')}`,
    ...lines.slice(0, MOST_LINES),
    ...(lines.length > MOST_LINES ? ['…'] : []),
  ];
}

/** Values are compared as text, so `20` and `"20"` must not show as a difference. */
const asCompared = (_: string, value: unknown) =>
  typeof value === 'number' || typeof value === 'boolean' ? String(value) : value;

/** A list or an object is compared a member to a line. */
function spreadOut(text: string): string {
  try {
    return /^\s*[[{]/.test(text) ? JSON.stringify(JSON.parse(text, asCompared), null, 2) : text;
  } catch {
    return text;
  }
}
