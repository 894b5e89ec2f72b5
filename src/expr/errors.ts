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

/** Swallows a failure as sprig often does, but never a passed limit. */
export function orElse<T>(work: () => T, fallback: (error: ValueError) => T): T {
  try {
    return work();
  } catch (error) {
    if (error instanceof ValueError && !(error instanceof LimitError)) return fallback(error);
    throw error;
  }
}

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

/** An expression read a variable that does not exist, and did not guard against that. */
export class MissingNameError extends ExpressionError {
  readonly path: readonly string[];

  constructor(span: Span, path: readonly string[], hint?: string) {
    super(span, `${spellPath(path)} is not defined`, hint);
    this.path = path;
  }
}

/** A variable's name as an expression must write it: `tasks['unit-test'].status`. */
export function spellPath(path: readonly string[]): string {
  const spell = (segment: string) => (/^[\p{L}_$][\p{L}\p{Nd}_$]*$/u.test(segment) ? `.${segment}` : `['${segment}']`);
  return path.slice(0, 1).join('') + path.slice(1).map(spell).join('');
}

export function problem(severity: Problem['severity'], span: Span, message: string, hint?: string): Problem {
  return { severity, start: span.start, end: span.end, message, hint };
}

export const isStackOverflow = (error: unknown): boolean =>
  error instanceof RangeError && error.message.includes('call stack');

export function guessHint(guess: string | undefined): string | undefined {
  return guess === undefined ? undefined : `did you mean ${guess}?`;
}
