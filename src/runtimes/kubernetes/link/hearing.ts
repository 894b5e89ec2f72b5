import type { ContainerPlan, ContainerResult, PodAttempt, PodPlan } from '../../../pod/index.ts';
import { containersOf } from '../layout.ts';
import type { AgentEvent, Transfer } from '../protocol.ts';
import type { LinkSetup } from './link.ts';

interface Listeners {
  /** `number` is what the answer must name. */
  onTransfer(transfer: Transfer, number: number): void;
  onResult(): void;
}

/** Passes an agent's events on to the attempt, and remembers them in case the pod is lost. */
export class Hearing {
  readonly started = new Map<string, number>();
  readonly ended = new Map<string, ContainerResult>();
  report: Extract<AgentEvent, { type: 'result' }> | undefined;
  readonly #containers: ReadonlyMap<string, ContainerPlan>;
  readonly #attempt: PodAttempt;
  readonly #listeners: Listeners;
  readonly #logs = new Map<string, ReturnType<PodAttempt['openLog']>>();
  #isOver = false;

  /** An adopted pod tells its whole story again, of which the journal has a part. */
  constructor(plan: PodPlan, attempt: PodAttempt, isAdopted: boolean, listeners: Listeners) {
    this.#containers = new Map(containersOf(plan).map((container) => [container.name, container]));
    [this.#attempt, this.#listeners] = [attempt, listeners];
    if (isAdopted) for (const result of attempt.finished) this.ended.set(result.name, result);
  }

  readonly hear: LinkSetup['onEvent'] = (event, body) => {
    if (this.#isOver) return undefined;
    if (event.type === 'log') return this.#logOf(event.container)?.write(event.stream, body);
    if (event.type === 'end') return this.#end(event.result);
    this.#note(event);
    return undefined;
  };

  end(): void {
    this.#isOver = true;
    for (const log of this.#logs.values()) log.end();
  }

  #note(event: Exclude<AgentEvent, { type: 'log' | 'end' }> & { readonly number: number }): void {
    switch (event.type) {
      case 'start':
        return this.#start(event.container);
      case 'waiting':
        return this.#attempt.onWaiting?.(event.reason);
      case 'ready':
        return this.#attempt.onReady(event.ip);
      case 'fetch':
      case 'deliver':
        return this.#listeners.onTransfer(event, event.number);
      case 'result':
        this.report = event;
        return this.#listeners.onResult();
    }
  }

  #start(name: string): void {
    const container = this.#containers.get(name);
    this.started.set(name, Date.now());
    if (container && !this.ended.has(name)) this.#attempt.onContainerStart(container);
  }

  #end(result: ContainerResult): Promise<void> | undefined {
    if (this.ended.has(result.name)) return undefined;
    this.ended.set(result.name, result);
    return this.#attempt.onContainerEnd(result);
  }

  #logOf(name: string) {
    const container = this.#containers.get(name);
    if (container && !this.#logs.has(name)) this.#logs.set(name, this.#attempt.openLog(container));
    return this.#logs.get(name);
  }
}
