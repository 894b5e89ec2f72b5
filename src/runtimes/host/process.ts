import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { closeSync } from 'node:fs';
import type { Readable } from 'node:stream';
import { blame, PlanError } from '../../pod/index.ts';
import type { Container, OutputListener, Stream } from '../../pod/index.ts';
import {
  errorCode,
  errorMessage,
  exitCodeFor,
  MachineError,
  NOT_RUNNABLE,
  spawnErrorCode,
} from '../../system/index.ts';
import type { Pipe, PipePool } from './pipes.ts';
import { MARK_VARIABLE, type Warden } from './warden.ts';

export interface Command {
  readonly argv: readonly string[];
  readonly env: Readonly<Record<string, string>>;
  readonly cwd: string;
}

/** What all the processes of one run share. */
export interface ProcessTools {
  readonly warden: Warden;
  readonly pipes: PipePool | undefined;
  readonly newMark: () => string;
}

export type RunningProcess = Pick<Container, 'exited' | 'kill'>;

const DRAIN_CHECK_MS = 25;
/** Checks after which a process that escaped both its group and the sweep is no longer waited for. */
const DRAIN_CHECKS = 80;

/** Starts a command in a session of its own, so that Ctrl-C reaches only the engine and its group can be killed whole. */
export async function startProcess(
  { argv: [program = '', ...args], env, cwd }: Command,
  onOutput: OutputListener,
  { warden, pipes, newMark }: ProcessTools,
): Promise<RunningProcess> {
  const mark = newMark();
  const opened: Pipe[] = [];
  try {
    if (pipes) for (let count = 0; count < 2; count++) opened.push(await pipes.open());
    const [stdout, stderr] = opened;
    const child = spawn(program, args, {
      cwd,
      env: { ...env, [MARK_VARIABLE]: mark },
      detached: true,
      stdio: ['ignore', stdout?.writeEnd ?? 'pipe', stderr?.writeEnd ?? 'pipe'],
    });
    if (child.pid === undefined) await once(child, 'spawn');
    const outputs = [
      forward('stdout', stdout?.reader ?? child.stdout, onOutput),
      forward('stderr', stderr?.reader ?? child.stderr, onOutput),
    ];
    return watch(child, outputs.flat(), warden, mark);
  } catch (error) {
    for (const { reader } of opened) reader.resume();
    const [exitCode, why] = NOT_RUNNABLE.get(spawnErrorCode(error, program, env)) ?? refuse(program, error);
    await onOutput('stderr', Buffer.from(`${program}: ${why}\n`));
    return { exited: Promise.resolve(exitCode), kill: () => undefined };
  } finally {
    for (const { writeEnd } of opened) closeSync(writeEnd);
  }
}

function refuse(program: string, error: unknown): never {
  if (errorCode(error) === 'E2BIG') {
    throw new PlanError('config', `the arguments and environment of ${program} are too long together; use a file`);
  }
  if (errorCode(error) === 'EAGAIN') throw new MachineError(`can't start ${program}: ${errorMessage(error)}`);
  throw blame('config', `can't start ${program}`, error);
}

function forward(stream: Stream, source: Readable | null, onOutput: OutputListener): Readable[] {
  if (!source) return [];
  const resume = (): void => void source.resume();
  source.on('data', (chunk: Buffer) => {
    const busy = onOutput(stream, chunk);
    if (!busy) return;
    source.pause();
    busy.then(resume, resume);
  });
  return [source];
}

function watch(child: ChildProcess, outputs: readonly Readable[], warden: Warden, mark: string): RunningProcess {
  const group = child.pid;
  if (group === undefined) throw new MachineError('a process started without an id');
  let alive = true;
  const kill = (signal: NodeJS.Signals): void => {
    try {
      if (alive) process.kill(-group, signal);
    } catch (error) {
      // macOS says EPERM for a group of zombies.
      if (errorCode(error) !== 'ESRCH' && errorCode(error) !== 'EPERM') throw error;
    }
  };
  warden.watch(group);
  const closed = Promise.all(outputs.map((output) => new Promise((resolve) => output.once('close', resolve))));
  const exited = new Promise<number>((resolve) => {
    child.once('exit', (code, signal) => resolve(exitCodeFor(code, signal)));
  }).then(async (exitCode) => {
    kill('SIGKILL');
    alive = false;
    warden.forget(group);
    let checks = 0;
    const timer = setInterval(() => {
      if (checks === 0) warden.sweep(mark);
      if (checks === 0 || !outputs.some((output) => !output.destroyed && output.isPaused())) checks++;
      if (checks > DRAIN_CHECKS) for (const output of outputs) output.destroy();
    }, DRAIN_CHECK_MS);
    await closed;
    clearInterval(timer);
    return exitCode;
  });
  return { exited, kill };
}
