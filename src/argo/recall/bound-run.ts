// Binds a history's nodes to their calls and templates, and gives each the frames that it saw, so that the table of
// variables answers as it did in the run.
import { hasStarted, unstartedNode, type RecordedRun } from '../../dialect/explain/inquiry.ts';
import { byName, ifKnown, perObject } from '../../dialect/index.ts';
import type { NodeRecord } from '../../kernel/index.ts';
import { spanOf } from '../../manifests/index.ts';
import type { ConfigSource } from '../../pod/index.ts';
import { infoOf, isLoop, outcomeOf, phaseOf, recorded } from '../model/journal.ts';
import {
  argumentsOf,
  callsOf,
  EXIT,
  frameOf,
  hooksOf,
  isLooped,
  spanOfHook,
  type HookCall,
} from '../model/template.ts';
import type { Callee, Caller, Workflow } from '../model/workflow.ts';
import { NOTHING, over, type Bindings, type CallView } from '../references/bindings.ts';
import { resolveString } from '../references/resolve.ts';
import { itemFrame, itemsAgain, itemSuffix, type Items } from '../run/items.ts';
import { viewOf } from '../run/values/call-view.ts';
import { inputDefinition, type Supply } from '../run/values/inputs.ts';
import type { Call, Template } from '../schema/template.ts';
import { itemIndexOf } from './export.ts';
import { globalsSeenBy, recordedOrElse, unknownItem, workflowBindings } from './frames.ts';

/** A node, and as much of its definition as is at hand. */
export interface BoundNode {
  readonly node: NodeRecord;
  /** The steps or dag template in which its call is written, or else the workflow. */
  readonly owner?: BoundNode;
  readonly call?: Call;
  readonly hook?: HookCall & { readonly name: string };
  /** Its arguments, and what they and its `when` see. */
  readonly supply: Supply;
  readonly callee?: Callee;
  /** What its template sees. */
  readonly bindings: Bindings;
}

const callsByName = perObject((template: Template) => byName(callsOf(template)));

export class BoundRun {
  readonly workflow: Workflow;
  readonly run: RecordedRun;
  readonly config: ConfigSource;
  readonly #known = new Map<NodeRecord, BoundNode>();
  readonly #items = new Map<NodeRecord, Items | undefined>();
  readonly #childrenOf = perObject(({ children }: NodeRecord) => new Map(children.map((child) => [child.name, child])));

  constructor(workflow: Workflow, run: RecordedRun, config: ConfigSource) {
    this.workflow = workflow;
    this.run = run;
    this.config = config;
  }

  of(node: NodeRecord): BoundNode {
    // From the outside in, since templates may nest deeper than the call stack.
    const unbound: NodeRecord[] = [];
    for (let at = node.parent; at && !this.#known.has(at); at = at.parent) unbound.push(at);
    for (const at of unbound.reverse()) this.#known.set(at, this.#bind(at));
    const bound = this.#known.get(node) ?? this.#bind(node);
    this.#known.set(node, bound);
    return bound;
  }

  childNamed(parent: NodeRecord, name: string): NodeRecord | undefined {
    return this.#childrenOf(parent).get(name);
  }

  itemsOf(loop: NodeRecord): Items | undefined {
    if (!this.#items.has(loop)) {
      const { call, supply } = this.of(loop);
      this.#items.set(loop, call && ifKnown(() => itemsAgain(call, supply.bindings, loop.facts?.get('items'))));
    }
    return this.#items.get(loop);
  }

  /** What the calls and the outputs of a steps or dag template see. */
  inside({ node, callee, bindings }: BoundNode): Bindings {
    if (!callee || !(callee.template.steps ?? callee.template.dag)) return bindings;
    const names = callsByName(callee.template);
    const get = (name: string) => {
      const child = this.childNamed(node, name);
      return child && this.#viewOf(child);
    };
    const frame = frameOf(callee.template);
    return { ...bindings, [frame]: over({ get, keys: () => names.keys() }, bindings[frame]) };
  }

  unstartedIn(node: NodeRecord): NodeRecord[] {
    if (!node.parent)
      return node.children.length > 0 ? [] : [{ ...unstartedNode(node, node.name, 'Steps'), transparent: true }];
    if (node.kind === 'Retry' || node.kind === 'Pod') return [];
    if (isLoop(node)) return this.#unstartedItems(node);
    const { callee } = this.of(node);
    if (!callee || (!hasStarted(node) && this.#recurs(node))) return [];
    return callsOf(callee.template)
      .filter(({ name }) => !this.childNamed(node, name.value))
      .map((call) => unstartedNode(node, call.name.value, isLooped(call) ? 'TaskGroup' : 'Steps'));
  }

  #unstartedItems(loop: NodeRecord): NodeRecord[] {
    const items = this.itemsOf(loop);
    if (!items) return [];
    const started = new Set(loop.children.map(itemIndexOf));
    return Array.from({ length: items.count }, (_, index) => index)
      .filter((index) => !started.has(index))
      .map((index) => unstartedNode(loop, loop.name + itemSuffix(index, items.at(index)), 'Steps'));
  }

  /** A template that calls itself would have unstarted nodes without end. */
  #recurs(node: NodeRecord): boolean {
    const { callee } = this.of(node);
    for (let at = node.parent; at; at = at.parent) if (!isLoop(at) && this.of(at).callee === callee) return true;
    return false;
  }

  #viewOf(node: NodeRecord): CallView {
    const { startedAt, finishedAt = startedAt } = node;
    const outcome = outcomeOf(node);
    const ended = outcome && { ...outcome, result: { ...outcome.result, ip: undefined }, startedAt, finishedAt };
    const { callee, bindings } = this.of(node);
    const view = viewOf({ id: '', status: 'Running', ended, callee }, bindings);
    return { ...view, id: null, hostNodeName: null, ip: node.ip ?? null };
  }

