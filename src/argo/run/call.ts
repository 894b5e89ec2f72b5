// What a step and a task have in common: a template that runs once or for each item, and its hooks.
import { orFault, perObject } from '../../dialect/index.ts';
import type { Outcome, Scope } from '../../kernel/index.ts';
import { DiagnosticError } from '../../manifests/index.ts';
import type { NodeInfo } from '../model/journal.ts';
import { extend, idOf, type NodeName } from '../model/node-name.ts';
import { EXIT, frameOf, hooksOf, isLooped, type HookCall } from '../model/template.ts';
import { over, type Bindings, type CallView } from '../references/bindings.ts';
import { mayRead, mentionsIn, overlaps, type Mention } from '../references/mentions.ts';
import { resolveString } from '../references/resolve.ts';
import type { Call, Template } from '../schema/template.ts';
import { admitsMore, lingeringNode, noteEnd } from './boundary.ts';
import type { Boundary, Ended, OnStart } from './context.ts';
import { withHooks } from './hooks.ts';
import { findCallee, invoke, templateInfo } from './invoke.ts';
import { runLoop } from './loop.ts';
import { catchingFaults, isTolerated } from './outcomes.ts';
import { viewOf, type CallState } from './values/call-view.ts';

/** A step or task in one run of its template. */
export interface CallSite {
  readonly frame: 'steps' | 'tasks';
  readonly call: Call;
  readonly owner: Template;
  /** The name of the DAG or the group of steps. */
  readonly parentName: NodeName;
  readonly info: NodeInfo;
  readonly bindings: Bindings;
}

export interface CallEnd {
  readonly id: string;
  readonly label: string;
  /** Undefined if it never started. */
  readonly ended: Ended | undefined;
  readonly view: CallView;
}

/** With the tags in its name filled in, or the fault in them. */
interface NamedCall extends CallSite {
  readonly segment: string;
  readonly label: string;
  readonly name: NodeName;
  readonly fault?: DiagnosticError;
}

export async function runCall(scope: Scope, boundary: Boundary, site: CallSite): Promise<CallEnd> {
  const named = withName(site);
  const hooks = hooksOf(site.call);
  const ended = isLooped(site.call)
    ? await runLooped(scope, boundary, named, hooks)
    : await runOnce(scope, boundary, named, hooks);
  return endOf(boundary, named, ended);
}

/** Records a task whose `depends` did not hold. */
export async function omitCall(scope: Scope, boundary: Boundary, site: CallSite): Promise<CallEnd> {
  const named = withName(site);
  const spec = {
    segment: named.segment,
    name: named.label,
    kind: 'Skipped',
    info: { ...site.info, ...templateInfo(site.call) },
    after: site.info.after,
  };
  const outcome = {
    phase: 'skipped',
    message: 'omitted: depends condition not met',
    result: { omitted: true },
  } as const;
  const admit = () => !boundary.failFast?.tripped;
  return endOf(boundary, named, await scope.nodeIf(admit, spec, () => Promise.resolve(outcome)));
}

/** For a call that isn't going to start. */
export function unstartedCall(boundary: Boundary, site: CallSite): CallEnd {
  return endOf(boundary, withName(site), undefined);
}

function withName(site: CallSite): NamedCall {
  const { name } = site.call;
  const resolved = orFault(() => resolveString(name, site.bindings));
  const [label, fault] = resolved instanceof DiagnosticError ? [name.value, resolved] : [resolved];
  return { ...site, segment: name.value, label, fault, name: extend(site.parentName, `.${label}`) };
}

function endOf(boundary: Boundary, named: NamedCall, ended: Ended | undefined): CallEnd {
  let view: CallView | undefined;
  return {
    id: idOf(named.name, boundary.run.identity),
    label: named.label,
    ended,
    get view() {
      return (view ??= viewAt(boundary, named, { ended }));
    },
  };
}

function viewAt(
  boundary: Boundary,
  { call, name, bindings }: NamedCall,
  state: Pick<CallState, 'status' | 'ended'>,
): CallView {
  const found = findCallee(boundary, call, bindings, call.name.span);
  const callee = found instanceof DiagnosticError ? undefined : found;
  return viewOf({ ...state, id: idOf(name, boundary.run.identity), callee }, bindings);
}

