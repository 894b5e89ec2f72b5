// An exported Workflow as the history that its nodes imply. Upstream's `children` mean "runs next", so the tree is
// found from the nodes' names, each of which extends that of the node around it.
import { timeAt } from '../../dialect/explain/exported.ts';
import { ALIASES_NOTE } from '../../dialect/explain/inquiry.ts';
import { History, wentWrong, type NamedValue, type NodeRecord } from '../../kernel/index.ts';
import { itemsAt, nodeAt, scalarAt, type Node, type Resource } from '../../manifests/index.ts';
import type { ContainerResult } from '../../pod/index.ts';
import { GLOBAL_PARAMETER, infoOf, isLoop, outcomeOf, type NodeInfo, type NodeOutcome } from '../model/journal.ts';
import { gather } from '../run/loop.ts';

export interface Recollection {
  readonly history: History;
  /** Each node as the export has it. */
  readonly evidence: ReadonlyMap<NodeRecord, Node>;
}

interface Attachment {
  readonly parent: NodeRecord | undefined;
  readonly label: string;
  readonly info?: NodeInfo;
}

const PHASES = new Map<string | undefined, NodeOutcome['phase']>([
  ['Succeeded', 'succeeded'],
  ['Failed', 'failed'],
  ['Error', 'error'],
  ['Skipped', 'skipped'],
  ['Omitted', 'skipped'],
]);

export function recall(resource: Resource, nodes: readonly Node[]): Recollection {
  const tree = new Tree(resource);
  const nameOf = (node: Node) => scalarAt(node, 'name') ?? '';
  // A name is longer than those that it extends, and attempts come out in order.
  const ordered = nodes
    .map((node) => [nameOf(node), node] as const)
    .sort(([a], [b]) => a.length - b.length || Number(a > b) - Number(a < b));
  for (const [name, node] of ordered) tree.add(name, node);
  return tree.finish();
}

class Tree {
  readonly #history = new History();
  readonly #evidence = new Map<NodeRecord, Node>();
  readonly #byName = new Map<string, NodeRecord>();
  readonly #byId = new Map<string | undefined, readonly [name: string, record: NodeRecord]>();
  readonly #root: NodeRecord;

  constructor({ name, generateName, node }: Resource) {
    const status = nodeAt(node, 'status');
    this.#root = this.#start({ parent: undefined, label: (name ?? generateName)?.value ?? '' }, 'Workflow', status);
    this.#root.outcome = exportedOutcome(status);
    for (const { name: global, value } of valuesAt(status, 'outputs')) {
      this.#history.shared.set(GLOBAL_PARAMETER + global, value);
    }
  }

  add(name: string, node: Node): void {
    const type = scalarAt(node, 'type') ?? 'Pod';
    if (type === 'StepGroup') return;
    if (type === 'Container') return this.#addContainer(name, node);
    const attachment = this.#attachmentOf(name, node);
    const [refName, template] = [scalarAt(node, 'templateRef', 'name'), scalarAt(node, 'templateRef', 'template')];
    const info = { ...attachment.info, template: scalarAt(node, 'templateName') };
    const templateRef =
      refName && template
        ? { name: refName, template, clusterScope: scalarAt(node, 'templateRef', 'clusterScope') === 'true' }
        : undefined;
    const record = this.#start({ ...attachment, info: { ...info, templateRef } }, type, node);
    const id = scalarAt(node, 'id');
    const facts = new Map<string, unknown>([['inputs', valuesAt(node, 'inputs')]]);
    const memo = nodeAt(node, 'memoizationStatus');
    if (memo)
      facts.set('memo', {
        hit: scalarAt(memo, 'hit') === 'true',
        key: scalarAt(memo, 'key'),
        cacheName: scalarAt(memo, 'cacheName'),
      });
    const lock = scalarAt(node, 'synchronizationStatus', 'waiting');
    const outcome = exportedOutcome(node);
    const exitCode = outcome?.result.outputs?.exitCode;
    const podName = id?.replace(/-(\d+)$/, (_, hash: string) => `-${template ?? info.template}-${hash}`);
    Object.assign(record, {
      facts,
      outcome,
      notes: new Map([[ALIASES_NOTE, [id, name, podName, scalarAt(node, 'displayName')]]]),
      finishedAt: outcome && timeAt(node, 'finishedAt'),
      waiting: lock && !outcome ? { reason: `waiting for ${lock}` } : undefined,
      ip: scalarAt(node, 'podIP'),
    });
    if (type === 'Pod' && outcome && exitCode !== undefined) addContainer(record, 'main', Number(exitCode));
    this.#evidence.set(record, node);
    this.#byName.set(name, record);
    this.#byId.set(id, [name, record]);
  }

