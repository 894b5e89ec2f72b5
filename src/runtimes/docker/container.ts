import { type Container, type ContainerSpec, type OutputListener, type Stream } from '../../pod/index.ts';
import { KILLED, MachineError } from '../../system/index.ts';
import { saveChanges } from './changes.ts';
import { exitCodeOf } from './exec.ts';
import { locate } from './files.ts';
import type { Holdings } from './holdings.ts';
import { Ledger, type Entry } from './ledger.ts';
import type { Loans } from './loans.ts';
import { replayOutput } from './replay.ts';
import { failedExec, withInitLineWhole } from './start-failures.ts';

interface Started {
  readonly spec: ContainerSpec;
  readonly entry: Entry;
  readonly ledger: Ledger;
  /** From its first byte. */
  readonly output: AsyncIterable<[Stream, Buffer]>;
}

interface Place {
  readonly holdings: Holdings;
  readonly loans: Loans;
  readonly folder: string;
}

/** Takes up a container that a killed engine left, running or ended. */
export function adoptContainer(spec: ContainerSpec, entry: Entry, place: Place, onOutput: OutputListener): Container {
  const output = replayOutput(place.holdings.api, entry.id);
  return followContainer({ spec, entry, ledger: new Ledger(place.folder, entry), output }, place, onOutput);
}

export function followContainer(started: Started, place: Place, onOutput: OutputListener): Container {
  const { spec, entry, ledger } = started;
  const { holdings, loans, folder } = place;
  const { id } = entry;
  let isRunning = true;

  const toTheEnd = async (): Promise<number> => {
    const unrunCode = await passOutput(started, onOutput).catch((error: unknown) => {
      throw error instanceof MachineError ? error : holdings.api.lost(error);
    });
    const { StatusCode: code } = await holdings.api.json<{ StatusCode: number }>(`POST /containers/${id}/wait`);
    isRunning = false;
    if (code === KILLED && (await holdings.inspect(id))?.State.OOMKilled) {
      await onOutput('stderr', Buffer.from('OOMKilled: the container ran out of memory\n'));
    }
    await loans.giveBack(id);
    return code === 1 ? (unrunCode ?? code) : code;
  };
  let giveUp: (error: unknown) => void;
  const unreachable = new Promise<never>((_, reject) => (giveUp = reject));
  return {
    exited: Promise.race([toTheEnd(), unreachable]).finally(() => ledger.close()),
    kill(signal) {
      if (!isRunning) return;
      ledger.strike();
      holdings.kill(id, signal).catch(giveUp);
    },
    exec: (argv, signal) => exitCodeOf(holdings.api, id, argv, signal),
    locate: (path) => locate(holdings.api, id, spec.mounts, path, folder),
    keepChanges: (kept) => saveChanges(holdings.api, id, spec, kept),
  };
}

/** Gives an exit code if the output is only an init's word that the command could not be run. */
async function passOutput({ spec, ledger, output }: Started, onOutput: OutputListener): Promise<number | undefined> {
  const offsets = { stdout: 0, stderr: 0 };
  let unrunCode: number | undefined;
  for await (const [stream, chunk] of withInitLineWhole(output)) {
    const failure = offsets.stdout + offsets.stderr === 0 && stream === 'stderr' ? failedExec(chunk, spec) : undefined;
    unrunCode = failure?.exitCode;
    const busy = onOutput(stream, failure?.line ?? chunk);
    ledger.passed(stream, offsets[stream], chunk);
    offsets[stream] += chunk.length;
    await busy;
  }
  return unrunCode;
}