  #bind(node: NodeRecord): BoundNode {
    const { workflow } = this;
    const { parent } = node;
    if (!parent) {
      const bindings = workflowBindings(workflow, this.run.identity, node, this.config);
      return { node, bindings, supply: { values: undefined, bindings, span: spanOf(workflow.spec) } };
    }
    const above = this.of(parent);
    if (parent.kind === 'Retry') {
      const retries = String(parent.children.indexOf(node));
      const retry = { retries, exitCode: '', status: '', duration: '', message: '' };
      return { ...above, node, bindings: { ...above.bindings, retry } };
    }
    const { hookOf } = infoOf(node);
    const hooked = hookOf === undefined ? undefined : this.childNamed(parent, hookOf);
    if (hooked) return this.#bindHook(node, this.of(hooked));
    if (!parent.parent) {
      const span = workflow.spec.entrypoint?.span ?? above.supply.span;
      const bindings = { ...above.bindings, outcome: { status: 'Running' } };
      return this.#enter(
        { node, owner: above },
        { template: workflow.spec.entrypoint },
        { values: undefined, bindings, span },
      );
    }
    if (isLoop(parent)) {
      const [items, index = Infinity] = [this.itemsOf(parent), itemIndexOf(node)];
      const item = items && index < items.count ? itemFrame(items.at(index), false) : unknownItem(above.supply.span);
      const supply = { ...above.supply, bindings: { ...above.supply.bindings, item } };
      return this.#enter({ node, owner: above.owner, call: above.call }, above.call ?? {}, supply);
    }
    return this.#bindCall(node, above);
  }

  #bindCall(node: NodeRecord, above: BoundNode): BoundNode {
    const bindings = this.inside(above);
    const calls = above.callee ? callsByName(above.callee.template) : new Map<string, Call>();
    const call =
      calls.get(node.name) ??
      [...calls.values()].find(({ name }) => ifKnown(() => resolveString(name, bindings)) === node.name);
    const span = call?.name.span ?? above.supply.span;
    const seen = call && isLooped(call) ? { ...bindings, item: unknownItem(span) } : bindings;
    const supply = { values: call?.arguments ?? {}, bindings: seen, span };
    return this.#enter({ node, owner: above, call }, call ?? {}, supply);
  }

  #bindHook(node: NodeRecord, hooked: BoundNode): BoundNode {
    const suffix = node.name.slice(hooked.node.name.length);
    const name = suffix === '.onExit' ? EXIT : suffix.slice('.hooks.'.length);
    const hook = hooksOf(hooked.call ?? this.workflow.spec).get(name) ?? {};
    const ended = outcomeOf(hooked.node);
    const outcome = hooked.call || !ended ? hooked.supply.bindings.outcome : { status: phaseOf(ended) };
    const span = spanOfHook(hook) ?? hooked.supply.span;
    const supply = { values: argumentsOf(name, hook), bindings: { ...hooked.supply.bindings, outcome }, span };
    return this.#enter({ node, owner: hooked.owner, hook: { ...hook, name } }, hook, supply);
  }

  #enter(known: Pick<BoundNode, 'node' | 'owner' | 'call' | 'hook'>, caller: Caller, given: Supply): BoundNode {
    const { node, owner } = known;
    const around = { ...given.bindings, globals: globalsSeenBy(node, this.run.history) };
    const supply = { ...given, bindings: around };
    const info = infoOf(node);
    // A name that was computed may not come out the same again.
    const recordedName = (name: unknown) =>
      name === caller.templateRef?.name ? info.templateRef?.name : (info.templateRef?.template ?? info.template);
    const home = owner?.callee?.home ?? this.workflow.home;
    const callee = ifKnown(() =>
      this.workflow.calleeOf(
        caller,
        home,
        (name) => (name.value.includes('{{') && recordedName(name)) || resolveString(name, around),
      ),
    );
    const { workflow, globals, outcome, inputs } = around;
    const declared = new Map(callee?.template.inputs?.parameters?.map((input) => [input.name.value, input]));
    const parameters = recordedOrElse(recorded(node, 'inputs'), declared, (input) =>
      inputDefinition(input, supply, bindings, this.config)?.compute(),
    );
    const bindings: Bindings = {
      ...(caller.inline ? around : { workflow, globals, outcome }),
      inputs: { parameters: over(parameters, caller.inline && inputs?.parameters), artifacts: NOTHING },
    };
    return { ...known, supply, callee, bindings };
  }
}
