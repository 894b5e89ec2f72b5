import { errorCode, errorMessage, MachineError } from '../system/index.ts';
import type { PodResult } from './result.ts';

/** A plan asks for something that isn't there or isn't allowed. It fails its pod, and the run goes on. */
export class PlanError extends Error {
  readonly about: NonNullable<PodResult['errorCause']>;

  constructor(about: PlanError['about'], message: string, options?: ErrorOptions) {
    super(message, options);
    this.about = about;
  }
}

const MACHINE_CODES = new Set(['ENOSPC', 'EDQUOT', 'EIO', 'EMFILE', 'ENFILE', 'ENOMEM']);

/** Says who is at fault for `error`, met while `doing` what a plan asked: the machine if it ran out of something. */
export function blame(about: PlanError['about'], doing: string, error: unknown): PlanError | MachineError {
  if (error instanceof MachineError) return error;
  const message = `${doing}: ${errorMessage(error)}`;
  return MACHINE_CODES.has(errorCode(error) ?? '')
    ? new MachineError(message, { cause: error })
    : new PlanError(about, message, { cause: error });
}
