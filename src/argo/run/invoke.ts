// The layers around every template, from the outside in: when, inputs, locks, memoize, retry, and then its body.
import { orFault } from '../../dialect/index.ts';
import type { NodeSpec, Scope } from '../../kernel/index.ts';
import { DiagnosticError, type Span, type Text } from '../../manifests/index.ts';
import { makesPod, traitsOf } from '../model/bodies.ts';
import { infoOf, type NodeInfo, type NodeOutcome } from '../model/journal.ts';
import { extend, podNameOf, type NodeName } from '../model/node-name.ts';
import { scopeNameOf } from '../model/shelf.ts';
import type { Callee, Caller } from '../model/workflow.ts';
import type { Bindings, Frames } from '../references/bindings.ts';
import { resolveString } from '../references/resolve.ts';
import { lingeringNode } from './boundary.ts';
import type { Activation, Boundary, Ended, OnStart, Release } from './context.ts';
import { catchingFaults } from './outcomes.ts';
import { synchronized } from './policies/locks.ts';
import { memoized } from './policies/memoize.ts';
import { measured } from './policies/metrics.ts';
import { withRetries } from './policies/retry.ts';
import { shareGlobals, withGlobals } from './values/globals.ts';
import { bindArtifacts, bindParameters, type Supply } from './values/inputs.ts';
import { skipUnless } from './when.ts';

const DISPLAY_NAME = 'workflows.argoproj.io/display-name';

export interface Invocation extends Pick<NodeSpec, 'tolerates' | 'isCleanUp'> {
  readonly segment: string;
  /** Upstream's `displayName`, and the full name that ends in it. */
  readonly label: string;
  readonly name: NodeName;
  readonly info?: NodeInfo;
  readonly transparent?: boolean;
  readonly caller: Caller;
  readonly supply: Supply;
  readonly when?: Text;
  /** What was wrong with the tags in the name of the step. */
  readonly fault?: DiagnosticError;
  /** `steps.name` or `tasks.name`. */
  readonly calledBy?: Pick<Frames, 'step' | 'task'>;
  readonly keepsResult?: boolean;
  readonly admit?: () => boolean;
  readonly onStart?: OnStart;
}

/** The template that a call names, or why there is none. */
export function findCallee(
  { run, home }: Boundary,
  caller: Caller,
  bindings: Bindings,
  span: Span,
): Callee | DiagnosticError {
  const callee = orFault(() => run.workflow.calleeOf(caller, home, (name) => resolveString(name, bindings)));
  return callee ?? new DiagnosticError('missing-field', span, 'this names no template');
}

/** Runs a template as a child node. Gives undefined if it wasn't admitted. */
export function invoke(scope: Scope, boundary: Boundary, invocation: Invocation): Promise<Ended | undefined> {
  const { segment, label, caller, supply, admit } = invocation;
  const callee = invocation.fault ?? findCallee(boundary, caller, supply.bindings, supply.span);
  const template = callee instanceof DiagnosticError ? undefined : callee.template;
  const kind = template?.retryStrategy ? 'Retry' : traitsOf(template).node;
  const spec = {
    segment,
    kind,
    name: label,
    info: { ...invocation.info, ...templateInfo(caller, callee) },
    transparent: invocation.transparent && (kind === 'Steps' || kind === 'DAG') ? true : undefined,
    after: invocation.info?.after,
    tolerates: invocation.tolerates,
    isCleanUp: invocation.isCleanUp,
    // A daemon would keep its place for good.
    limiters: template?.daemon ? undefined : boundary.limiters,
  };
  const body = (node: Scope, release?: Release) =>
    catchingFaults(() => enter(node, boundary, invocation, callee, release));
  return template?.daemon ? lingeringNode(scope, boundary, admit, spec, body) : scope.nodeIf(admit, spec, body);
}

export function templateInfo({ template, templateRef }: Caller, callee?: Callee | DiagnosticError): NodeInfo {
  const found = callee instanceof DiagnosticError ? undefined : callee;
  const name = found?.written.name?.value;
  if (!templateRef) return { template: template && (name ?? template.value) };
  const { clusterScope } = templateRef;
  const resource = (found?.home.resource.name ?? templateRef.name).value;
  return {
    templateRef: { name: resource, template: name ?? templateRef.template.value, clusterScope },
    home: found && scopeNameOf(found.home),
  };
}

async function enter(
  node: Scope,
  { run, depth, inHook, enclosing }: Boundary,
  invocation: Invocation,
  callee: Callee | DiagnosticError,
  release: Release | undefined,
): Promise<NodeOutcome> {
  const { caller, when, name } = invocation;
  const readers = [when, invocation.supply.values, callee instanceof DiagnosticError ? undefined : callee.template];
  const around = await withGlobals(node, 'globals', run, invocation.supply.bindings, readers);
  const skipped = when && (await skipUnless(node, when, around));
  if (skipped) return skipped;
  if (callee instanceof DiagnosticError) throw callee;
  invocation.onStart?.(node.record.kind === 'Pod' ? ['Pending', 'Running'] : ['Running']);

  const { template, home } = callee;
  const supply = { ...invocation.supply, bindings: around };
  // An inline template is written inside its caller, and sees what the caller does.
  const { workflow, globals, outcome } = around;
  const inherited = caller.inline ? around : { workflow, globals, outcome };
  const own = { ...inherited, ...invocation.calledBy, node: name.text, keepsUnresolved: home.keepsUnresolved };
  const bindings = await bindParameters(node, run, template, supply, own);
  const displayName = template.annotations?.get(DISPLAY_NAME);
  const label = displayName ? resolveString(displayName, bindings) : invocation.label;
  if (displayName) node.note('displayName', label);

  const keepsResult = invocation.keepsResult === true || template.memoize !== undefined;
  const activation = {
    ...callee,
    run,
    depth,
    inHook,
    enclosing,
    name,
    label,
    bindings,
    callerBindings: around,
    keepsResult,
    release,
  };
  const body = () => memoized(node, run, template, bindings, () => runAttempts(node, activation, supply));
  // With retries, it is each attempt that is measured.
  return synchronized(node, run, template, bindings, () =>
    template.retryStrategy ? body() : measured(node, run, template, bindings, body),
  );
}

function runAttempts(node: Scope, activation: Activation, supply: Supply): Promise<NodeOutcome> {
  const { template, bindings } = activation;
  if (!template.retryStrategy) return runAttempt(node, activation, supply);
  const { name } = node.record;
  const { template: templateName, templateRef, home } = infoOf(node.record);
  return withRetries(node, activation, template.retryStrategy, (index, retry, limited) => {
    const suffix = `(${index})`;
    const spec = {
      segment: suffix,
      name: name + suffix,
      kind: traitsOf(template).node,
      info: { template: templateName, templateRef, home },
    };
    const next = {
      ...activation,
      name: extend(activation.name, suffix),
      label: activation.label + suffix,
      bindings: { ...bindings, retry },
    };
    return node.node(spec, (child) =>
      measured(child, next.run, template, next.bindings, () =>
        limited(child, (scope) => runAttempt(scope, next, supply)),
      ),
    );
  });
}

function runAttempt(scope: Scope, activation: Activation, supply: Supply): Promise<NodeOutcome> {
  return catchingFaults(async () => {
    const { run, template, name } = activation;
    const pod = makesPod(template) ? podNameOf(name, template.name?.value, run.identity) : undefined;
    const bindings = bindArtifacts(scope, run, template, supply, { ...activation.bindings, pod });
    const outcome = await run.runBody(scope, { ...activation, bindings });
    shareGlobals(scope, outcome.result.outputs);
    return outcome;
  });
}
