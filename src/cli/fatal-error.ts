import { Halted, UsageError } from '../engine/errors.ts';
import { ImageOptionError } from '../pod/index.ts';
import { errorCode, errorMessage, MachineError } from '../system/index.ts';
import { EXIT } from './exit-status.ts';
import { tell } from './terminal/write.ts';

/** Says what ended a command, and gives the exit status. */
export function tellFatalError(error: unknown): number {
  if (error instanceof Halted) return EXIT.interrupted;
  const misuse = error instanceof UsageError || error instanceof ImageOptionError;
  const expected = misuse || error instanceof MachineError || /^E[A-Z]+$/.test(errorCode(error) ?? '');
  for (const line of `windlass: ${errorMessage(error)}`.split('\n')) tell(line);
  if (!expected) tell('This is a bug in windlass. WINDLASS_DEBUG=1 shows where it happened; please report it.');
  if (process.env.WINDLASS_DEBUG) console.error(error);
  return misuse ? EXIT.invalid : EXIT.machine;
}
