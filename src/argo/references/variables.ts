// The one table of variables. It drives the checker, the run, suggestions and the reference in the docs.
import { formatTime } from '../../dialect/index.ts';
import { objectOf } from '../model/raw-json.ts';
import {
  produced,
  shown,
  wasProduced,
  type CallView,
  type Content,
  type Frames,
  type Named,
  type Value,
} from './bindings.ts';
import { timeFormats } from './strftime.ts';

export type Frame = keyof Frames;

/** Where each frame is in scope. A tag that reads a `late` one outside it resolves in the template that receives it. */
export const FRAMES: Readonly<Record<Frame, { readonly where: string; readonly late?: true }>> = {
  workflow: { where: 'in a workflow' },
  globals: { where: 'in templates', late: true },
  outcome: { where: 'in templates and hooks', late: true },
  inputs: { where: 'in a template' },
  paths: { where: 'in a template that runs containers' },
  node: { where: 'in a template', late: true },
  step: { where: 'in a template that a step calls', late: true },
  task: { where: 'in a template that a task calls', late: true },
  pod: { where: 'in a template that makes a pod', late: true },
  retry: { where: 'in a template with a retryStrategy', late: true },
  steps: { where: 'in a steps template' },
  tasks: { where: 'in a dag template' },
  item: { where: 'in a step or task with withItems, withParam or withSequence' },
  http: { where: 'in the successCondition of an http template' },
  data: { where: 'in the transformation of a data template' },
  metric: { where: 'in metrics' },
  cron: { where: 'in the when and stopStrategy of a CronWorkflow' },
  event: { where: 'in a WorkflowEventBinding' },
};

export interface Variable {
  /** `<STEP>` and `<TASK>` stand for the name of a call, and `<NAME>` for one of `names`. */
  readonly pattern: string;
  readonly frame: Frame;
  readonly about: string;
  read(frames: Frames, call: string, name: string): Value | undefined;
  names(frames: Frames, call: string): Iterable<string>;
}

/** Makes the variables that read from what `enter` finds. */
function from<T>(frame: Frame, enter: (frames: Frames, call: string) => T | undefined) {
  const at = <R>(frames: Frames, call: string, pick: (source: T) => R) => {
    const source = enter(frames, call);
    return source === undefined ? undefined : pick(source);
  };
  return {
    one: (pattern: string, about: string, pick: (source: T) => Value | undefined): Variable => ({
      pattern,
      frame,
      about,
      read: (frames, call) => at(frames, call, pick),
      names: () => [''],
    }),
    each: (pattern: string, about: string, pick: (source: T) => Named<Value>): Variable => ({
      pattern,
      frame,
      about,
      read: (frames, call, name) => at(frames, call, pick)?.get(name),
      names: (frames, call) => at(frames, call, pick)?.keys() ?? [],
    }),
  };
}

function of<F extends Frame>(frame: F) {
  return from(frame, (frames) => frames[frame] ?? undefined);
}

function asJson(values: Named<Content>, write: (entries: [string, string][]) => string): Content {
  const contents = [...values.keys()].map((name): [string, Content] => [name, values.get(name) ?? '']);
  const json = write(contents.map(([name, content]) => [name, shown(content)]));
  return contents.some(([, content]) => wasProduced(content)) ? produced(json) : json;
}

const asList = (values: Named<Content>) =>
  asJson(values, (entries) => JSON.stringify(entries.map(([name, value]) => ({ name, value }))));

const asObject = (values: Named<Content>) =>
  asJson(values, (entries) => objectOf(entries.map(([name, value]) => [name, JSON.stringify(value)])));

function callVariables(frame: 'steps' | 'tasks', root: string): Variable[] {
  const { one, each } = from<CallView>(frame, (frames, call) => frames[frame]?.get(call));
  return [
    one(`${root}.outputs.result`, 'Its standard output; for a loop, a JSON list of them', (call) => call.result),
    each(`${root}.outputs.parameters.<NAME>`, 'An output; for a loop, a JSON list of them', (call) => call.parameters),
    one(`${root}.outputs.parameters`, "A loop's outputs, as a JSON list of maps", (call) => call.gatheredParameters),
    each(`${root}.outputs.artifacts.<NAME>`, 'An output artifact, for `from`', (call) => call.artifacts),
    one(`${root}.status`, 'Its phase', (call) => call.status),
    one(`${root}.exitCode`, 'The exit code of its main container', (call) => call.exitCode),
    one(`${root}.ip`, 'The address of a daemon', (call) => call.ip),
    one(`${root}.id`, 'The id of its node', (call) => call.id),
    one(`${root}.startedAt`, 'When it started', (call) => call.startedAt),
    one(`${root}.finishedAt`, 'When it ended', (call) => call.finishedAt),
    one(`${root}.hostNodeName`, 'The machine that it ran on', (call) => call.hostNodeName),
  ];
}

const [workflow, globals, outcome, inputs] = [of('workflow'), of('globals'), of('outcome'), of('inputs')];
const [paths, retry, item, metric, cron] = [of('paths'), of('retry'), of('item'), of('metric'), of('cron')];
const OUTPUT = 'outputs.parameters.';
const SCHEDULED_TIME = 'workflows.argoproj.io/scheduled-time';

