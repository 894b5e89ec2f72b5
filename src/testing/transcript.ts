// What happened in a test's run, in the terms that its assertions use.
import type { Blueprint, Call, NodeValues, Position, Step } from '../dialect/index.ts';
import { History, withAllBelow, type JournalEvent, type NamedValue, type NodeRecord } from '../kernel/index.ts';
import { fits, pathOf, Positions, type Selection } from '../mocks/index.ts';
import type { ContainerResult, PodAttempt } from '../pod/index.ts';
import { matchesWildcard } from '../text/index.ts';

/** One time that the run came to a task, an item of a loop or a step. */
export interface Occurrence {
  readonly node: NodeRecord;
  readonly position?: Position;
  readonly path: string;
  readonly phase: string;
  readonly wasSkipped: boolean;
  readonly message: string;
  readonly params: readonly NamedValue[];
  readonly outputs: readonly NamedValue[];
  readonly attempts: number;
  readonly exitCode?: number;
  readonly elapsedMs: number;
  /** Its place among all that happened. */
  readonly startedAs: number;
  readonly endedAs: number;
  /** Set on a loop, in item order. */
  readonly items?: readonly Occurrence[];
  logs(): string;
}

export interface Visit {
  readonly node: NodeRecord;
  readonly position: Position;
}

interface Chunk {
  /** Its place among all that was printed. */
  readonly order: number;
  readonly key: string;
  readonly container: string;
  readonly bytes: Buffer;
}

export class Transcript {
  history = new History();
  readonly blueprint: Blueprint;
  readonly #valuesOf: (node: NodeRecord, history: History) => NodeValues;
  /** By the node's key. */
  readonly #chunks = new Map<string, Chunk[]>();
  #chunkCount = 0;
  /** By `TYPE KEY [CONTAINER]`. */
  readonly #sequence = new Map<string, number>();
  #visits: Map<NodeRecord, Visit> | undefined;

  constructor(blueprint: Blueprint, valuesOf: (node: NodeRecord, history: History) => NodeValues) {
    this.blueprint = blueprint;
    this.#valuesOf = valuesOf;
  }

  see(event: JournalEvent, history: History): void {
    this.history = history;
    const sequence = this.#sequence;
    // Those that wait for a daemon go on when it is ready.
    if (event.type === 'start' || event.type === 'end' || event.type === 'ready')
      sequence.set(`${event.type} ${event.key}`, sequence.size);
    if (event.type === 'container') sequence.set(`start ${event.key} ${event.name}`, sequence.size);
    if (event.type === 'containerEnd') sequence.set(`end ${event.key} ${event.result.name}`, sequence.size);
  }

