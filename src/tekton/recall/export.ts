// An exported PipelineRun or TaskRun, as the history that its status implies.
import { timeAt } from '../../dialect/explain/exported.ts';
import { ALIASES_NOTE, UNRECORDED_NOTE } from '../../dialect/explain/inquiry.ts';
import { nonEmpty } from '../../dialect/index.ts';
import { History, type NodeRecord, type Outcome } from '../../kernel/index.ts';
import {
  entriesAt,
  isScalar,
  itemsAt,
  nodeAt,
  scalarAt,
  toJson,
  type Library,
  type Node,
  type Resource,
} from '../../manifests/index.ts';
import type { ContainerResult, PlainGuard } from '../../pod/index.ts';
import { GROUP } from '../definitions.ts';
import { CHILD_NOTE, type RunEnding, type TaskEnding } from '../journal.ts';
import { parseArtifacts } from '../results.ts';
import { gathered } from '../run/pipeline/matrix.ts';
import type { NamedData } from '../variables/bindings.ts';
import type { Data } from '../variables/value.ts';

/** What an export holds of one TaskRun or PipelineRun. Old versions keep a TaskRun's status inside its parent's. */
export interface Evidence {
  readonly name: string;
  readonly kind: string;
  readonly resource?: Resource;
  readonly status?: Node;
}

export interface Recollection {
  readonly history: History;
  readonly evidence: ReadonlyMap<NodeRecord, Evidence>;
}

interface Child extends Evidence {
  readonly task: string;
  readonly guards?: readonly PlainGuard[];
}

export function recall(resource: Resource, library: Library): Recollection {
  const history = new History();
  const evidence = new Map<NodeRecord, Evidence>();
  const start = (parent: NodeRecord | undefined, name: string, kind: string, status?: Node) => {
    const key = String(history.nodes.size);
    history.apply({ type: 'start', key, parent: parent?.key, name, kind, at: timeAt(status, 'startTime') });
    return history.node(key);
  };
  const seen = new Set<Resource | undefined>([resource]);
  const add = (parent: NodeRecord | undefined, name: string, run: Evidence & Partial<Child>) => {
    const node = start(parent, name, run.kind, run.status);
    evidence.set(node, run);
    node.notes = new Map<string, unknown>([
      [CHILD_NOTE, { kind: run.kind, name: run.name, guards: run.guards }],
      [ALIASES_NOTE, [run.name, scalarAt(run.status, 'podName'), run.resource?.labels.get(TASK_LABEL)?.value]],
    ]);
    if (!run.status) node.notes.set(UNRECORDED_NOTE, true);
    if (run.kind === 'PipelineRun' && run.resource) addTasks(node, run.resource);
    settle(node, run.status);
    return node;
  };
  const addTasks = (parent: NodeRecord, run: Resource) => {
    const byTask = new Map<string, Child[]>();
    for (const child of childrenOf(run, library)) {
      if (child.resource && seen.has(child.resource)) continue;
      seen.add(child.resource);
      byTask.set(child.task, [...(byTask.get(child.task) ?? []), child]);
    }
    const matrixed = matrixedTasksOf(run);
    for (const [task, children] of byTask) {
      const [only] = children;
      if (only && children.length === 1 && !matrixed.has(task)) {
        add(parent, task, only);
        continue;
      }
      const matrix = start(parent, task, 'Matrix');
      const cells = children.map((child, index) => add(matrix, `${task}-${index}`, child));
      const outcomes = cells.flatMap(({ outcome }) => (outcome ? [outcome as Outcome<RunEnding>] : []));
      if (outcomes.length === cells.length) matrix.outcome = asTask(gathered(outcomes), cells.length);
      else if (children.some(({ status }) => !status)) matrix.notes = new Map([[UNRECORDED_NOTE, true]]);
    }
    for (const skipped of itemsAt(run.node, 'status', 'skippedTasks')) {
      const node = start(parent, scalarAt(skipped, 'name') ?? '', 'TaskRun');
      const [skipReason, guards] = [scalarAt(skipped, 'reason'), guardsIn(skipped)];
      const result: TaskEnding = { verdict: 'skipped', status: 'None', reason: '', skipReason, guards };
      node.outcome = { phase: 'skipped', message: skipReason, result };
    }
  };
  const name = (resource.name ?? resource.generateName)?.value ?? '';
  add(undefined, name, { name, kind: resource.kind.value, resource, status: nodeAt(resource.node, 'status') });
  return { history, evidence };
}

const TASK_LABEL = 'tekton.dev/pipelineTask';
const RUN_LABEL = 'tekton.dev/pipelineRun';

/** The runs that a PipelineRun started, in the order of its status, which is that of a matrix's combinations. */
export function childrenOf(run: Resource, library: Library): Child[] {
  const runs = library.resources.filter(
    ({ group, kind, namespace = run.namespace }) =>
      group === GROUP && kind.value.endsWith('Run') && namespace === (run.namespace ?? namespace),
  );
  const byName = new Map(runs.map((resource) => [`${resource.kind.value}/${resource.name?.value}`, resource]));
  const child = (name: string, kind: string, task: string | undefined, entry?: Node): Child => {
    const resource = byName.get(`${kind}/${name}`);
    const status = nodeAt(resource?.node, 'status') ?? nodeAt(entry, 'status');
    return { name, kind, task: task ?? name, resource, status, guards: guardsIn(entry) };
  };
  const listed = [
    ...itemsAt(run.node, 'status', 'childReferences').map((entry) => [scalarAt(entry, 'name') ?? '', entry] as const),
    ...entriesAt(run.node, 'status', 'taskRuns'),
  ];
  if (listed.length > 0) {
    // Tekton could be set to keep both forms, of which the later has more.
    return [...new Map(listed)].map(([name, entry]) =>
      child(name, scalarAt(entry, 'kind') ?? 'TaskRun', scalarAt(entry, 'pipelineTaskName'), entry),
    );
  }
  return runs
    .filter(({ labels }) => labels.has(TASK_LABEL) && labels.get(RUN_LABEL)?.value === run.name?.value)
    .map(({ name, kind, labels }) => child(name?.value ?? '', kind.value, labels.get(TASK_LABEL)?.value));
}