/** Of two that match a name, the first that has a value wins. */
export const VARIABLES: readonly Variable[] = [
  inputs.each('inputs.parameters.<NAME>', 'An input parameter', (own) => own.parameters),
  inputs.one('inputs.parameters', 'All of them, as a JSON list', (own) => asList(own.parameters)),
  paths.each('inputs.artifacts.<NAME>.path', 'Where an input artifact is', (all) => all.inputArtifacts),
  inputs.each('inputs.artifacts.<NAME>', 'An input artifact, for `from`', (own) => own.artifacts),
  paths.each('outputs.parameters.<NAME>.path', 'Where to write an output parameter', (all) => all.outputParameters),
  paths.each('outputs.artifacts.<NAME>.path', 'Where to write an output artifact', (all) => all.outputArtifacts),
  of('node').one('node.name', "The full name of the template's node", (name) => name),
  of('pod').one('pod.name', 'The name of the pod', (name) => name),
  of('step').one('steps.name', 'The name of the calling step', (name) => name),
  of('task').one('tasks.name', 'The name of the calling task', (name) => name),
  retry.one('retries', 'The number of this attempt, from 0', (last) => last.retries),
  retry.one('lastRetry.exitCode', 'The exit code of the attempt before', (last) => last.exitCode),
  retry.one('lastRetry.status', 'Its phase', (last) => last.status),
  retry.one('lastRetry.duration', 'How long it took, in seconds', (last) => last.duration),
  retry.one('lastRetry.message', 'Its message', (last) => last.message),
  item.one('item', 'The item; a list or map is JSON', (own) => own.whole),
  item.each('item.<NAME>', 'A field of an item that is a map', (own) => own.fields),
  ...callVariables('steps', 'steps.<STEP>'),
  ...callVariables('tasks', 'tasks.<TASK>'),

  workflow.each('workflow.parameters.<NAME>', 'A parameter of the workflow', (run) => run.parameters),
  workflow.one('workflow.parameters.json', 'All of them, as a JSON list', (run) => asList(run.parameters)),
  workflow.one('workflow.parameters', 'The same', (run) => asList(run.parameters)),
  workflow.each('workflow.labels.<NAME>', 'A label', (run) => run.labels),
  workflow.one('workflow.labels.json', 'All of them, as a JSON map', (run) => asObject(run.labels)),
  workflow.one('workflow.labels', 'The same', (run) => asObject(run.labels)),
  workflow.each('workflow.annotations.<NAME>', 'An annotation', (run) => run.annotations),
  workflow.one('workflow.annotations.json', 'All of them, as a JSON map', (run) => asObject(run.annotations)),
  workflow.one('workflow.annotations', 'The same', (run) => asObject(run.annotations)),
  workflow.one('workflow.name', 'The name of the run', (run) => run.name),
  workflow.one('workflow.namespace', 'Its namespace', (run) => run.namespace),
  workflow.one('workflow.uid', 'Its unique id', (run) => run.uid),
  workflow.one('workflow.mainEntrypoint', 'The template that it started with', (run) => run.entrypoint),
  workflow.one('workflow.serviceAccountName', 'Its service account', (run) => run.serviceAccountName),
  workflow.one('workflow.priority', 'Its priority, if it has one', (run) => run.priority),
  workflow.one('workflow.creationTimestamp', 'When it was created', (run) => formatTime(run.createdAt)),
  workflow.each('workflow.creationTimestamp.<NAME>', 'The same as `RFC3339` or by a letter of strftime', (run) =>
    timeFormats(run.createdAt),
  ),
  workflow.one(
    'workflow.scheduledTime',
    'When it was due; for a run started by hand, when it was created',
    (run) => run.annotations.get(SCHEDULED_TIME) ?? formatTime(run.createdAt),
  ),
  globals.each('workflow.outputs.parameters.<NAME>', 'The last output with that `globalName`', (all) => all.parameters),
  globals.each('workflow.outputs.artifacts.<NAME>', 'Likewise, for `from`', (all) => all.artifacts),
  globals.one('workflow.duration', 'Seconds since the run started', (all) => all.duration),
  outcome.one('workflow.status', 'The phase: `Running` until the entrypoint has ended', (run) => run.status),
  outcome.one(
    'workflow.failures',
    'The failed nodes as quoted JSON, once the entrypoint has ended',
    (run) => run.failures,
  ),

  of('http').one('request', 'Has `method`, `url`, `body` and `headers`', ({ request }) => ({ data: request })),
  of('http').one('response', 'Has `statusCode`, `body` and `headers`', ({ response }) => ({ data: response })),
  of('data').one('data', 'The source, or what the transformation before gave', (value) => value),
  ...['status', 'duration', 'exitCode', 'outputs.result', 'resourcesDuration.cpu', 'resourcesDuration.memory'].map(
    (name) => metric.one(name, 'Of the measured node', (all) => all.get(name)),
  ),
  metric.each('outputs.parameters.<NAME>', 'Of the measured node', (all) => ({
    get: (name) => all.get(OUTPUT + name),
    keys: () => [...all.keys()].flatMap((name) => (name.startsWith(OUTPUT) ? name.slice(OUTPUT.length) : [])),
  })),
  cron.each('cronworkflow.<NAME>', 'Its name, namespace, labels, annotations, counts and last time', (all) => all),
  ...['payload', 'metadata', 'discriminator'].map((name) => of('event').one(name, 'Of the event', (value) => value)),
];
