// `run --only`: one task of a pipeline as a TaskRun of its own, with what an export recorded of the others.
import { hasStatus, identityOf } from '../../dialect/explain/exported.ts';
import { unstartedNode } from '../../dialect/explain/inquiry.ts';
import { byName, namesOf } from '../../dialect/index.ts';
import { shortName } from '../../dialect/node-paths.ts';
import { searchNodes } from '../../dialect/node-search.ts';
import type { NodeRecord } from '../../kernel/index.ts';
import { ORIGIN, Report, spanOf, toJson, type Resource, type Text } from '../../manifests/index.ts';
import type { Setup } from '../bind/call.ts';
import { combinationsOf, type Combination } from '../bind/matrix.ts';
import { outermostCall, type OutermostCall } from '../bind/outermost.ts';
import { bindingsOfTask, bindPipeline, type PipelineCall } from '../bind/pipeline.ts';
import { taskCallOf, taskOf, workspacesUsedBy, type Child, type TaskSite } from '../bind/pipeline-task.ts';
import type { Identity } from '../names.ts';
import { BoundRun, indexOf, progressOf, type BoundNode } from '../recall/bound-run.ts';
import { recall } from '../recall/export.ts';
import { pinDefinitions } from '../recall/recorded-definitions.ts';
import { allTasksOf, isChildPipeline, isMatrixed, type PipelineTask } from '../schema/pipeline.ts';
import { isParam, matchesIn } from '../variables/match.ts';
import { refuseUnrecorded, replayedParams, withGivenResults } from './replayed-inputs.ts';

const NO_IDENTITY = { name: '', namespace: 'default', uid: '' };

export function isolate(resource: Resource, only: Text, setup: Setup, identity?: Identity): OutermostCall | undefined {
  const { report, definitions } = setup;
  const quiet = { ...setup, report: new Report() };
  const exported = hasStatus(resource) ? recall(resource, definitions.library) : undefined;
  if (exported) pinDefinitions(resource, quiet);
  const recorded = exported ? identityOf(resource) : identity;
  const outermost = outermostCall(resource, setup, identity);
  if (!outermost) return undefined;
  const root = exported?.history.root ?? unstartedNode(undefined, identityOf(resource).name, outermost.kind);
  // Only names are wanted of these nodes, so nothing is to be fetched for them.
  const naming = { ...quiet, options: { ...setup.options, remotes: undefined } };
  const boundRun = new BoundRun(resource, recorded ?? NO_IDENTITY, naming, exported?.evidence);
  const found =
    outermost.kind === 'TaskRun' || exported
      ? searchNodes(root, (node) => boundRun.unstartedIn(node), only.value)
      : searchPlain(outermost.call, root, only);
  if (!('kind' in found)) {
    report.error('unknown-name', only.span, found.message, found.hint);
    return undefined;
  }
  if (outermost.kind === 'TaskRun')
    return { ...outermost, run: outermost.run && { ...outermost.run, status: undefined } };
  const task = taskAt(found, outermost.call);
  if (!task || isChildPipeline(task)) {
    const hint = 'name one of its tasks; for those of a child pipeline, run that Pipeline with --only';
    report.error('invalid-value', only.span, `"${only.value}" is no task of this pipeline that runs a Task`, hint);
    return undefined;
  }
  const evidence = exported && boundRun.of(found).evidence;
  return callAlone({ ...outermost.call, identity: recorded }, task, { node: found, root, evidence }, setup, identity);
}

function taskAt(node: NodeRecord, { definition }: PipelineCall): PipelineTask | undefined {
  const { name, parent } = node.parent?.kind === 'Matrix' ? node.parent : node;
  return parent && !parent.parent ? byName(allTasksOf(definition.spec)).get(name) : undefined;
}

/** A matrix's size may rest on a value that is yet to be asked for, so any cell can be named. */
function searchPlain({ definition: { spec } }: PipelineCall, root: NodeRecord, only: Text) {
  const tasks = allTasksOf(spec);
  const unstartedIn = (node: NodeRecord) => {
    if (node === root)
      return tasks.map((task) => unstartedNode(root, task.name.value, isMatrixed(task) ? 'Matrix' : 'TaskRun'));
    const cell = only.value.slice(only.value.lastIndexOf('/') + 1);
    return node.kind === 'Matrix' && cell.replace(/-\d+$/, '') === node.name && cell !== node.name
      ? [unstartedNode(node, cell, 'TaskRun')]
      : [];
  };
  return searchNodes(root, unstartedIn, only.value);
}

interface Target extends Pick<BoundNode, 'node' | 'evidence'> {
  readonly root: NodeRecord;
}