  finish(): Recollection {
    for (const record of this.#history.nodes.values()) {
      if (!isLoop(record)) continue;
      const items = record.children.filter((node) => infoOf(node).hookOf === undefined);
      const ends = items.sort((a, b) => (itemIndexOf(a) ?? 0) - (itemIndexOf(b) ?? 0)).map(outcomeOf);
      if (ends.length === 0 || ends.includes(undefined)) continue;
      const phase = record.outcome?.phase ?? ends.find((end) => end && wentWrong(end))?.phase ?? 'succeeded';
      record.outcome = { ...record.outcome, phase, result: { gathered: gather(ends) } };
    }
    return { history: this.#history, evidence: this.#evidence };
  }

  #attachmentOf(name: string, node: Node): Attachment {
    const boundary = this.#byId.get(scalarAt(node, 'boundaryID'));
    const [, retried = '', attempt] = /^(.*)(\(\d+\))$/s.exec(name) ?? [];
    const retry = this.#byName.get(retried);
    if (retry?.kind === 'Retry') return { parent: retry, label: retry.name + attempt };
    const [, hooked = '', suffix] = /^(.*?)(\.onExit|\.hooks\.[^.]+)$/s.exec(name) ?? [];
    const owner = this.#byName.get(hooked);
    if (owner && owner !== boundary?.[1])
      return { parent: owner.parent, label: owner.name + suffix, info: { hookOf: owner.name } };
    if (!boundary || !name.startsWith(boundary[0])) return { parent: this.#root, label: name };
    const [, group, label = name] = /^(?:\[(\d+)\])?\.(.*)$/s.exec(name.slice(boundary[0].length)) ?? [];
    const info = { group: group === undefined ? undefined : Number(group) };
    const [, call] = /^([^(]+)\(\d+:/.exec(label) ?? [];
    if (call === undefined) return { parent: boundary[1], label, info };
    const loopName = name.slice(0, name.length - label.length) + call;
    const loop =
      this.#byName.get(loopName) ?? this.#start({ parent: boundary[1], label: call, info }, 'StepLoop', node);
    this.#byName.set(loopName, loop);
    return { parent: loop, label };
  }

  #start({ parent, label: name, info }: Attachment, kind: string, node: Node | undefined): NodeRecord {
    const key = `#${this.#history.nodes.size}`;
    const isEntrypoint = parent !== undefined && !parent.parent && name === parent.name;
    const transparent = isEntrypoint && (kind === 'Steps' || kind === 'DAG');
    this.#history.apply({
      type: 'start',
      key,
      parent: parent?.key,
      name,
      kind,
      transparent,
      info,
      at: timeAt(node, 'startedAt'),
    });
    return this.#history.node(key);
  }

  #addContainer(name: string, node: Node): void {
    const dot = name.lastIndexOf('.');
    const pod = this.#byName.get(name.slice(0, dot));
    const [, exitCode] = /exit code (\d+)/.exec(scalarAt(node, 'message') ?? '') ?? [];
    if (pod && exitCode) addContainer(pod, name.slice(dot + 1), Number(exitCode));
  }
}

function addContainer(record: NodeRecord, name: string, exitCode: number): void {
  const outcome = record.outcome?.phase === 'succeeded' ? 'succeeded' : 'failed';
  const label = `${record.name}/${name}`;
  const container: ContainerResult = {
    name,
    label,
    role: 'main',
    state: 'exited',
    exitCode,
    blamed: outcome === 'failed',
  };
  record.pod = {
    outcome,
    containers: [...(record.pod?.containers.filter((other) => other.name !== name) ?? []), container],
  };
}

function exportedOutcome(node: Node | undefined): NodeOutcome | undefined {
  const [written, message] = [scalarAt(node, 'phase'), scalarAt(node, 'message')];
  const phase = PHASES.get(written);
  const [result, exitCode] = [scalarAt(node, 'outputs', 'result'), scalarAt(node, 'outputs', 'exitCode')];
  const outputs = { parameters: valuesAt(node, 'outputs'), result, exitCode };
  const omitted = written === 'Omitted' || undefined;
  const empty = (phase === 'skipped' && /empty params/.test(message ?? '')) || undefined;
  return phase && { phase, message: message?.replace(/\s+/g, ' ').trim(), result: { outputs, omitted, empty } };
}

function valuesAt(node: Node | undefined, field: string): (NamedValue & { readonly globalName?: string })[] {
  return itemsAt(node, field, 'parameters').flatMap((parameter) => {
    const [name, value] = [scalarAt(parameter, 'name'), scalarAt(parameter, 'value')];
    return name === undefined || value === undefined
      ? []
      : { name, value, globalName: scalarAt(parameter, 'globalName') };
  });
}

export function itemIndexOf({ name }: NodeRecord): number | undefined {
  const [, index] = /^[^(]*\((\d+):/.exec(name) ?? [];
  return index === undefined ? undefined : Number(index);
}
