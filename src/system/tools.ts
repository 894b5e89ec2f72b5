import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { MachineError } from './errors.ts';

// These come before PATH, where a wrapper or a toolchain's own copy may hide the system's.
const SYSTEM_FOLDERS = ['/usr/bin', '/usr/sbin', '/bin', '/sbin'];

const found = new Map<string, string | undefined>();

export function findTool(name: string): string | undefined {
  if (!found.has(name)) {
    const folders = [...SYSTEM_FOLDERS, ...(process.env.PATH ?? '').split(':').filter(isAbsolute)];
    found.set(name, folders.map((folder) => join(folder, name)).find(existsSync));
  }
  return found.get(name);
}

export function requireTool(name: string): string {
  const path = findTool(name);
  if (path === undefined) throw new MachineError(`the sandbox needs the program "${name}", which is not installed`);
  return path;
}

export interface ToolOptions {
  readonly cwd?: string;
  /** Becomes the tool's descriptor 3. */
  readonly fd?: number;
  readonly signal?: AbortSignal;
}

/** Runs a system program with an empty environment and gives its output. Failure is a `MachineError` in its words, whose cause is the exit code. */
export function runTool(name: string, args: readonly string[], { cwd, fd, signal }: ToolOptions = {}): Promise<string> {
  return new Promise((resolve, reject) => {
    const child = spawn(requireTool(name), args, {
      cwd,
      signal,
      env: {},
      detached: true,
      stdio: ['ignore', 'pipe', 'pipe', fd ?? 'ignore'],
    });
    let output = '';
    let complaint = '';
    child.stdout?.setEncoding('utf8').on('data', (text: string) => (output += text));
    child.stderr?.setEncoding('utf8').on('data', (text: string) => (complaint += text));
    child.on('error', (cause) =>
      reject(signal?.aborted ? signal.reason : new MachineError(`cannot run ${name}: ${cause.message}`, { cause })),
    );
    child.on('close', (code, killedBy) => {
      if (code === 0) resolve(output);
      else reject(new MachineError(complaint.trim() || `${name} ended with ${code ?? killedBy}`, { cause: code }));
    });
  });
}
