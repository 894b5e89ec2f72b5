import type { PodResult } from './result.ts';

/** A plan asks for something that isn't there or isn't allowed. It fails its pod, and the run goes on. */
export class PlanError extends Error {
  readonly about: NonNullable<PodResult['errorCause']>;

  constructor(about: PlanError['about'], message: string, options?: ErrorOptions) {
    super(message, options);
    this.about = about;
  }
}

/** windlass can't work on this machine. The run halts unfinished, so that it can be resumed. */
export class MachineError extends Error {}

/** The `code` of a system error, such as `ENOENT`. */
export function errorCode(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}

export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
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