type Hooks = ReadonlyMap<string, HookCall>;

async function runOnce(scope: Scope, boundary: Boundary, named: NamedCall, hooks: Hooks): Promise<Ended | undefined> {
  const { frame, call, segment, label, name, info, bindings } = named;
  return hookedCall(scope, boundary, named, hooks, (onStart) =>
    invoke(scope, boundary, {
      segment,
      label,
      name,
      info,
      onStart,
      caller: call,
      supply: { values: call.arguments ?? {}, bindings, span: call.name.span },
      when: call.when,
      fault: named.fault,
      calledBy: frame === 'steps' ? { step: label } : { task: label },
      keepsResult: isResultRead(named),
      admit: () => admitsMore(scope, boundary),
      tolerates: (outcome) => isTolerated(call, outcome),
    }),
  );
}

function runLooped(scope: Scope, boundary: Boundary, named: NamedCall, hooks: Hooks): Promise<Ended | undefined> {
  const { frame, call, segment, label, bindings } = named;
  // A task's hooks watch its TaskGroup. A step has no such node, so its hooks watch each item, as exit hooks always do.
  const watchesItems = ([name, hook]: [string, HookCall]) =>
    frame === 'steps' || name === EXIT || mayRead(hook, 'item');
  const itemHooks = new Map([...hooks].filter(watchesItems));
  const groupHooks = new Map([...hooks].filter((entry) => !watchesItems(entry)));
  const spec = {
    segment,
    name: label,
    kind: frame === 'steps' ? 'StepLoop' : 'TaskGroup',
    info: { ...named.info, ...templateInfo(call) },
    after: named.info.after,
    tolerates: (outcome: Outcome) => isTolerated(call, outcome),
  };
  const admit = () => admitsMore(scope, boundary);
  return hookedCall(scope, boundary, named, groupHooks, (onStart) =>
    lingeringNode(scope, boundary, admit, spec, (node, release) =>
      catchingFaults(() =>
        runLoop(node, boundary, {
          call,
          bindings,
          release,
          onStart,
          gathersResults: isResultRead(named) && !mayRead(call.hooks, frame, call.name.value),
          runItem(inner, { segment, suffix, bindings }) {
            const item = {
              ...named,
              info: {},
              segment,
              label: label + suffix,
              name: extend(named.name, suffix),
              bindings,
            };
            return runOnce(node, inner, item, itemHooks);
          },
        }),
      ),
    ),
  );
}

async function hookedCall(
  scope: Scope,
  boundary: Boundary,
  named: NamedCall,
  hooks: Hooks,
  start: (onStart?: OnStart) => Promise<Ended | undefined>,
): Promise<Ended | undefined> {
  const startAndNote = async (onStart?: OnStart) => {
    const ended = await start(onStart);
    noteEnd(boundary, ended);
    return ended;
  };
  if (hooks.size === 0) return startAndNote();
  const { frame, call, segment, label, name, bindings } = named;
  const bindingsAt = (state: Pick<CallState, 'status' | 'ended'>) => ({
    ...bindings,
    [frame]: over(new Map([[call.name.value, viewAt(boundary, named, state)]]), bindings[frame]),
  });
  const hooked = { hooks, segment, label, name, span: call.name.span, group: named.info.group, bindingsAt };
  const { ended, fault } = await withHooks(scope, boundary, hooked, startAndNote);
  return ended && fault ? { ...ended, phase: 'error', message: fault.message } : ended;
}

/** Standard output is kept only if something refers to it. A mention with no name in it may mean any call. */
function isResultRead({ owner, call }: CallSite): boolean {
  const names = resultsReadIn(owner);
  return names.has(call.name.value) || names.has(undefined);
}

const resultsReadIn = perObject((owner: Template) => {
  const frame = frameOf(owner);
  const isOfResult = (path: Mention) =>
    overlaps(path, [frame, path[1] ?? '', 'outputs', 'result']) && path.join() !== `${frame},name`;
  return new Set(
    mentionsIn(owner)
      .filter(isOfResult)
      .map(([, name]) => name),
  );
});
