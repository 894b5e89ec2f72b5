import { formatDiagnostic, type Diagnostic } from '../manifests/index.ts';

/** Something wrong with, or worth knowing about, the input. */
export class Finding {
  readonly severity: 'error' | 'warning' | 'notice';
  /** The rule's stable name. */
  readonly code: string;
  readonly message: string;
  /** The way out. */
  readonly hint?: string;
  /** A file's name, or an option such as `-p tag`. */
  readonly file: string;
  /** Lines and columns count from one. They are left out where a fault has no place in a file. */
  readonly line?: number;
  readonly column?: number;
  readonly endLine?: number;
  /** Just past the fault. */
  readonly endColumn?: number;
  readonly #diagnostic: Diagnostic;

  /** @internal */
  constructor(diagnostic: Diagnostic) {
    const { source, start, end } = diagnostic.span;
    this.#diagnostic = diagnostic;
    this.severity = diagnostic.severity;
    this.code = diagnostic.code;
    this.message = diagnostic.message;
    this.hint = diagnostic.hint;
    this.file = source.name;
    if (source.text === '') return;
    ({ line: this.line, column: this.column } = source.positionOf(start));
    ({ line: this.endLine, column: this.endColumn } = source.positionOf(Math.max(start, end)));
  }

  /** @internal */
  get diagnostic(): Diagnostic {
    return this.#diagnostic;
  }

  /** As the command prints it: the place and message, the line with a mark under the fault, and the way out. */
  toString(): string {
    return formatDiagnostic(this.#diagnostic);
  }
}

/** Nothing ran, since the input has errors. */
export class InvalidInput extends Error {
  override readonly name = 'InvalidInput';
  /** Warnings and notices too. */
  readonly findings: readonly Finding[];

  /** @internal */
  constructor(findings: readonly Finding[]) {
    super(findings.filter(({ severity }) => severity === 'error').join('\n'));
    this.findings = findings;
  }
}
