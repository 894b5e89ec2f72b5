import { spawn } from 'node:child_process';
import { MachineError, requireTool } from '../../system/index.ts';
import { exitCodeOf } from './processes.ts';

/** A shell that keeps namespaces alive until it is released or the engine dies. */
export interface Holder {
  readonly pid: number;
  release(): Promise<void>;
}

interface HolderOptions {
  /** Makes or joins the namespaces without forking, and runs its arguments. */
  readonly within: readonly string[];
  /** Run first. If it fails, there is no holder but a `MachineError`. */
  readonly script: string;
  readonly variables: Readonly<Record<string, string>>;
  readonly cwd?: string;
}

export function startHolder({ within, script, variables, cwd }: HolderOptions): Promise<Holder> {
  const [program, ...args] = [...within, requireTool('sh'), '-ec', `${script}\necho\nread -r _ || :`];
  const child = spawn(program, args, { cwd, env: variables, detached: true });
  const exited = exitCodeOf(child);
  const release = async () => {
    child.stdin.destroy();
    await exited;
  };
  return new Promise((resolve, reject) => {
    let complaint = '';
    child.stderr?.setEncoding('utf8').on('data', (text: string) => (complaint = (complaint + text).slice(-2000)));
    child.stdout?.on('data', () => child.pid !== undefined && resolve({ pid: child.pid, release }));
    exited.then((code) => reject(new MachineError(complaint.trim() || `exit code ${code}`)), reject);
  });
}
