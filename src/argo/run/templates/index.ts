// One file for each kind of template body.
import type { Scope } from '../../../kernel/index.ts';
import { DiagnosticError, spanOf } from '../../../manifests/index.ts';
import { MAX_DEPTH, MAX_OPEN_TEMPLATES } from '../../limits.ts';
import type { NodeOutcome } from '../../model/journal.ts';
import { refusalsOf } from '../../model/template.ts';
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

export function runBody(scope: Scope, activation: Activation): Promise<NodeOutcome> {
  const { template } = activation;
  const reply = template.suspend || template.http ? undefined : scope.mocks?.replyTo(scope.record);
  if (reply) return runMocked(scope, activation, reply);
  // The checker can't see a template whose name is computed.
  const [refusal] = refusalsOf(template, activation.run.workflow.shelf.onCluster);
  if (refusal) throw new DiagnosticError('unsupported', refusal.span, refusal.message);
  const { steps, dag, suspend, http, data, resource } = template;
  if (steps) return nested(scope, activation, (boundary) => runSteps(scope, boundary, activation, steps));
  if (dag) return nested(scope, activation, (boundary) => runDag(scope, boundary, activation, dag));
  if (suspend) return runSuspend(scope, activation, suspend.duration);
  if (http) return runHttp(scope, activation, http);
  if (data) return runData(scope, activation, data);
  if (resource) return runResource(scope, activation, resource);
  return runPodTemplate(scope, activation);
}

async function nested(
  { mocks }: Scope,
  { run, home, depth, inHook, template, bindings }: Activation,
  body: (boundary: Boundary) => Promise<NodeOutcome>,
): Promise<NodeOutcome> {
  const { recursion } = run;
  // Once a limit is passed nothing more may nest, or each branch of the recursion would have to reach it too.
  recursion.overrun ||= depth >= MAX_DEPTH || recursion.open >= MAX_OPEN_TEMPLATES;
  if (recursion.overrun) {
    const message = `Maximum recursion depth exceeded: templates may nest ${MAX_DEPTH} deep, with ${MAX_OPEN_TEMPLATES} running at once`;
    throw new DiagnosticError(
      'too-deep',
      spanOf(template, 'name'),
      message,
      `check the "when" that should end the recursion${mocks ? ', and mock the output that it waits for' : ''}`,
    );
  }
  recursion.open++;
  const enclosing = { template, bindings };
  const outcome = await withBoundary({ run, home, depth: depth + 1, inHook, enclosing }, template, (boundary) =>
    catchingFaults(() => body(boundary)),
  );
  recursion.open--;
  return outcome;
}
