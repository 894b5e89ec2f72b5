import { formatDiagnostic, placeOf } from '../../manifests/index.ts';
import type { Coverage, Failure, TestResult } from '../../testing/index.ts';
import { printable } from '../../text/index.ts';
import { diagnosticPaint } from './diagnostics.ts';
import { difference, excerptOf, indented } from './difference.ts';
import type { Paint } from './paint.ts';
import { renderTree } from './tree.ts';

const MOST_ROWS = 40;
const MOST_FAULTS = 3;

/** What was expected and where, with the difference. */
export function describeFailure({ span, message, hint, expected, actual }: Failure, paint: Paint): string {
  const diagnostic = { severity: 'error', code: 'test', span, message, hint } as const;
  const head = formatDiagnostic(diagnostic, { paint: diagnosticPaint(paint) });
  return [head, ...indented(actual === undefined ? [] : difference(expected, actual, paint))].join('\n');
}

export function describeResult({ name, failures, run }: TestResult, paint: Paint, columns: number): string {
  if (!run) return `  ${paint('green', '✓')} ${printable(name)}\n`;
  const { root, nodes, lastEventAt: now = 0 } = run.history;
  const faults = new Set([...nodes.values()].flatMap(({ outcome }) => outcome?.detail ?? []));
  const lines = [
    ...failures.flatMap((failure) => describeFailure(failure, paint).split('\n')),
    ...(root ? ['', ...renderTree(root, { now, paint, columns: columns - 4, rows: MOST_ROWS })] : []),
    ...[...faults].slice(0, MOST_FAULTS).flatMap((detail) => ['', ...detail.split('\n')]),
    ...(run.logs ? ['', paint('dim', 'Its steps printed:'), ...excerptOf(run.logs)] : []),
  ];
  const account = lines.map((line) => `    ${line}`.trimEnd()).join('\n');
  return `  ${paint('red', '✗')} ${printable(name)}\n${account}\n\n`;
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
