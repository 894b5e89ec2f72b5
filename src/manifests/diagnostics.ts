import { withCommas } from '../text/index.ts';
import { MAX_DIAGNOSTICS } from './limits.ts';
import type { RULES } from './rules.ts';
import type { Span } from './source.ts';

export type RuleCode = keyof typeof RULES;

/** Something wrong with, or worth knowing about, the user's input. */
export interface Diagnostic {
  readonly severity: 'error' | 'warning' | 'notice';
  readonly code: RuleCode;
  readonly span: Span;
  readonly message: string;
  /** The way out. */
  readonly hint?: string;
}

/** Collects diagnostics, so that every fault is told at once and none twice. */
export class Report {
  readonly #found = new Map<string, Diagnostic>();
  readonly #counts = { error: 0, warning: 0, notice: 0 };
  #errorCount = 0;
  /** Where the input is to run, which decides what a schema has to say of a field. */
  target: 'machine' | 'cluster' | 'controller' = 'machine';

  /** Counts repeats too, so comparing it before and after a check tells whether that check found an error. */
  get errorCount(): number {
    return this.#errorCount;
  }

  /** It keeps no more errors, so there is no use in looking for them. */
  get isFull(): boolean {
    return this.#counts.error > MAX_DIAGNOSTICS;
  }

  /** By file, then by position. */
  get diagnostics(): Diagnostic[] {
    const byName = (a: string, b: string) => Number(a > b) - Number(a < b);
    return [...this.#found.values()].sort(
      (a, b) => byName(a.span.source.name, b.span.source.name) || a.span.start - b.span.start,
    );
  }

  /** Of two diagnostics that say the same at one place, the first is kept unless only the second is an error. */
  add(diagnostic: Diagnostic): void {
    const { code, span, message, severity } = diagnostic;
    if (severity === 'error') this.#errorCount++;
    const key = `${span.source.name}\0${span.start}\0${code}\0${message}`;
    const known = this.#found.get(key);
    if (!known || (severity === 'error' && known.severity !== 'error')) this.#keep(key, diagnostic);
  }

  error(code: RuleCode, span: Span, message: string, hint?: string): void {
    this.add({ severity: 'error', code, span, message, hint });
  }

  warning(code: RuleCode, span: Span, message: string, hint?: string): void {
    this.add({ severity: 'warning', code, span, message, hint });
  }

  /** Told once, at the first place that gives this message. */
  notice(code: RuleCode, span: Span, message: string, hint?: string): void {
    const key = `${code}\0${message}`;
    if (!this.#found.has(key)) this.#keep(key, { severity: 'notice', code, span, message, hint });
  }

  #keep(key: string, diagnostic: Diagnostic): void {
    const { severity, span } = diagnostic;
    const count = ++this.#counts[severity];
    if (count <= MAX_DIAGNOSTICS) this.#found.set(key, diagnostic);
    if (count !== MAX_DIAGNOSTICS + 1) return;
    const message = `there are more ${severity}s than the limit of ${withCommas(MAX_DIAGNOSTICS)}; the rest are left out`;
    this.#found.set(severity, { severity, code: 'too-large', span, message });
  }
}

/** A fault in the input that ends the work at hand, such as one that could only be found during the run. */
export class DiagnosticError extends Error {
  readonly diagnostic: Diagnostic;

  constructor(code: RuleCode, span: Span, message: string, hint?: string) {
    super(message);
    this.diagnostic = { severity: 'error', code, span, message, hint };
  }
}
