// The `windlass` command. Only the parser loads eagerly; each command brings in what it needs.
import { CommanderError } from 'commander';
import { EXIT } from './exit-status.ts';
import { createProgram } from './program.ts';

// A reader that has seen enough, such as `head`, must not end a run. Nor does a full disk, but it is no success.
process.stderr.on('error', () => undefined);
let lostOutput: Error | undefined;
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (!['EPIPE', 'ECONNRESET', 'EIO'].includes(error.code ?? '')) lostOutput ??= error;
});
process.once('beforeExit', () => {
  if (!lostOutput) return;
  process.stderr.write(`windlass: can't write to standard output: ${lostOutput.message}\n`);
  process.exitCode = EXIT.machine;
});

// The journal makes a sudden end safe, so all that is left to do is to say why.
process.on('uncaughtException', (error) => {
  void import('./fatal-error.ts').then(({ tellFatalError }) => process.exit(tellFatalError(error)));
});

createProgram()
  .parseAsync()
  .catch(async (error: unknown) => {
    if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? EXIT.succeeded : EXIT.invalid;
    else process.exitCode = (await import('./fatal-error.ts')).tellFatalError(error);
  });
// A command that waits for something which can no longer happen must not look as if it had succeeded.
process.once('exit', () => (process.exitCode ??= EXIT.machine));
