import { MachineError } from '../system/index.ts';
import { asFields, asFilled, tryParseJson } from '../text/index.ts';

/** The API server answered, and said no. */
export class ApiError extends Error {
  readonly status: number;
  /** Kubernetes' word for it, such as `AlreadyExists`, `Conflict` or `Expired`. */
  readonly reason: string;
  readonly retryAfterMs: number;

  constructor(status: number, reason: string, message: string, retryAfterMs = 0) {
    super(message);
    this.status = status;
    this.reason = reason;
    this.retryAfterMs = retryAfterMs;
  }
}

/** The API server gave no answer. The request may or may not have had its effect. */
export class UnreachableError extends MachineError {}

/** The error in a `Status` object, or in whatever a proxy sent in its place. */
export function apiErrorOf(status: number, body: string, retryAfterMs = 0): ApiError {
  const { reason, message } = asFields(tryParseJson(body));
  const fallback = `the API server answered ${status}${body.trim() === '' ? '' : `: ${body.trim().slice(0, 200)}`}`;
  return new ApiError(status, asFilled(reason) ?? '', asFilled(message) ?? fallback, retryAfterMs);
}

const has = (error: unknown, status: number): error is ApiError => error instanceof ApiError && error.status === status;

export const isNotFound = (error: unknown): boolean => has(error, 404);
export const isForbidden = (error: unknown): boolean => has(error, 403);
export const isAlreadyThere = (error: unknown): boolean => has(error, 409) && error.reason === 'AlreadyExists';
/** The object changed since it was read, or a precondition failed. */
export const isConflict = (error: unknown): boolean => has(error, 409) && error.reason !== 'AlreadyExists';
