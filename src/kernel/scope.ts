import type { PodPlan, PodResult } from '../pod/index.ts';
import { frozen, type Execution } from './execution.ts';
import { sharedFact, type NodeRecord } from './history.ts';
import { follow, interruptionOf, type Interruption } from './interruption.ts';
import type { Outcome } from './journal.ts';
import type { Mocks } from './mocks.ts';
import { enterNode, keyOf, type Finished, type NodeSpec } from './nodes.ts';
import { runPod, type PodOptions } from './pods.ts';
import type { World } from './setup.ts';

export type Body<Result> = (scope: Scope) => Promise<Outcome<Result>>;

/** Gives all that something depends on, as JSON. Only a retry calls it. */
export type Basis = () => unknown;

/** For the kernel's own combinators; the folder's index doesn't export it. */
export const EXECUTION = Symbol('execution');

/**
 * A dialect's only way to the world, seen from one node. Resuming runs the interpreter again, so it must await
 * nothing but a scope, and whatever it journals must be plain JSON. An exception that leaves a body halts the run.
 */
export class Scope {
  readonly [EXECUTION]: Execution;
  readonly record: Readonly<NodeRecord>;
  /** Once it is aborted, pods stop and waits end early. Nodes may still start, to record what became of them. */
  readonly signal: AbortSignal;

  constructor(execution: Execution, record: NodeRecord, signal: AbortSignal) {
    this[EXECUTION] = execution;
    this.record = record;
    this.signal = signal;
  }

  get interruption(): Interruption | undefined {
    return interruptionOf(this.signal);
  }

  /** The strongest request to end the run so far. */
  get ending(): 'terminate' | 'stop' | 'drain' | undefined {
    const { terminated, stopped, drained } = this[EXECUTION].control;
    if (terminated.aborted) return 'terminate';
    if (stopped.aborted) return 'stop';
    return drained.aborted ? 'drain' : undefined;
  }

  /** What nodes have shared so far. It changes with timing: read it inside `decide` if it steers the run. */
  get shared(): ReadonlyMap<string, unknown> {
    return this[EXECUTION].history.shared;
  }

  /** Set in a dry run, a test or a run with mocks. */
  get mocks(): Mocks | undefined {
    return this[EXECUTION].mocks;
  }

  /** Where metrics go, if anywhere. What is told there isn't journalled, so a replay may tell it again. */
  get metrics(): World['metrics'] {
    const { rehearsal, setup } = this[EXECUTION];
    return rehearsal ? undefined : setup.world.metrics;
  }

  /** Runs `body` as a child node. If that node has finished before, its outcome comes from the journal instead. */
  async node<Result>(spec: NodeSpec, body: Body<Result>): Promise<Finished<Result>> {
    return (await this.nodeIf(undefined, spec, body)) ?? frozen();
  }

  /** As `node`, but a new node starts only if `admit` allows it when its turn comes. One that had started goes on. */
  nodeIf<Result>(
    admit: (() => boolean) | undefined,
    spec: NodeSpec,
    body: Body<Result>,
  ): Promise<Finished<Result> | undefined> {
    const { signal, [EXECUTION]: execution } = this;
    const enter = (node: NodeRecord) => body(new Scope(execution, node, signal));
    return enterNode(execution, { parent: this.record.key, spec, signal, admit, body: enter });
  }

  hasStarted(segment: string): boolean {
    return this[EXECUTION].history.nodes.has(keyOf(this.record.key, segment));
  }

  /** A node has at most one pod. */
  runPod(plan: PodPlan, options: PodOptions = {}): Promise<PodResult> {
    const { record, signal, [EXECUTION]: execution } = this;
    return execution.rehearsal?.pod(record, plan, signal, options) ?? runPod(execution, record, plan, signal, options);
  }

  /** Journals a choice that read the clock, chance or anything else that timing can change. Names are per node. */
  async decide<T>(name: string, choose: (now: number) => T): Promise<T> {
    const execution = this[EXECUTION];
    if (this.record.facts?.has(name)) return this.record.facts.get(name) as T;
    await execution.barrier.passed;
    if (execution.halted.aborted) return frozen();
    const { rehearsal, setup } = execution;
    const value = rehearsal ? rehearsal.decide(this.record, name, choose) : choose(setup.clock.now());
    execution.record({ type: 'fact', key: this.record.key, name, value });
    return value;
  }

  /**
   * As `decide`, for work outside a pod. It runs at least once, and must return its failures rather than throw.
   * A retry does it again if an edit has changed its `basis`.
   */
  async perform<T>(name: string, work: (world: World, signal: AbortSignal) => Promise<T>, basis?: Basis): Promise<T> {
    const execution = this[EXECUTION];
    if (this.record.facts?.has(name)) return this.record.facts.get(name) as T;
    if (execution.rehearsal) return execution.rehearsal.perform(this.record, name, basis);
    const done = await execution.effect(async () => ({ value: await work(execution.setup.world, this.signal) }));
    return done ? this.decide(name, () => done.value) : frozen();
  }

  /**
   * Gives `fresh`, which is on its way into the fact `name` and may have come from the clock or chance. A retry gets
   * what the fact held before instead, unless an edit has changed the `basis`. `part` finds the value in the fact.
   */
  steady<T>(name: string, fresh: T, basis: Basis, part?: (fact: unknown) => T | undefined): T {
    const { rehearsal } = this[EXECUTION];
    return rehearsal ? rehearsal.steady(this.record, name, fresh, basis, part) : fresh;
  }

  /** Names the segments of all the children that may start, so that a retry can tell which an edit has removed. */
  expect(segments: () => Iterable<string>): void {
    this[EXECUTION].rehearsal?.expect(this.record, segments);
  }

  /** Sets a run-wide value, at most once per node and name, so that replay can't undo a later node's value. */
  share(name: string, value: unknown): void {
    if (this.record.facts?.has(sharedFact(name))) return;
    this[EXECUTION].record({ type: 'share', key: this.record.key, name, value });
  }

  /** Leaves something for the status to show. The last note of a name wins, and no decision may depend on one. */
  note(name: string, value: unknown): void {
    this[EXECUTION].record({ type: 'note', key: this.record.key, name, value });
  }

  /** Runs `body` in the same node, under a signal that the given ones abort and that `body` may abort too. */
  async under<T>(
    signals: readonly AbortSignal[],
    body: (scope: Scope, interrupt: (why: Interruption) => void) => Promise<T>,
  ): Promise<T> {
    const controller = new AbortController();
    const links = [...signals, this[EXECUTION].ending].map((signal) => follow(controller, signal));
    try {
      return await body(new Scope(this[EXECUTION], this.record, controller.signal), (why) => controller.abort(why));
    } finally {
      for (const unlink of links) unlink();
    }
  }
}