function matrixedTasksOf({ node }: Resource): Set<string | undefined> {
  const spec = nodeAt(node, 'status', 'pipelineSpec') ?? nodeAt(node, 'spec', 'pipelineSpec');
  const tasks = [...itemsAt(spec, 'tasks'), ...itemsAt(spec, 'finally')];
  return new Set(tasks.filter((task) => entriesAt(task, 'matrix').length > 0).map((task) => scalarAt(task, 'name')));
}

function guardsIn(entry: Node | undefined): PlainGuard[] | undefined {
  const guards = itemsAt(entry, 'whenExpressions').map((guard): PlainGuard => {
    const cel = scalarAt(guard, 'cel');
    if (cel) return { cel };
    const operator = scalarAt(guard, 'operator') === 'notin' ? 'notin' : 'in';
    return { input: scalarAt(guard, 'input') ?? '', operator, values: textsOf(itemsAt(guard, 'values')) };
  });
  return nonEmpty(guards);
}

function settle(node: NodeRecord, status: Node | undefined): void {
  const condition = itemsAt(status, 'conditions').find((each) => scalarAt(each, 'type') === 'Succeeded');
  const verdict = scalarAt(condition, 'status');
  if (verdict !== 'True' && verdict !== 'False') return;
  const phase = verdict === 'True' ? 'succeeded' : 'failed';
  const described = nodeAt(status, 'artifacts');
  const result = {
    reason: scalarAt(condition, 'reason') ?? '',
    results: ['results', 'taskResults', 'pipelineResults'].flatMap((field) => dataIn(itemsAt(status, field))),
    artifacts: described && parseArtifacts(JSON.stringify(toJson(described))),
  };
  node.finishedAt = timeAt(status, 'completionTime');
  node.outcome = asTask({ phase, message: scalarAt(condition, 'message')?.trim().replace(/\s+/g, ' '), result });
  if (node.kind === 'TaskRun') node.pod = { outcome: phase, containers: containersIn(status, node) };
}

function asTask(outcome: Outcome<RunEnding>, combinations?: number): Outcome<TaskEnding> {
  const { phase, result } = outcome;
  const status = phase === 'succeeded' ? 'Succeeded' : 'Failed';
  const verdict = phase === 'succeeded' ? phase : result.reason === 'FailureIgnored' ? 'ignored' : 'failed';
  return { ...outcome, result: { ...result, status, verdict, combinations } };
}

/** After a step fails, Tekton has each later one exit with 1 without running. */
function containersIn(status: Node | undefined, { name: task, outcome }: NodeRecord): ContainerResult[] {
  const wasStopped = /Timeout|Cancelled/.test((outcome?.result as RunEnding | undefined)?.reason ?? '');
  let hasFailed = false;
  return itemsAt(status, 'steps').map((step): ContainerResult => {
    const [name, reason] = [scalarAt(step, 'name'), scalarAt(step, 'terminationReason')];
    const exitCode = Number(scalarAt(step, 'terminated', 'exitCode') ?? 0);
    const common = { name: `step-${name}`, label: `${task}/${name}`, role: 'main', exitCode } as const;
    if (hasFailed || reason === 'Skipped') return { ...common, state: hasFailed ? 'skipped' : 'guarded' };
    hasFailed = exitCode !== 0 && reason !== 'Continued' && outcome?.phase !== 'succeeded';
    const state = reason === 'TimeoutExceeded' ? 'timedOut' : hasFailed && wasStopped ? 'stopped' : 'exited';
    return { ...common, state, blamed: hasFailed && state !== 'stopped' };
  });
}

function textsOf(nodes: readonly Node[]): string[] {
  return nodes.filter(isScalar).map(({ text }) => text);
}

/** Results and params, which are both lists of names and values. */
export function dataIn(entries: readonly Node[]): (NamedData & { readonly node: Node })[] {
  return entries.map((entry) => {
    const node = nodeAt(entry, 'value') ?? entry;
    let value: Data = scalarAt(entry, 'value') ?? '';
    if (node.kind === 'sequence') value = textsOf(node.items);
    else if (node.kind === 'mapping' && node !== entry)
      value = Object.fromEntries([...node.entries.keys()].map((key) => [key, scalarAt(node, key) ?? '']));
    return { name: scalarAt(entry, 'name') ?? '', value, node };
  });
}

/** Leaves out the runs that another of them started. */
export function outermostRuns(runs: readonly Resource[], library: Library): Resource[] {
  const parents = runs.filter(({ kind }) => kind.value === 'PipelineRun');
  const started = new Set(parents.flatMap((run) => childrenOf(run, library)).map(({ resource }) => resource));
  return runs.filter((run) => !started.has(run));
}
