import { setImmediate as nextTurn, setTimeout as pause } from 'node:timers/promises';
import type { PodPlan, PodResult } from '../../pod/index.ts';
import type { RootNode } from '../execute.ts';
import { Execution, frozen } from '../execution.ts';
import type { History, NodeRecord } from '../history.ts';
import { waitFor } from '../interruption.ts';
import type { NamedValue, Outcome, WantedValue } from '../journal.ts';
import { asStored, finished, ROOT_KEY, type Finished, type NodeRequest, type NodeSpec } from '../nodes.ts';
import type { PodOptions } from '../pods.ts';
import { Scope, type Basis } from '../scope.ts';
import type { RetryRequest } from './contract.ts';
import { digestOf, isSame } from './fingerprint.ts';
import { idleSetup } from './idle-setup.ts';

/** Says how much of the past a rehearsal may use. Each `past` is the node as the real history has it. */
export interface Prompter {
  /** Every decision is taken as it was, and a node that never started is turned away. */
  readonly isFaithful: boolean;
  meetsNew(node: NodeRecord): void;
  enters(past: NodeRecord, spec: NodeSpec): boolean;
  reusesPod(past: NodeRecord, plan: PodPlan): boolean;
  reusesFact(past: NodeRecord, name: string, basis: Basis | undefined): boolean;
  /** Whether a value that came out differently this time did so by chance. */
  isChance(id: string, past: NodeRecord): boolean;
  expects(past: NodeRecord, segments: () => Iterable<string>): void;
  /** The outcome that the node's parent gets, or undefined if the node can't end here. */
  ends(past: NodeRecord, outcome: Outcome): Outcome | undefined;
}

const QUIET_TURNS = 3;

/**
 * Runs an interpreter from the start with no effect on the world: the past answers for pods and other work.
 * Where it can't, the node is held for good, so that all which depends on it is simply never reached.
 */
export class Rehearsal {
  readonly #past: History;
  readonly #prompter: Prompter;
  readonly #execution: Execution;
  readonly #open = new Set<NodeRecord>();
  readonly #held = new Set<NodeRecord>();
  #activity = 0;

  constructor(request: RetryRequest, prompter: Prompter) {
    this.#past = request.history;
    this.#prompter = prompter;
    this.#execution = new Execution(idleSetup(request), this);
  }

  /** Gives the history that it made, once nothing can go on. */
  async run(root: RootNode): Promise<History> {
    const execution = this.#execution;
    const { ending, halted } = execution;
    execution.mocks = root.mocks;
    const body = (node: NodeRecord) => root.body(new Scope(execution, node, ending));
    void this.enter(ROOT_KEY, { spec: { ...root, segment: '' }, signal: ending, body });
    for (let quiet = 0; quiet < QUIET_TURNS;) {
      const before = this.#activity;
      await nextTurn();
      halted.throwIfAborted();
      quiet = this.#activity === before ? quiet + 1 : 0;
      if (quiet === QUIET_TURNS && this.#isLoading()) quiet = await pause(1, 0);
    }
    return execution.history;
  }

  /** A node that waits for neither the kernel nor a child is waiting for a module, as a `when` may. */
  #isLoading(): boolean {
    const open = [...this.#open];
    const parents = new Set(open.map(({ parent }) => parent));
    return open.some((node) => !this.#held.has(node) && !parents.has(node));
  }

  async enter<Result>(key: string, request: NodeRequest<Result>): Promise<Finished<Result> | undefined> {
    const execution = this.#execution;
    const { history, setup } = execution;
    const { parent, spec, body } = request;
    const { name, kind, transparent, info } = spec;
    const past = this.#past.nodes.get(key);
    this.#activity++;
    if (!past && this.#prompter.isFaithful && request.admit) return undefined;
    if (!past || !this.#prompter.enters(past, spec)) {
      const unborn = { key, name, kind, children: [], startedAt: 0, generation: 0 };
      if (!past) this.#prompter.meetsNew({ ...unborn, parent: this.#past.nodes.get(parent ?? '') });
      return this.#hold(history.node(parent ?? key));
    }
    try {
      const { startedAt: at, generation } = past;
      execution.record({ type: 'start', key, parent, name, kind, transparent, info, at, generation });
      const node = history.node(key);
      this.#open.add(node);
      await execution.barrier.passed;
      const outcome = this.#prompter.ends(past, asStored(await body(node), setup)) as Outcome<Result> | undefined;
      this.#activity++;
      if (!outcome) return await this.#hold(node);
      execution.record({ type: 'end', key, at: past.finishedAt ?? setup.clock.now(), outcome });
      this.#open.delete(node);
      return finished(node, outcome);
    } catch (error) {
      execution.halt(error);
      return frozen();
    }
  }

  async pod(node: NodeRecord, plan: PodPlan, signal: AbortSignal, { onReady }: PodOptions): Promise<PodResult> {
    const { key } = node;
    const past = this.#past.node(key);
    if (!this.#prompter.reusesPod(past, plan)) return this.#hold(node);
    if (past.ip !== undefined) {
      this.#execution.record({ type: 'ready', key, ip: past.ip });
      onReady?.(past.ip);
    }
    // A daemon that nothing retires is still needed, and stays open to be started again.
    if (wasServing(past)) {
      this.#held.add(node);
      await waitFor(signal, () => () => undefined);
    }
    if (!past.pod) return this.#hold(node);
    this.#execution.record({ type: 'pod', key, result: past.pod });
    return past.pod;
  }

  decide<T>(node: NodeRecord, name: string, choose: (now: number) => T): T {
    const fresh = choose(node.startedAt);
    const before = this.#prompter.isFaithful ? this.pastFact(node, name) : undefined;
    return before === undefined ? fresh : (before as T);
  }

  async perform<T>(node: NodeRecord, name: string, basis: Basis | undefined): Promise<T> {
    const past = this.#past.node(node.key);
    if (!this.#prompter.reusesFact(past, name, basis)) return this.#hold(node);
    const value = this.pastFact(node, name) as T;
    // The root always stays open, and does its own work again.
    if (node.parent) this.#execution.record({ type: 'fact', key: node.key, name, value });
    return value;
  }

  resumed(node: NodeRecord, wants: readonly WantedValue[]): Promise<readonly NamedValue[] | null> {
    return this.perform(node, 'resumed', () => wants);
  }

  steady<T>(
    node: NodeRecord,
    name: string,
    fresh: T,
    basis: Basis,
    part = (fact: unknown) => fact as T | undefined,
  ): T {
    const fact = this.pastFact(node, name);
    const before = fact === undefined ? undefined : part(fact);
    if (before === undefined || isSame(before, fresh)) return fresh;
    return this.#prompter.isChance(digestOf([node.key, name, basis()]), this.#past.node(node.key)) ? before : fresh;
  }

  expect(node: NodeRecord, segments: () => Iterable<string>): void {
    this.#prompter.expects(this.#past.node(node.key), segments);
  }

  pastFact({ key }: NodeRecord, name: string): unknown {
    return this.#past.node(key).facts?.get(name);
  }

  #hold(node: NodeRecord): Promise<never> {
    this.#held.add(node);
    return frozen();
  }
}

/** It is a daemon that became ready, and did not die by itself. */
export function wasServing({ ip, pod }: NodeRecord): boolean {
  return ip !== undefined && (pod === undefined || pod.outcome === 'stopped');
}
