import { spawn, type SpawnOptions } from 'node:child_process';
import { onAbort } from './abort.ts';
import { MachineError } from './errors.ts';
import { exitCodeFor, NOT_RUNNABLE, spawnErrorCode } from './exit-codes.ts';

/** Runs a program on this process's own input, output and terminal, and gives its exit code as a shell would. */
export function runInForeground(
  [program = '', ...args]: readonly string[],
  { env, cwd }: Pick<SpawnOptions, 'env' | 'cwd'>,
  signal: AbortSignal,
): Promise<number> {
  const child = spawn(program, args, { env, cwd, stdio: 'inherit' });
  const stopListening = onAbort(signal, () => child.kill('SIGKILL'));
  return new Promise<number>((resolve, reject) => {
    child.on('exit', (code, killedBy) => resolve(exitCodeFor(code, killedBy)));
    child.on('error', (cause) => {
      const [exitCode, why] = NOT_RUNNABLE.get(spawnErrorCode(cause, program, env ?? process.env)) ?? [];
      if (exitCode === undefined)
        return reject(new MachineError(`can't start ${program}: ${cause.message}`, { cause }));
      process.stderr.write(`${program}: ${why}\n`);
      resolve(exitCode);
    });
  }).finally(stopListening);
}
