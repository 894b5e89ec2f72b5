// One small file for each container of a pod, from which the next engine learns what it may adopt.
import { closeSync, openSync, readdirSync, readFileSync, rmSync, writeSync } from 'node:fs';
import { type Stream, type Survivor } from '../../pod/index.ts';
import { errorMessage, MachineError } from '../../system/index.ts';
import type { Holdings } from './holdings.ts';

const PREFIX = 'container-';

/** What an engine gives a container that it ended itself, on the way down or after a crash. */
const SHUTDOWN_CODES = new Set([-1, 137, 143, 255]);

export interface Entry extends Pick<Survivor, 'retry' | 'delivered'> {
  readonly name: string;
  readonly id: string;
}

export interface Adoptable extends Entry {
  readonly startedAt: number;
}

export class Ledger {
  readonly #path: string;
  #entry: Entry;
  #file: number | undefined;

  constructor(podFolder: string, entry: Entry) {
    this.#path = `${podFolder}/${PREFIX}${encodeURIComponent(entry.name)}`;
    this.#entry = entry;
    try {
      this.#file = openSync(this.#path, 'w', 0o600);
      this.#save();
    } catch (cause) {
      throw new MachineError(`can't write ${this.#path}: ${errorMessage(cause)}`, { cause });
    }
  }

  /** Notes that a chunk, which starts at `offset` of its stream, has been passed on. */
  passed(stream: Stream, offset: number, chunk: Buffer): void {
    const { delivered } = this.#entry;
    const bytes = offset + chunk.length;
    if (bytes <= delivered[stream].bytes) return;
    const newline = chunk.lastIndexOf('\n');
    const lineBytes = newline < 0 ? delivered[stream].lineBytes : offset + newline + 1;
    this.#entry = { ...this.#entry, delivered: { ...delivered, [stream]: { bytes, lineBytes } } };
    this.#save();
  }

  /** How a container ends that windlass has stopped says nothing of its work, so it must not be adopted. */
  strike(): void {
    rmSync(this.#path, { force: true });
  }

  close(): void {
    if (this.#file !== undefined) closeSync(this.#file);
    this.#file = undefined;
  }

  /** An entry never gets shorter, so one write replaces it. */
  #save(): void {
    if (this.#file !== undefined) writeSync(this.#file, JSON.stringify(this.#entry), 0);
  }
}

/** The containers in a pod's ledgers that are still running, or ended by themselves. */
export async function findAdoptable(holdings: Holdings, podFolder: string): Promise<Adoptable[]> {
  const found = readEntries(podFolder).map(async (entry) => {
    const state = (await holdings.inspect(entry.id))?.State;
    if (!state) return [];
    const hasEnded = state.Status === 'exited' || state.Status === 'stopped';
    const isSound = state.Running || (hasEnded && (state.OOMKilled || !SHUTDOWN_CODES.has(state.ExitCode)));
    // The engine's clock may not be ours.
    return isSound ? [{ ...entry, startedAt: Math.min(Date.parse(state.StartedAt), Date.now()) }] : [];
  });
  return (await Promise.all(found)).flat();
}

function readEntries(podFolder: string): Entry[] {
  const attempt = <T>(read: () => T[]): T[] => {
    try {
      return read();
    } catch {
      return []; // No folder, or a file that the kill left empty: nothing to adopt.
    }
  };
  return attempt(() => readdirSync(podFolder))
    .filter((name) => name.startsWith(PREFIX))
    .flatMap((name) => attempt(() => [JSON.parse(readFileSync(`${podFolder}/${name}`, 'utf8')) as Entry]));
}
