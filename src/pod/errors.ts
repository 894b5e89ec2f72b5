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
