import type { ChildProcess } from 'node:child_process';
import { Socket } from 'node:net';
import { MachineError, onAbort } from '../../../system/index.ts';
import { enter } from '../machine.ts';
import { spawnTied } from '../processes.ts';

/** Connects where it is asked to and hands the socket over. It is paused, or a server's greeting would be read here. */
const PROGRAM = `
const sockets = new Map();
process.on('disconnect', () => process.exit());
process.on('message', ({ id, host, port }) => {
  if (host === undefined) return sockets.get(id)?.destroy(), sockets.delete(id);
  const fail = ({ code, message }) => sockets.delete(id) && process.send({ id, code, message });
  const socket = new (require('node:net').Socket)().pause().on('error', fail);
  sockets.set(id, socket);
  try {
    socket.connect({ host, port }, () => sockets.delete(id) && process.send({ id }, socket));
  } catch (error) {
    fail(error);
  }
});`;

interface Answer {
  readonly id: number;
  readonly code?: string;
  readonly message?: string;
}

/**
 * Makes TCP connections from another network namespace. A socket stays in the namespace where it was made, so a small
 * process over there makes it and passes it to the engine; no data goes through that process.
 */
export class Dialer {
  readonly #pid: number;
  readonly #waiting = new Map<number, (outcome: Socket | Error) => void>();
  #process: { readonly child: ChildProcess; readonly ended: Promise<void> } | undefined;
  #nextId = 0;

  /** `pid` is any process of that namespace. */
  constructor(pid: number) {
    this.#pid = pid;
  }

  async connect(host: string, port: number, signal: AbortSignal): Promise<Socket> {
    signal.throwIfAborted();
    const { child } = (this.#process ??= this.#start());
    const id = this.#nextId++;
    const answered = new Promise<Socket | Error>((resolve) => this.#waiting.set(id, resolve));
    child.send({ id, host, port });
    const stopListening = onAbort(signal, () => {
      if (this.#settle(id, signal.reason as Error)) child.send({ id });
    });
    const outcome = await answered;
    stopListening();
    if (outcome instanceof Socket) return outcome;
    throw outcome;
  }

  async close(): Promise<void> {
    this.#process?.child.kill('SIGKILL');
    await this.#process?.ended;
  }

  #settle(id: number, outcome: Socket | Error): boolean {
    this.#waiting.get(id)?.(outcome);
    return this.#waiting.delete(id);
  }

  #start() {
    const child = spawnTied([...enter(this.#pid, '--net'), process.execPath, '-e', PROGRAM], {
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    child.on('message', ({ id, code, message }: Answer, socket: Socket | undefined) => {
      const outcome = socket ?? Object.assign(new Error(message || code), { code });
      if (!this.#settle(id, outcome)) socket?.destroy();
    });
    const ended = new Promise<void>((resolve) => {
      // An error is a failure to start it or to write to it, and `close` follows either way.
      child.on('error', () => child.kill('SIGKILL'));
      child.on('close', () => {
        this.#process = undefined;
        for (const id of this.#waiting.keys()) this.#settle(id, new MachineError("the pod's network is gone"));
        resolve();
      });
    });
    return { child, ended };
  }
}
