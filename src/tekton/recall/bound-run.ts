// Binds a history's nodes to their definitions as the interpreter did, so that every text resolves as it did then.
import { identityOf } from '../../dialect/explain/exported.ts';
import { unstartedNode } from '../../dialect/explain/inquiry.ts';
import { configSourceFor, type StartOptions } from '../../dialect/index.ts';
import { shortName } from '../../dialect/node-paths.ts';
import type { NodeRecord } from '../../kernel/index.ts';
import { itemsAt, Report, type Resource } from '../../manifests/index.ts';
import type { GivenParam, Setup } from '../bind/call.ts';
import { combinationsOf, type Combination } from '../bind/matrix.ts';
import { outermostCall } from '../bind/outermost.ts';
import { bindingsOfTask, bindPipeline, type BoundPipeline, type PipelineCall } from '../bind/pipeline.ts';
import {
  conditionCallsOf,
  pipelineCallOf,
  pipelineOf,
  taskCallOf,
  taskOf,
  type Child,
  type TaskSite,
} from '../bind/pipeline-task.ts';
import { bindTask, type BoundTask } from '../bind/task.ts';
import { endingOf, type TaskEnding } from '../journal.ts';
import { combinationIdentity, type Identity } from '../names.ts';
import { statusOfTasks } from '../run/pipeline/verdict.ts';
import { allTasksOf, isMatrixed } from '../schema/pipeline.ts';
import type { PipelineProgress } from '../variables/bindings.ts';
import { dataValue } from '../variables/value.ts';
import { dataIn, type Evidence } from './export.ts';
import { pin } from './recorded-definitions.ts';

/** A node, and as much of its definition as is at hand. */
export interface BoundNode {
  readonly node: NodeRecord;
  /** The pipeline task that it belongs to, and the node of that pipeline. */
  readonly site?: TaskSite & { readonly owner: BoundNode; readonly combination?: Combination };
  readonly task?: BoundTask;
  readonly pipeline?: BoundPipeline;
  readonly evidence?: Evidence;
}

export class BoundRun {
  readonly #resource: Resource;
  readonly #identity: Identity;
  readonly #setup: Setup;
  readonly #evidence: ReadonlyMap<NodeRecord, Evidence> | undefined;
  readonly #known = new Map<NodeRecord, BoundNode>();
  readonly #combinations = new WeakMap<object, Combination[]>();

  constructor(resource: Resource, identity: Identity, setup: Setup, evidence?: ReadonlyMap<NodeRecord, Evidence>) {
    this.#resource = resource;
    this.#identity = identity;
    this.#setup = setup;
    this.#evidence = evidence;
  }

  of(node: NodeRecord): BoundNode {
    const bound = this.#known.get(node) ?? { ...this.#bind(node), node, evidence: this.#evidence?.get(node) };
    this.#known.set(node, bound);
    return bound;
  }

  unstartedIn(node: NodeRecord): NodeRecord[] {
    if (node.kind !== 'PipelineRun' && node.kind !== 'Matrix') return [];
    const { pipeline, site } = this.of(node);
    const started = new Set(node.children.map(shortName));
    const tasks = pipeline ? allTasksOf(pipeline.call.definition.spec) : [];
    const planned =
      node.kind === 'Matrix' && site
        ? this.#combinationsOf(site).map((_, index) => unstartedNode(node, `${node.name}-${index}`, 'TaskRun'))
        : tasks.map((task) => unstartedNode(node, task.name.value, isMatrixed(task) ? 'Matrix' : 'TaskRun'));
    return planned.filter(({ name }) => !started.has(name));
  }