  openLog(key: string, container: string): ReturnType<PodAttempt['openLog']> {
    const chunks = this.#chunks.get(key) ?? [];
    this.#chunks.set(key, chunks);
    const write = (bytes: Buffer) => void chunks.push({ order: this.#chunkCount++, key, container, bytes });
    return { write: (_, bytes) => write(Buffer.from(bytes)), end: () => undefined };
  }

  /** The nodes that stand for a call or for one of its items, but not for an attempt. */
  get visits(): ReadonlyMap<NodeRecord, Visit> {
    if (this.#visits) return this.#visits;
    const positions = new Positions(this.blueprint);
    const visits = [...this.history.nodes.values()].flatMap((node) => {
      const position = positions.of(node);
      return position && position.attempt === undefined ? [[node, { node, position }] as const] : [];
    });
    return (this.#visits = new Map(visits));
  }

  get run(): Occurrence | undefined {
    const { root } = this.history;
    return root && this.#ofNode(root, 'the run');
  }

  /** Those that a selection names, in a list for each task or step that it could name. */
  find(selection: Selection, { anyItem = false } = {}): Occurrence[][] {
    const groups = new Map<Call | Step, Occurrence[]>(selection.targets.map(({ call }) => [call, []]));
    const wantsItem = selection.calls.at(-1)?.item !== undefined || selection.step !== undefined;
    for (const visit of this.visits.values()) {
      const { position } = visit;
      const group = groups.get(position.call);
      if (!group || !fits(selection, position, { anyItem })) continue;
      if (
        !anyItem &&
        (wantsItem ? this.#itemsOf(visit).length > 0 : position.item !== undefined && position.call.loop !== undefined)
      )
        continue;
      if (selection.step === undefined) group.push(this.#ofVisit(visit));
      else {
        const steps = position.callee.steps.filter(({ name }) => matchesWildcard(selection.step ?? '', name));
        for (const [index, step] of steps.entries()) {
          const list = index === 0 ? group : (groups.get(step) ?? []);
          if (index > 0) groups.set(step, list);
          list.push(this.#ofStep(visit, step));
        }
      }
    }
    return [...groups.values()].map(inItemOrder);
  }

  #itemsOf({ node, position }: Visit): Visit[] {
    if (position.call.loop === undefined || position.item !== undefined) return [];
    const items = node.children
      .flatMap((child) => this.visits.get(child) ?? [])
      .filter((item) => item.position.call === position.call);
    return items.sort((a, b) => (a.position.item ?? 0) - (b.position.item ?? 0));
  }

  #ofVisit(visit: Visit): Occurrence {
    const { node, position } = visit;
    const isLoop = position.call.loop !== undefined && position.item === undefined;
    const items = isLoop ? this.#itemsOf(visit).map((item) => this.#ofVisit(item)) : undefined;
    const whole = this.#ofNode(node, pathOf(position));
    const isIdle = items !== undefined && items.length > 0 && items.every(({ wasSkipped }) => wasSkipped);
    return { ...whole, position, items, ...(isIdle && { phase: 'Skipped', wasSkipped: true }) };
  }

  #attemptsOf(node: NodeRecord): NodeRecord[] {
    const attempts = this.visits.has(node) ? node.children.filter((child) => !this.visits.has(child)) : [];
    return attempts.length > 0 ? attempts : [node];
  }

  #ofNode(node: NodeRecord, path: string): Occurrence {
    const { inputs, outputs } = this.#valuesOf(node, this.history);
    const attempts = this.#attemptsOf(node);
    const containers = attempts.at(-1)?.pod?.containers.filter(({ role }) => role !== 'sidecar') ?? [];
    const wasSkipped = node.outcome?.phase === 'skipped';
    return {
      node,
      path,
      phase: this.blueprint.phaseOf(node),
      wasSkipped,
      message: node.outcome?.message ?? '',
      params: inputs,
      outputs,
      attempts: wasSkipped ? 0 : attempts.length,
      exitCode: (
        containers.find(({ blamed }) => blamed) ?? containers.findLast(({ exitCode }) => exitCode !== undefined)
      )?.exitCode,
      elapsedMs: (node.finishedAt ?? node.startedAt) - node.startedAt,
      ...this.#placeOf(node.key),
      logs: () => this.#logsOf(node),
    };
  }

  #ofStep({ node, position }: Visit, { name: step, container }: Step): Occurrence {
    const attempts = this.#attemptsOf(node);
    const resultIn = ({ pod }: NodeRecord) => pod?.containers.find(({ name }) => name === container);
    const last = attempts.at(-1) ?? node;
    const result = resultIn(last);
    const phase = phaseOfStep(result);
    return {
      node,
      position,
      path: `${pathOf(position)}/${step}`,
      phase,
      wasSkipped: phase === 'Skipped',
      message: (result?.blamed ? last.pod?.message : undefined) ?? '',
      params: this.#valuesOf(node, this.history).inputs,
      outputs: result?.outputs ?? [],
      attempts: attempts.filter((attempt) => phaseOfStep(resultIn(attempt)) !== 'Skipped').length,
      exitCode: result?.exitCode,
      elapsedMs: (result?.finishedAt ?? 0) - (result?.startedAt ?? 0),
      ...this.#placeOf(last.key, container),
      logs: () => this.#logsOf(node, container),
    };
  }

  #placeOf(key: string, container?: string): Pick<Occurrence, 'startedAs' | 'endedAs'> {
    const of = (type: string) =>
      this.#sequence.get(`${type} ${key} ${container}`) ?? this.#sequence.get(`${type} ${key}`);
    return { startedAs: of('start') ?? Infinity, endedAs: of('ready') ?? of('end') ?? Infinity };
  }

  #logsOf(node: NodeRecord, container?: string): string {
    const chunks = [...withAllBelow([node])]
      .flatMap(({ key }) => this.#chunks.get(key) ?? [])
      .filter((chunk) => (container ?? chunk.container) === chunk.container)
      .sort((a, b) => a.order - b.order);
    // A mock's text needs no line break at its end, but two steps' must not run together.
    const pieces = chunks.flatMap((chunk, index, all) => {
      const next = all[index + 1];
      const goesOn = !next || (next.key === chunk.key && next.container === chunk.container);
      return goesOn || chunk.bytes.at(-1) === 10 ? chunk.bytes : [chunk.bytes, Buffer.from('\n')];
    });
    return Buffer.concat(pieces).toString().replace(/\n$/, '');
  }
}

function phaseOfStep(result: ContainerResult | undefined): string {
  if (!result || (result.state === 'skipped' && !result.blamed) || result.state === 'guarded') return 'Skipped';
  const isRetired = result.role === 'sidecar' && result.state === 'stopped';
  return isRetired || (result.state === 'exited' && result.exitCode === 0) ? 'Succeeded' : 'Failed';
}

/** Items end in any order, but read best in their own. */
function inItemOrder(group: readonly Occurrence[]): Occurrence[] {
  const keyOf = ({ path }: Occurrence) =>
    [...path.matchAll(/\[(\d+)\]/g)].map(([, item = '']) => item.padStart(9, '0')).join();
  return group
    .map((each) => [keyOf(each), each] as const)
    .sort(([a], [b]) => Number(a > b) - Number(a < b))
    .map(([, each]) => each);
}
