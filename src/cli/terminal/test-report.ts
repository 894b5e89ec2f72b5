import { diffLines } from 'diff';
import { formatDiagnostic, placeOf, printable } from '../../manifests/index.ts';
import type { Coverage, Failure, TestResult } from '../../testing/index.ts';
import { DIAGNOSTIC_STYLES } from './diagnostics.ts';
import type { Paint } from './paint.ts';
import { renderTree } from './tree.ts';

const MOST_LINES = 40;
const CONTEXT = 3;

/** JSON leaves the control characters above 127 as they are. */
const quoted = (text: string) => printable(JSON.stringify(text));

const indented = (lines: readonly string[], by = '  ') => lines.map((line) => by + line);

/** What was expected and where, with the difference. */
export function describeFailure({ span, message, hint, expected, actual }: Failure, paint: Paint): string {
  const diagnostic = { severity: 'error', code: 'test', span, message, hint } as const;
  const head = formatDiagnostic(diagnostic, { paint: (part, text) => paint(DIAGNOSTIC_STYLES[part], text) });
  return [head, ...indented(actual === undefined ? [] : difference(expected, actual, paint))].join('\n');
}

function difference(expected: string | undefined, actual: string, paint: Paint): string[] {
  const [before, after] = [expected ?? '', actual].map(spreadOut) as [string, string];
  const linesOf = (text: string) => text.replace(/\n$/, '').split('\n').map(printable);
  if (!`${before}${after}`.trimEnd().includes('\n') || before.trim() === after.trim()) {
    const wanted = expected === undefined ? [] : [paint('green', `expected: ${quoted(expected)}`)];
    return [...wanted, paint('red', `received: ${quoted(actual)}`)];
  }
  if (expected === undefined) return ['received:', ...indented(lastOf(linesOf(actual)))];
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

const lastOf = (lines: readonly string[]) => (lines.length > MOST_LINES ? ['…', ...lines.slice(-MOST_LINES)] : lines);

export function describeResult({ name, failures, run }: TestResult, paint: Paint, columns: number): string {
  if (!run) return `  ${paint('green', '✓')} ${printable(name)}\n`;
  const { root, nodes, lastEventAt: now = 0 } = run.history;
  const faults = new Set([...nodes.values()].flatMap(({ outcome }) => outcome?.detail ?? []));
  const lines = [
    ...failures.flatMap((failure) => describeFailure(failure, paint).split('\n')),
    ...(root ? ['', ...renderTree(root, { now, paint, columns: columns - 4, rows: MOST_LINES })] : []),
    ...[...faults].slice(0, 3).flatMap((detail) => ['', ...detail.split('\n')]),
    ...(run.logs
      ? ['', paint('dim', 'Its steps printed:'), ...indented(lastOf(run.logs.split('\n').map(printable)))]
      : []),
  ];
  return `  ${paint('red', '✗')} ${printable(name)}\n${indented(lines, '    ')
    .map((line) => line.trimEnd())
    .join('\n')}\n\n`;
}

export function describeCoverage({ goals }: Coverage, paint: Paint): string {
  const share = (kind: string, noun: string) => {
    const all = goals.filter((goal) => goal.kind === kind);
    return all.length === 0 ? [] : `${all.filter(({ isMet }) => isMet).length} of ${all.length} ${noun}`;
  };
  const gaps = goals
    .filter(({ isMet }) => !isMet)
    .map(({ span, lack }) => `  ${paint('dim', `${printable(placeOf(span))}:`)} ${printable(lack)}\n`);
  return `Reached ${[share('task', 'tasks'), share('branch', '"when" branches')].flat().join(' and ')}\n${gaps.join('')}`;
}
