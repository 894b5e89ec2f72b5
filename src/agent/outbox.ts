import type { Writable } from 'node:stream';
import { encodeFrame, type AgentEvent } from '../runtimes/kubernetes/protocol.ts';

/** How far a step's output may run ahead of the engine, which may be away. */
const WINDOW_BYTES = 4 * 1024 * 1024;

/**
 * The agent's events, numbered, for whichever engine is listening. Log lines are kept until an engine has them safe.
 * The others are few, and are kept for good, since an engine that adopts the pod must hear them again.
 */
export class Outbox {
  readonly #frames = new Map<number, Buffer>();
  readonly #logs = new Map<number, number>();
  #logBytes = 0;
  #last = 0;
  #engine: Writable | undefined;
  #room: { readonly promise: Promise<void>; readonly open: () => void } | undefined;

  /** Gives the event's number. */
  add(event: AgentEvent, body?: Buffer): number {
    const number = ++this.#last;
    const frame = encodeFrame({ ...event, number }, body);
    this.#frames.set(number, frame);
    if (event.type === 'log') {
      this.#logs.set(number, frame.length);
      this.#logBytes += frame.length;
    }
    if (this.#engine?.writable) this.#engine.write(frame);
    return number;
  }

  /** Nothing while more log lines may be added; otherwise a promise of when they may. */
  room(): Promise<void> | undefined {
    if (this.#logBytes < WINDOW_BYTES) return undefined;
    if (!this.#room) {
      let open = (): void => undefined;
      this.#room = { promise: new Promise((resolve) => (open = resolve)), open };
    }
    return this.#room.promise;
  }

  resume(engine: Writable, after: number): void {
    this.acknowledge(after);
    this.#engine = engine;
    for (const [number, frame] of this.#frames) if (number > after) engine.write(frame);
  }

  acknowledge(upTo: number): void {
    for (const [number, bytes] of this.#logs) {
      if (number > upTo) break;
      this.#logs.delete(number);
      this.#frames.delete(number);
      this.#logBytes -= bytes;
    }
    if (this.#logBytes >= WINDOW_BYTES) return;
    this.#room?.open();
    this.#room = undefined;
  }

  /** For a question that has been answered. */
  withdraw(number: number): void {
    this.#frames.delete(number);
  }
}
