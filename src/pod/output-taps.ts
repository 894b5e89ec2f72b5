import {
  closeSync,
  constants,
  existsSync,
  fstatSync,
  lstatSync,
  openSync,
  readFileSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { dirname, posix } from 'node:path';
import { isWithin, makeFolders, resolveInside } from './confined-path.ts';
import { plainView } from './container-spec.ts';
import { blame, PlanError } from './errors.ts';
import { withAccess } from './id-range.ts';
import type { LivePod } from './live-pod.ts';
import { asOutput, MAX_OUTPUT_BYTES, tooLarge } from './outputs.ts';
import type { ContainerPlan } from './plan.ts';
import { fileNameFor } from './pod-folder.ts';
import type { ContainerSpec, OutputListener, Stream, Survivor } from './runtime.ts';
import { resolveValue } from './values.ts';

const APPEND =
  constants.O_WRONLY | constants.O_CREAT | constants.O_APPEND | constants.O_NOFOLLOW | constants.O_NONBLOCK;

const STREAMS = ['stdout', 'stderr'] as const;

/** A log line longer than this is masked in pieces. */
const MAX_LINE_BYTES = 1024 * 1024;

interface Tap {
  readonly stream: Stream;
  /** It holds a line back until it is whole, so a kill loses that part. */
  readonly holdsLines?: boolean;
  write(chunk: Buffer): void;
  end(): void;
}

/** Everywhere a container's output goes: the log, and the copies that its plan asks for. */
export class OutputTaps {
  /** Holds the masked log, if an artifact wants it. */
  readonly logFile: string;
  readonly #container: ContainerPlan;
  readonly #log: ReturnType<LivePod['attempt']['openLog']>;
  readonly #taps: Tap[] = [];
  #captured: Buffer[] = [];
  #capturedBytes = 0;
  #writeError: unknown;

  constructor(container: ContainerPlan, spec: ContainerSpec, live: LivePod) {
    this.#container = container;
    this.logFile = `${live.folder}/log-${fileNameFor(container.name)}`;
    try {
      const copies = STREAMS.flatMap((stream) => {
        const copyTo = container[`${stream}Path`];
        return copyTo ? [{ stream, path: volumeFile(resolveValue(copyTo, plainView(live)), spec) }] : [];
      });
      const isAdopted = live.pod.survivors?.has(container.name) ?? false;
      if (copies.length > 0 && !isAdopted)
        rewind(
          copies.map(({ path }) => path),
          `${this.logFile}.lengths`,
        );
      for (const { stream, path } of copies) this.#taps.push(fileTap(stream, path));
      for (const stream of STREAMS) {
        if (container.artifacts?.some(({ path }) => path === undefined)) {
          this.#taps.push(masked(fileTap(stream, this.logFile), live.setup.mask));
        }
      }
    } catch (error) {
      for (const tap of this.#taps) tap.end();
      throw blame('output', `the output of "${container.name}" can't be copied`, error);
    }
    this.#log = live.attempt.openLog(container);
  }

  readonly write: OutputListener = (stream, chunk) => this.#write(stream, chunk, chunk, chunk);

  /** For output that comes again from its start: each place gets only what a killed engine had not put there. */
  writeAgain(delivered: Survivor['delivered']): OutputListener {
    const seen = { stdout: 0, stderr: 0 };
    return (stream, chunk) => {
      const offset = seen[stream];
      seen[stream] += chunk.length;
      const after = (count: number): Buffer => chunk.subarray(Math.max(0, count - offset));
      return this.#write(stream, chunk, after(delivered[stream].bytes), after(delivered[stream].lineBytes));
    };
  }

  #write(stream: Stream, chunk: Buffer, newBytes: Buffer, newLines: Buffer): ReturnType<OutputListener> {
    if (stream === 'stdout' && this.#container.captureStdout) {
      this.#capturedBytes += chunk.length;
      if (this.#capturedBytes <= MAX_OUTPUT_BYTES) this.#captured.push(chunk);
    }
    for (const tap of this.#taps) {
      if (tap.stream === stream) this.#guarded(() => tap.write(tap.holdsLines ? newLines : newBytes));
    }
    return newLines.length === 0 ? undefined : this.#log.write(stream, newLines);
  }

  /** Only the last try's standard output is a result. */
  forgetCaptured(): void {
    this.#captured = [];
    this.#capturedBytes = 0;
  }

  end(): void {
    for (const tap of this.#taps) this.#guarded(() => tap.end());
    this.#log.end();
  }

  /** After `end`: the captured standard output. Throws if some output did not get where it should have. */
  captured(): string | undefined {
    const { name, captureStdout } = this.#container;
    if (this.#writeError) throw blame('output', `the output of "${name}" can't be copied`, this.#writeError);
    if (this.#capturedBytes > MAX_OUTPUT_BYTES) throw tooLarge(`the standard output of "${name}"`);
    return captureStdout ? asOutput(`the standard output of "${name}"`, Buffer.concat(this.#captured)) : undefined;
  }

  /** The runtime's stream handlers call the taps, and have nobody to throw to. */
  #guarded(write: () => void): void {
    try {
      write();
    } catch (error) {
      this.#writeError ??= error;
    }
  }
}

function volumeFile(written: string, spec: ContainerSpec): string {
  const path = posix.resolve(spec.workingDir ?? '/', written);
  const mount = spec.mounts.findLast(({ target }) => isWithin(target, path));
  if (!mount || mount.readOnly) throw new PlanError('output', `${path} is not inside a writable volume`);
  const file = withAccess(() => resolveInside(mount.source, path.slice(mount.target.length)));
  withAccess(() => makeFolders(dirname(file)));
  return file;
}

/** Copies are appended to, so a step that starts over after a kill would otherwise leave its output there twice. */
function rewind(paths: readonly string[], notePath: string): void {
  const lengths = paths.map((path) => withAccess(() => lstatSync(path, { throwIfNoEntry: false })?.size ?? 0));
  if (!existsSync(notePath)) return writeFileSync(notePath, lengths.join());
  const before = readFileSync(notePath, 'utf8').split(',').map(Number);
  paths.forEach((path, index) => {
    if ((lengths[index] ?? 0) > (before[index] ?? Infinity)) withAccess(() => truncateSync(path, before[index]));
  });
}

function fileTap(stream: Stream, path: string): Tap {
  const file = withAccess(() => openSync(path, APPEND, 0o644));
  if (!fstatSync(file).isFile()) {
    closeSync(file);
    throw new PlanError('output', `the ${stream} path is not a plain file`);
  }
  return { stream, write: (chunk) => writeFileSync(file, chunk), end: () => closeSync(file) };
}

/** Masks whole lines, since a chunk may end in the middle of a Secret's value. */
function masked(tap: Tap, mask: ((line: string) => string) | undefined): Tap {
  if (!mask) return tap;
  let held = Buffer.alloc(0);
  const release = (end: number): void => {
    if (end > 0) tap.write(Buffer.from(held.toString('utf8', 0, end).split('\n').map(mask).join('\n')));
    held = held.subarray(end);
  };
  return {
    stream: tap.stream,
    holdsLines: true,
    write(chunk) {
      held = Buffer.concat([held, chunk]);
      release(held.lastIndexOf('\n') + 1);
      if (held.length > MAX_LINE_BYTES) release(held.length);
    },
    end() {
      try {
        release(held.length);
      } finally {
        tap.end();
      }
    },
  };
}
