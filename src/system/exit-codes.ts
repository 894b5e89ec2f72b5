// How a process ended, as a shell would say it.
import { existsSync } from 'node:fs';
import { constants } from 'node:os';
import { errorCode } from './errors.ts';

/** By SIGKILL, which is also how running out of memory ends. */
export const KILLED = 137;

export function exitCodeFor(code: number | null, signal: NodeJS.Signals | null): number {
  return code ?? 128 + constants.signals[signal ?? 'SIGKILL'];
}

/** By the code of the error from `spawn`: where the command is at fault, and not the machine. */
export const NOT_RUNNABLE: ReadonlyMap<string | undefined, readonly [exitCode: number, why: string]> = new Map([
  ['ENOENT', [127, 'not found']],
  ['ENOTDIR', [127, 'not found']],
  ['ENAMETOOLONG', [127, 'not found']],
  ['ERR_INVALID_ARG_VALUE', [127, 'not found']],
  ['EACCES', [126, 'permission denied']],
  ['ENOEXEC', [126, 'not a program']],
]);

/** The code of an error from `spawn`. One folder on PATH that we may not read makes a missing program look forbidden. */
export function spawnErrorCode(error: unknown, program: string, { PATH = '' }: NodeJS.ProcessEnv): string | undefined {
  const code = errorCode(error);
  if (code !== 'EACCES' || program.includes('/')) return code;
  return PATH.split(':').some((folder) => existsSync(`${folder}/${program}`)) ? code : 'ENOENT';
}
