import type { Outcome } from '../kernel/index.ts';
import {
  DiagnosticError,
  formatDiagnostic,
  placeOf,
  Report,
  type Diagnostic,
  type Resource,
} from '../manifests/index.ts';
import { unwrapped } from '../text/index.ts';
import type { CheckOptions } from './contract.ts';

/** Whether references that can't be resolved in this resource stay as text, with a warning. */
export function keepsUnresolved(resource: Resource, options: CheckOptions): boolean {
  return options.keepUnresolved || resource.annotations.get('windlass.dev/unresolved')?.value === 'keep';
}

/** The outcome of a node whose input turned out wrong during the run. Anything else that was caught is thrown on. */
export function outcomeOfFault<Result>(caught: unknown, result: Result): Outcome<Result> {
  if (!(caught instanceof DiagnosticError)) throw caught;
  const { span, message, hint } = caught.diagnostic;
  const line = unwrapped(`${placeOf(span)}: ${message}${hint ? `; ${hint}` : ''}`);
  return { phase: 'error', message: line, detail: formatDiagnostic(caught.diagnostic), result };
}

/** Runs `work`, and tells its faults of one code as warnings, with `remark` after their message. */
export function excusing<T>(excused: string, remark: string, report: Report, work: (strict: Report) => T): T {
  const strict = new Report();
  strict.target = report.target;
  const result = work(strict);
  for (const found of strict.diagnostics) {
    const { severity, code, span, message, hint } = found;
    if (code === excused) report.warning(code, span, `${message}, ${remark}`, hint);
    else if (severity === 'notice') report.notice(code, span, message, hint);
    else report.add(found);
  }
  return result;
}

/** What `work` gives, or the fault in the input that it throws. */
export function orFault<T>(work: () => T): T | DiagnosticError {
  try {
    return work();
  } catch (caught) {
    if (caught instanceof DiagnosticError) return caught;
    throw caught;
  }
}

/** What `compute` gives, or nothing if it meets a fault. */
export function ifKnown<T>(compute: () => T): T | undefined {
  const value = orFault(compute);
  return value instanceof DiagnosticError ? undefined : value;
}

/** As `ifKnown`, but the fault is reported. */
export function reporting<T>(report: Report, compute: () => T): T | undefined {
  const value = orFault(compute);
  if (!(value instanceof DiagnosticError)) return value;
  report.add(value.diagnostic);
  return undefined;
}

export function firstErrorIn({ diagnostics }: Report): Diagnostic | undefined {
  return diagnostics.find(({ severity }) => severity === 'error');
}
