// The API has no codes for why a container won't start, so these read its messages.
import { PlanError, type ContainerSpec, type Stream } from '../../pod/index.ts';
import { MachineError } from '../../system/index.ts';
import type { Refusal } from './api.ts';

const INIT_OPENING = 'ERROR (';
const LONGEST_INIT_LINE = 200;

export interface NotRunnable {
  readonly exitCode: number;
  readonly line: Buffer;
}

/** The engine's own init program is missing: Podman's is a package apart. */
export function lacksInit({ message }: Refusal): boolean {
  return /container-init binary|catatonit|docker-init/.test(message);
}

/** A command that can't be run, as reported by an engine with no init. It ends its step as it would in a shell. */
export function refusedCommand({ message }: Refusal, { argv }: ContainerSpec): NotRunnable | undefined {
  if (!/exec: |executable|invoke a command/.test(message)) return undefined;
  return notRunnable(
    argv,
    /not found|no such file/i.test(message) && !/permission denied|not permitted/i.test(message),
  );
}

/** The same as reported by Podman's init, which exits with 1 and doesn't name the command. */
export function failedExec(firstOutput: Buffer, { argv }: ContainerSpec): NotRunnable | undefined {
  const [, why] =
    /^ERROR \(\w[\w-]*:\d+\): failed to exec pid1: (.*)\n$/.exec(
      firstOutput.toString('latin1', 0, LONGEST_INIT_LINE),
    ) ?? [];
  return why === undefined ? undefined : notRunnable(argv, /no such file|not a directory/i.test(why));
}

/** That init takes three writes to say so, which may come apart. This joins them. */
export async function* withInitLineWhole(output: AsyncIterable<[Stream, Buffer]>): AsyncGenerator<[Stream, Buffer]> {
  let held: Buffer | undefined = Buffer.alloc(0);
  for await (const [stream, chunk] of output) {
    if (held && stream === 'stderr') {
      held = Buffer.concat([held, chunk]);
      const text = held.toString('latin1', 0, LONGEST_INIT_LINE);
      if (text.startsWith(INIT_OPENING) && text.length < LONGEST_INIT_LINE && !text.includes('\n')) continue;
      yield [stream, held];
    } else {
      if (held?.length) yield ['stderr', held];
      yield [stream, chunk];
    }
    held = undefined;
  }
  if (held?.length) yield ['stderr', held];
}

function notRunnable([program]: readonly string[], isMissing: boolean): NotRunnable {
  const line = Buffer.from(`${program}: ${isMissing ? 'not found' : "can't be executed"}\n`);
  return { exitCode: isMissing ? 127 : 126, line };
}

/** Whose fault any other refusal is. */
export function startFailure({ message }: Refusal, { name }: { readonly name: string }): PlanError | MachineError {
  const what = `the engine can't start "${name}": ${message}`;
  if (/bind source path does not exist|mounts denied|statfs /i.test(message)) {
    return new MachineError(`${what}; it must see WINDLASS_HOME and your workspaces at the paths that they have here`);
  }
  if (/incorrect volume format/.test(message)) {
    return new PlanError(
      'config',
      `${what}; Podman can't mount a path that holds both ":" and one of , " =, so rename it`,
    );
  }
  const isMachine = /no space left|quota exceeded|too many open files|cannot allocate|num_locks|available.*address/i;
  return isMachine.test(message) ? new MachineError(what) : new PlanError('config', what);
}
