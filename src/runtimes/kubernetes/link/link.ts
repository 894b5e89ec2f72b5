import { randomBytes } from 'node:crypto';
import type { Duplex } from 'node:stream';
import { isForbidden } from '../../../kubernetes/index.ts';
import { errorMessage, MachineError } from '../../../system/index.ts';
import { PROTOCOL, readFrames, send, type AgentEvent, type Assignment, type Order, type Report } from '../protocol.ts';
import { relayScript, type Folders } from '../scripts.ts';
import { CUT, type Exec } from './exec.ts';

export interface LinkSetup {
  readonly exec: Exec;
  readonly folders: Folders;
  /** Asked for only if the agent has none. */
  readonly assignment: () => Promise<Assignment>;
  /** Each event comes once, in order. While a returned promise is pending, no more is read. */
  readonly onEvent: (event: AgentEvent & { readonly number: number }, body: Buffer) => Promise<void> | undefined;
  /** Resolves when it is worth trying to connect, `failures` tries after the last connection. */
  readonly awaitChance: (failures: number) => Promise<void>;
  /** The agent has answered, and is at work. */
  readonly onGreeted?: () => void;
  readonly signal: AbortSignal;
}

/** The engine's line to one agent. It is made again whenever it breaks, and nothing is lost or said twice. */
export class Link {
  /** An agent that has no assignment has started nothing. Undefined until it has been heard. */
  isAssigned: boolean | undefined;
  /** Why there is no connection now. */
  problem: string | undefined = 'it has not answered yet';
  readonly #setup: LinkSetup;
  readonly #standing: Order[] = [];
  #agent: Duplex | undefined;
  #heard = 0;
  #isAckDue = false;

  constructor(setup: LinkSetup) {
    this.#setup = setup;
  }

  /** Said now if possible, and again on each new connection. Saying it twice must do no harm. */
  tell(order: Order): void {
    this.#standing.push(order);
    send(this.#agent, order);
  }

  /** Keeps the line up until the signal is aborted, or a released agent has hung up. Rejects if it never can be. */
  async keepUp(): Promise<void> {
    const { exec, folders, awaitChance, signal } = this.#setup;
    for (let failures = 0; ; failures++) {
      await awaitChance(failures);
      if (signal.aborted) return;
      const relay = ['sh', '-c', relayScript(randomBytes(6).toString('hex'), folders)];
      const stream = await exec(relay, signal).catch((error: unknown) => this.#noteFailure(error));
      if (!stream || !(await this.#converse(stream))) continue;
      if (this.problem !== CUT && this.#standing.some(({ type }) => type === 'release')) return;
      failures = -1;
    }
  }

  /** Gives whether the agent answered. */
  async #converse(stream: Duplex): Promise<boolean> {
    const frames = readFrames<Report>(stream);
    try {
      for (;;) {
        const next = await frames.next().catch((error: unknown) => this.#noteFailure(error));
        if (!next || next.done) return this.#agent !== undefined;
        const { message, body } = next.value;
        if (message.type === 'hello') await this.#greet(stream, message);
        else {
          await this.#setup.onEvent(message, body);
          this.#heard = message.number;
          if (message.type === 'log') this.#acknowledgeSoon();
        }
      }
    } finally {
      this.#agent = undefined;
      this.problem ??= 'it hung up';
      stream.destroy();
    }
  }

  async #greet(stream: Duplex, { protocol, isAssigned }: Extract<Report, { type: 'hello' }>): Promise<void> {
    if (protocol !== PROTOCOL) {
      throw new MachineError(
        `the pod's agent is of another version of windlass: its protocol is ${protocol}, not ${PROTOCOL}`,
      );
    }
    this.isAssigned = isAssigned;
    const assignment = isAssigned ? undefined : await this.#setup.assignment();
    [this.#agent, this.problem] = [stream, undefined];
    for (const order of this.#standing) send(stream, order);
    send(stream, { type: 'resume', after: this.#heard });
    this.#setup.onGreeted?.();
    if (!assignment || this.#setup.signal.aborted) return;
    this.isAssigned = true;
    send(stream, { type: 'assign', assignment });
  }

  #acknowledgeSoon(): void {
    if (this.#isAckDue) return;
    this.#isAckDue = true;
    setImmediate(() => {
      this.#isAckDue = false;
      send(this.#agent, { type: 'ack', upTo: this.#heard });
    });
  }

  #noteFailure(error: unknown): undefined {
    if (isForbidden(error)) {
      throw new MachineError(
        `windlass talks to its pods through pods/exec, which it may not use: ${errorMessage(error)}`,
      );
    }
    this.problem = errorMessage(error);
    return undefined;
  }
}
