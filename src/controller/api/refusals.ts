import { ApiError, isAlreadyThere, UnreachableError } from '../../kubernetes/index.ts';
import { Refusal } from '../../server/refusal.ts';

const BY_STATUS = new Map<number, Refusal['reason']>([
  [400, 'invalid'],
  [401, 'unauthenticated'],
  [403, 'forbidden'],
  [404, 'not-found'],
  [409, 'conflict'],
  [413, 'too-large'],
  [422, 'invalid'],
]);

/** Passes on what the API server said, in its own words, which are those that upstream's clients look for. */
export function refuse(error: unknown): never {
  if (error instanceof ApiError)
    throw new Refusal(isAlreadyThere(error) ? 'exists' : (BY_STATUS.get(error.status) ?? 'unavailable'), error.message);
  if (error instanceof UnreachableError) throw new Refusal('unavailable', error.message);
  // The client's word for a name that can't be part of a path.
  throw error instanceof RangeError ? new Refusal('invalid', error.message) : error;
}
