// The `windlass` command. Only the parser loads eagerly; each command brings in what it needs.
import { CommanderError } from 'commander';
import { EXIT } from './exit-status.ts';
import { createProgram } from './program.ts';

// A reader that has seen enough, such as `head`, must not end a run.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);

// The journal makes a sudden end safe, so all that is left to do is to say why.
process.on('uncaughtException', (error) => {
  void import('./explain-error.ts').then(({ explainError }) => process.exit(explainError(error)));
});

try {
  await createProgram().parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? EXIT.succeeded : EXIT.invalid;
  else process.exitCode = (await import('./explain-error.ts')).explainError(error);
}
