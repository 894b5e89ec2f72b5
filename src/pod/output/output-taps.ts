import { rmSync } from 'node:fs';
import { viewAsPlanned } from '../spec/container-spec.ts';
import type { ContainerLog } from '../contract.ts';
import { blame } from '../errors.ts';
import type { LivePod } from '../driver/live-pod.ts';
import { byLine, fileTap, rewind, volumeFile, type Tap } from './output-files.ts';
import { asOutput, MAX_OUTPUT_BYTES, tooLarge } from './outputs.ts';
import type { ContainerPlan } from '../plan.ts';
import { fileNameFor } from '../driver/pod-folder.ts';
import type { ContainerSpec, OutputListener, Stream, Survivor } from '../runtime.ts';
import { resolveValue } from '../spec/values.ts';

const STREAMS = ['stdout', 'stderr'] as const;

/** Everywhere a container's output goes: the log, and the copies that its plan asks for. */
export class OutputTaps {
  /** Holds the masked log, if an artifact wants it. */
  readonly logFile: string;
  readonly #container: ContainerPlan;
  readonly #log: ContainerLog;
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
        return copyTo ? [{ stream, path: volumeFile(resolveValue(copyTo, viewAsPlanned(live)), spec) }] : [];
      });
      const isAdopted = live.pod.survivors?.has(container.name) ?? false;
      if (copies.length > 0 && !isAdopted)
        rewind(
          copies.map(({ path }) => path),
          `${this.logFile}.lengths`,
        );
      for (const { stream, path } of copies) this.#taps.push(fileTap(stream, path));
      if (container.artifacts?.some(({ path }) => path === undefined)) {
        // A container that starts over after a kill starts its log over too.
        if (!isAdopted) rmSync(this.logFile, { force: true });
        for (const stream of STREAMS) this.#taps.push(byLine(fileTap(stream, this.logFile), live.setup.logLines?.()));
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
      if (this.#capturedBytes <= MAX_OUTPUT_BYTES) this.#captured.push(Buffer.from(chunk));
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
