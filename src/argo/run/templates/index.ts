// One file for each kind of template body.
import { requireSupported } from '../../../dialect/index.ts';
import type { Scope } from '../../../kernel/index.ts';
import { DiagnosticError, spanOf } from '../../../manifests/index.ts';
import { bodyOf, refusalsOf, traitsOf } from '../../model/bodies.ts';
import type { NodeOutcome } from '../../model/journal.ts';
import type { Bodies, BodyKind } from '../../schema/template.ts';
import { withBoundary } from '../boundary.ts';
import type { Activation, Boundary } from '../context.ts';
import { catchingFaults } from '../outcomes.ts';
import { runDag } from './dag.ts';
import { runData } from './data.ts';
import { runHttp } from './http.ts';
import { runMocked } from './mocked.ts';
import { runPodTemplate } from './pod.ts';
import { runResource } from './resource.ts';
import { runSteps } from './steps.ts';
import { runSuspend } from './suspend.ts';

type Runner<Body> = (scope: Scope, activation: Activation, body: Body) => Promise<NodeOutcome>;

const RUNNERS: { readonly [Kind in BodyKind]: Runner<Bodies[Kind]> | undefined } = {
  container: runPodTemplate,
  script: runPodTemplate,
  containerSet: runPodTemplate,
  steps: (scope, activation, steps) =>
    nested(scope, activation, (boundary) => runSteps(scope, boundary, activation, steps)),
  dag: (scope, activation, dag) => nested(scope, activation, (boundary) => runDag(scope, boundary, activation, dag)),
  suspend: runSuspend,
  http: runHttp,
  data: runData,
  resource: runResource,
  // Only a mock can answer for it.
  plugin: undefined,
};

export function runBody(scope: Scope, activation: Activation): Promise<NodeOutcome> {
  const { template, run } = activation;
  const reply = traitsOf(template).readsMockReply ? undefined : scope.mocks?.replyTo(scope.record);
  if (reply) return runMocked(scope, activation, reply);
  // The checker can't see a template whose name is computed.
  requireSupported(refusalsOf(template, run.workflow.shelf.onCluster));
  const kind = bodyOf(template);
  const outcome = kind && runAs(kind, template, scope, activation);
  if (outcome) return outcome;
  throw new DiagnosticError('missing-field', spanOf(template, 'name'), 'this template has no body');
}

function runAs<Kind extends BodyKind>(kind: Kind, bodies: Partial<Bodies>, scope: Scope, activation: Activation) {
  const body = bodies[kind];
  return body && RUNNERS[kind]?.(scope, activation, body);
}

async function nested(
  { mocks }: Scope,
  { run, home, depth, inHook, template, bindings, enclosing: outer }: Activation,
  body: (boundary: Boundary) => Promise<NodeOutcome>,
): Promise<NodeOutcome> {
  const enclosing = { template, bindings, enclosing: outer };
  const close = run.extent.open(enclosing, depth, mocks !== undefined);
  const outcome = await withBoundary({ run, home, depth: depth + 1, inHook, enclosing }, template, (boundary) =>
    catchingFaults(() => body(boundary)),
  );
  close();
  return outcome;
}
