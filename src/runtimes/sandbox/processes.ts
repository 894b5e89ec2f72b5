import { spawn, type ChildProcess, type SpawnOptions } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { errorCode, exitCodeFor, MachineError, requireTool } from '../../system/index.ts';

/** Starts a process that dies with the engine, in a session of its own so that Ctrl-C reaches the engine alone. */
export function spawnTied(argv: readonly string[], options: SpawnOptions): ChildProcess {
  return spawn(requireTool('setpriv'), ['--pdeathsig', 'KILL', ...argv], { env: {}, ...options, detached: true });
}

export function exitCodeOf(child: ChildProcess): Promise<number> {
  return new Promise((resolve, reject) => {
    child.on('error', (cause) => reject(new MachineError(`cannot start a process: ${cause.message}`, { cause })));
    child.on('close', (code, signal) => resolve(exitCodeFor(code, signal)));
  });
}

/** Oldest first; none if the process has ended. */
export function childrenOf(pid: number | undefined): number[] {
  if (pid === undefined) return [];
  try {
    return readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ').filter(Boolean).map(Number);
  } catch {
    return [];
  }
}

export function descendantsOf(pid: number | undefined): number[] {
  return childrenOf(pid).flatMap((child) => [child, ...descendantsOf(child)]);
}

export function signalIfAlive(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch (error) {
    if (errorCode(error) !== 'ESRCH') throw error;
  }
}
