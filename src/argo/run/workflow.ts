import { secondsInMs } from '../../dialect/index.ts';
import { Limiter, untilStopped, wentWrong, withDeadline, type Scope } from '../../kernel/index.ts';
import { spanOf } from '../../manifests/index.ts';
import { phaseOf, type NodeOutcome } from '../model/journal.ts';
import { extend, NO_NAME } from '../model/node-name.ts';
import { hooksOf } from '../model/template.ts';
import type { Bindings } from '../references/bindings.ts';
import { failuresOf } from '../status/failures.ts';
import { withBoundary } from './boundary.ts';
import type { Boundary, Ended, Run } from './context.ts';
import { Extent } from './extent.ts';
import { withHooks, type Hooked } from './hooks.ts';
import { invoke } from './invoke.ts';
import { catchingFaults, failed, messageOf } from './outcomes.ts';
import { synchronized } from './policies/locks.ts';
import { measured } from './policies/metrics.ts';
import { collectGarbage } from './storage/garbage.ts';
import { runBody } from './templates/index.ts';
import { bindWorkflow } from './values/workflow-view.ts';

type Start = Pick<Run, 'identity' | 'workflow' | 'config' | 'pullSecretsOf' | 'repository' | 'folders'>;

/** The body of the root node. */
export async function runWorkflow(root: Scope, start: Start): Promise<NodeOutcome> {
  const { spec, parameters, home } = start.workflow;
  const run: Run = {
    ...start,
    startedAt: root.record.startedAt,
    pods: spec.parallelism ? new Limiter(spec.parallelism) : undefined,
    commonSettings: [
      start.repository,
      parameters,
      spec.arguments?.artifacts,
      spec.volumes,
      spec.podSpecPatch,
      spec.podMetadata,
    ],
    extent: new Extent(),
    runBody,
  };
  const outcome = await untilStopped(root, (scope) =>
    catchingFaults(async () => {
      const bindings = await bindWorkflow(scope, run);
      return synchronized(scope, run, spec, bindings, () =>
        measured(scope, run, spec, bindings, () =>
          withBoundary({ run, home, depth: 0 }, {}, (boundary) => runEntrypoint(scope, boundary, bindings)),
        ),
      );
    }),
  );
  await collectGarbage(root);
  return outcome;
}

/** The deadline and `stop` end the entrypoint; only `terminate` ends the exit handler. */
async function runEntrypoint(scope: Scope, boundary: Boundary, bindings: Bindings): Promise<NodeOutcome> {
  const { identity, workflow } = boundary.run;
  const { spec } = workflow;
  const span = spec.entrypoint?.span ?? spanOf(spec);
  const node = { segment: 'entrypoint', label: identity.name, name: extend(NO_NAME, identity.name) };
  const bindingsAt: Hooked['bindingsAt'] = (moment) => {
    if ('status' in moment) return { ...bindings, outcome: moment };
    let failures: string | undefined;
    const outcome = {
      status: phaseOf(moment.ended),
      get failures() {
        return (failures ??= failuresOf(identity, scope.record));
      },
    };
    return { ...bindings, outcome };
  };
  const deadline = {
    afterMs: secondsInMs(spec.activeDeadlineSeconds),
    cause: 'deadline',
    message: 'Step exceeded its deadline',
  };
  const { ended, exit, fault } = await withHooks(
    scope,
    boundary,
    { ...node, hooks: hooksOf(spec), span, bindingsAt },
    (onStart) =>
      withDeadline(scope, deadline, (timed) =>
        invoke(timed, boundary, {
          ...node,
          onStart,
          transparent: true,
          caller: { template: spec.entrypoint },
          supply: { values: undefined, bindings: bindingsAt({ status: 'Running' }), span },
        }),
      ),
  );
  const wrong = [ended, exit, fault].find((each): each is Ended => each !== undefined && wentWrong(each));
  if (!ended) return failed(messageOf(scope.interruption));
  if (!wrong) return { phase: 'succeeded', result: {} };
  return scope.interruption
    ? { phase: wrong.phase, message: messageOf(scope.interruption), result: {} }
    : { phase: wrong.phase, message: wrong.message, result: { failedChild: wrong.result.failedChild } };
}