function callAlone(
  whole: PipelineCall,
  task: PipelineTask,
  { node, root, evidence }: Target,
  setup: Setup,
  identity: Identity | undefined,
): OutermostCall | undefined {
  const { report } = setup;
  const errorsBefore = report.errorCount;
  const { progress, names } = withGivenResults(progressOf(whole, root), task, setup);
  const pipeline = bindPipeline(narrowedTo(task, whole, setup), setup, progress);
  const at = bindingsOfTask(pipeline, task);
  const site = { pipeline, task, at };
  // An exported TaskRun has its cell's values among its params.
  const needsCell = isMatrixed(task) && !evidence?.resource;
  const { params: _, when, matrix, displayName: __, ...rest } = task;
  refuseUnrecorded([rest, needsCell ? matrix : undefined], site);
  if (report.errorCount > errorsBefore) return undefined;
  const combination = needsCell ? chosenCell(node, site) : new Map();
  if (!combination) return undefined;
  const child: Child = { ...site, combination, identity };
  const definition = taskOf(child);
  if (!definition) return undefined;
  const params = replayedParams(child, definition, evidence, whole);
  if (report.errorCount > errorsBefore) return undefined;
  const call = { ...taskCallOf(child, definition), params };
  if (when?.length) report.notice('replay', spanOf(task, 'when'), '--only runs the task whatever its "when" says');
  warnOfEmptyWorkspaces(child, setup);
  const takes = {
    params: [...namesOf(whole.definition.spec.params), ...whole.params.keys(), ...params.keys(), ...names],
    workspaces: [...namesOf(whole.definition.spec.workspaces), ...whole.workspaces.keys()],
    resources: namesOf(whole.definition.spec.resources),
  };
  const ref = task.taskRef ? { taskRef: toJson(task.taskRef[ORIGIN]) } : { taskSpec: toJson(definition.spec[ORIGIN]) };
  return { kind: 'TaskRun', call, alone: { name: shortName(node), takes, spec: ref } };
}

/** A matrix of one combination may be named as a whole. */
function chosenCell(node: NodeRecord, { task, at }: TaskSite): Combination | undefined {
  const combinations = combinationsOf(task, at);
  const { length } = combinations;
  const chosen = node.kind !== 'Matrix' ? combinations[indexOf(node)] : length === 1 ? combinations[0] : undefined;
  if (chosen) return chosen;
  const name = task.name.value;
  const hint = length > 0 ? `give --only one of ${name}-0 to ${name}-${length - 1}` : undefined;
  at.report.error(
    'invalid-value',
    spanOf(task, 'matrix'),
    `task "${name}" has a matrix of ${length} combinations`,
    hint,
  );
  return undefined;
}

/** The pipeline without the params and workspaces that this task doesn't use, so that none of them is asked for. */
function narrowedTo(task: PipelineTask, call: PipelineCall, setup: Setup): PipelineCall {
  const { spec } = call.definition;
  const quiet = bindPipeline(call, { ...setup, report: new Report() });
  const workspaces = new Set(workspacesUsedBy(quiet, task));
  const mentioned = matchesIn(task).filter(({ variable }) => variable.pattern.startsWith('workspaces.'));
  for (const { names } of mentioned) workspaces.add(names[0] ?? '');
  const reads = (written: unknown) =>
    matchesIn(written)
      .filter(isParam)
      .map(({ names: [name = ''] }) => name);
  const bindings = [...workspaces].map((name) => call.workspaces.get(name)?.written);
  const inherited = namesOf(task.taskSpec?.params);
  const params = new Set([
    ...reads([{ ...task, when: undefined }, bindings, call.settings.taskRunTemplate]),
    ...inherited,
  ]);
  for (const name of params) {
    const fallback = spec.params?.find((param) => param.name.value === name)?.default;
    for (const other of reads([call.params.get(name)?.written, fallback])) params.add(other);
  }
  const narrowed = {
    ...spec,
    params: spec.params?.filter(({ name }) => params.has(name.value)),
    workspaces: spec.workspaces?.filter(({ name }) => workspaces.has(name.value)),
  };
  return { ...call, definition: { ...call.definition, spec: narrowed } };
}

/** What earlier tasks left in a claim is in no export. */
function warnOfEmptyWorkspaces({ pipeline, task }: Child, { report, run }: Setup): void {
  for (const name of workspacesUsedBy(pipeline, task)) {
    const { bound, written } = pipeline.workspaces.get(name) ?? {};
    const isClaim = !written || (written.volumeClaimTemplate ?? written.persistentVolumeClaim);
    if (!bound || !isClaim || run?.options.workspaces.has(name)) continue;
    const message = `workspace "${name}" lacks whatever other tasks would have left in it`;
    report.warning('replay', spanOf(task, 'workspaces'), message, `bind it to a folder with -w ${name}=FOLDER`);
  }
}
