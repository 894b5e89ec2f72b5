import type { History, NamedValue, NodeRecord, RunSetup, Signal } from '../../kernel/index.ts';
import type { Summary } from './summary.ts';

type NodesById = (history: History) => ReadonlyMap<string, NodeRecord> | undefined;

/**
 * Turns what a run's objects ask for into signals. It compares states and doesn't count changes, so a request that was
 * made while no controller was there is honoured too, and none is honoured twice.
 */
export class Requests {
  #summary: Summary;
  /** The keys of the nodes whose own objects ask for them to be cancelled. */
  readonly #cancelled = new Set<string>();
  readonly #cancelWatchers = new Set<() => void>();
  #send: (() => void) | undefined;

  constructor(summary: Summary) {
    this.#summary = summary;
  }

  get summary(): Summary {
    return this.#summary;
  }

  update(summary: Summary): void {
    // A version that was read directly may be newer than those that the watch has yet to bring.
    if (Number(summary.metadata.resourceVersion) < Number(this.#summary.metadata.resourceVersion)) return;
    this.#summary = summary;
    this.#send?.();
  }

  cancel(key: string): void {
    if (this.#cancelled.has(key)) return;
    this.#cancelled.add(key);
    for (const watcher of this.#cancelWatchers) watcher();
  }

  /** Calls `stop` once the node, or one around it, is cancelled. Returns how to stop watching. */
  onCancel(node: NodeRecord, stop: () => void): () => void {
    const watcher = () => {
      if (this.#cancelled.size === 0) return;
      for (let at: NodeRecord | undefined = node; at; at = at.parent) if (this.#cancelled.has(at.key)) return stop();
    };
    watcher();
    this.#cancelWatchers.add(watcher);
    return () => this.#cancelWatchers.delete(watcher);
  }

  subscribe(history: History, nodesById: NodesById, deliver: Parameters<RunSetup['subscribe']>[1]): () => void {
    const seen = new Set<string>();
    this.#send = () => {
      for (const signal of [...this.#ofRun(history), ...this.#ofNodes(history, nodesById, seen)]) {
        deliver(signal, history.lastSignalId + 1);
      }
    };
    this.#send();
    return () => (this.#send = undefined);
  }

  *#ofRun({ signals, suspended }: History): Iterable<Signal> {
    const { metadata, isSuspended } = this.#summary;
    const ending = metadata.deletionTimestamp ? 'terminate' : this.#summary.ending;
    if (ending && !signals.some(({ kind }) => kind === ending)) yield { kind: ending };
    if (isSuspended === undefined || isSuspended === suspended) return;
    yield isSuspended ? { kind: 'suspend' } : { kind: 'resume', runOnly: true };
  }

  *#ofNodes(history: History, nodesById: NodesById, seen: Set<string>): Iterable<Signal> {
    const fresh = this.#summary.resumed?.filter((answer) => !seen.has(JSON.stringify(answer))) ?? [];
    const nodes = fresh.length > 0 ? nodesById(history) : undefined;
    for (const answer of fresh) {
      const { id, phase, message, values } = answer;
      seen.add(JSON.stringify(answer));
      const node = nodes?.get(id);
      if (!node?.waiting?.wants || node.released) continue;
      const isNew = ({ name, value }: NamedValue) => node.supplied?.find((old) => old.name === name)?.value !== value;
      if (phase === 'Succeeded') yield { kind: 'resume', node: node.key, values };
      else if (phase === 'Failed' || phase === 'Error')
        yield { kind: 'resume', node: node.key, refusal: { phase: phase === 'Error' ? 'error' : 'failed', message } };
      else if (values.some(isNew)) yield { kind: 'supply', node: node.key, values };
    }
  }
}
