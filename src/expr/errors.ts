/** A stretch of an expression's source, in UTF-16 offsets. `end` is exclusive. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/** Something wrong with an expression, where it is, and the way out when one is known. */
export interface Problem extends Span {
  readonly severity: 'error' | 'warning';
  readonly message: string;
  readonly hint?: string | undefined;
}

/** Thrown by functions and operators, which don't know where they stand in the source. The evaluator adds the place. */
export class ValueError extends Error {
  readonly hint: string | undefined;

  constructor(message: string, hint?: string) {
    super(message);
    this.name = 'ValueError';
    this.hint = hint;
  }
}

/** A stated limit was passed. A function that swallows failures must let this one through. */
export class LimitError extends ValueError {}

/** The only error that parsing or evaluating an expression throws. */
export class ExpressionError extends Error implements Problem {
  readonly severity = 'error';
  readonly start: number;
  readonly end: number;
  readonly hint: string | undefined;

  constructor(span: Span, message: string, hint?: string) {
    super(message);
    this.name = 'ExpressionError';
    this.start = span.start;
    this.end = span.end;
    this.hint = hint;
  }
}