  #bind(node: NodeRecord): Omit<BoundNode, 'node'> {
    const setup = this.#setup;
    if (!node.parent) {
      const outermost = outermostCall(this.#resource, setup, this.#identity);
      if (outermost?.kind === 'PipelineRun') return { pipeline: this.#pipeline(outermost.call, node) };
      return { task: outermost && bindTask(outermost.call, setup, 0) };
    }
    const above = this.of(node.parent);
    const { site, task, pipeline } = above;
    if (node.kind === 'Attempt')
      return { site, task: task && bindTask(task.call, setup, node.parent.children.indexOf(node)) };
    if (node.kind === 'Condition') {
      const call = site && conditionCallsOf(site)[indexOf(node)];
      return { site, task: call && bindTask(call, setup, 0) };
    }
    if (node.parent.kind === 'Matrix')
      return site ? this.#child(node, { ...site, combination: this.#combinationsOf(site)[indexOf(node)] }) : {};
    const written = pipeline?.facts.tasks.get(node.name) ?? pipeline?.facts.finally.get(node.name);
    if (!pipeline || !written) return {};
    const at = bindingsOfTask(pipeline, written);
    // A result that an export lacks is unknown, and not the text of its reference.
    const keepUnresolved = at.keepUnresolved && !this.#evidence;
    const own = { pipeline, task: written, at: { ...at, keepUnresolved }, owner: above };
    return node.kind === 'Matrix' ? { site: own } : this.#child(node, own);
  }

  #child(node: NodeRecord, site: NonNullable<BoundNode['site']>): Omit<BoundNode, 'node'> {
    const setup = this.#setup;
    const evidence = this.#evidence?.get(node);
    const identity = evidence ? recordedIdentity(evidence, this.#identity) : identityIn(node, site);
    const child: Child = { ...site, combination: site.combination ?? new Map(), identity };
    if (evidence && site.task.taskRef) pin('Task', site.task.taskRef, evidence, this.#resource, setup);
    const [definition, nested] = [taskOf(child), pipelineOf(child)];
    if (nested) return { site, pipeline: this.#pipeline(pipelineCallOf(child, nested), node) };
    if (!definition) return { site };
    const call = taskCallOf(child, definition);
    return { site, task: bindTask({ ...call, params: withRecorded(call.params, evidence) }, setup, 0) };
  }

  #pipeline(call: PipelineCall, node: NodeRecord): BoundPipeline {
    return bindPipeline(call, this.#setup, progressOf(call, node));
  }

  #combinationsOf({ task, at }: TaskSite): Combination[] {
    const combinations = this.#combinations.get(at) ?? combinationsOf(task, at);
    this.#combinations.set(at, combinations);
    return combinations;
  }
}

function recordedIdentity({ name, resource }: Evidence, { namespace }: Identity): Identity {
  return resource ? identityOf(resource) : { name, namespace, uid: '' };
}

function identityIn(node: NodeRecord, site: TaskSite): Identity | undefined {
  const { identity } = site.pipeline.call;
  const count = node.parent?.kind === 'Matrix' ? node.parent.children.length : 1;
  return identity && combinationIdentity(identity, site.task.name.value, count > 1 ? indexOf(node) : 0, count);
}

export function indexOf(node: NodeRecord): number {
  return Number(/(?<!\d)\d+$/.exec(shortName(node))?.[0]);
}

export function progressOf({ definition }: PipelineCall, node: NodeRecord) {
  const ended = new Map<string, TaskEnding>();
  for (const child of node.children) {
    const ending = endingOf<TaskEnding>(child);
    if (ending) ended.set(child.name, ending);
  }
  const { tasks = [] } = definition.spec;
  const endings = tasks.flatMap(({ name }) => ended.get(name.value) ?? []);
  return {
    ended,
    status: endings.length === tasks.length ? statusOfTasks(endings) : undefined,
  } satisfies PipelineProgress;
}

/** What an exported TaskRun got is so, whatever the files say now. */
export function withRecorded(given: ReadonlyMap<string, GivenParam>, evidence: Evidence | undefined) {
  const params = new Map(given);
  for (const { name, value, node } of dataIn(itemsAt(evidence?.resource?.node, 'spec', 'params'))) {
    params.set(name, { span: node, ...given.get(name), value: () => dataValue(value) });
  }
  return params;
}

/** The setup of a run, in which nobody hears of faults. */
export function lookingBack(resource: Resource, options: StartOptions, checking: Setup): Setup {
  const config = configSourceFor(resource, checking.definitions.library, new Report());
  return { ...checking, report: new Report(), run: { resource, options, config } };
}
