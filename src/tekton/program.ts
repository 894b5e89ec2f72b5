import { configSourceFor, namesOf, type Program, type RunIdentity, type StartOptions } from '../dialect/index.ts';
import { untilStopped, type Outcome, type RootNode, type Scope } from '../kernel/index.ts';
import type { Resource } from '../manifests/index.ts';
import type { Setup } from './bind/call.ts';
import { outermostCall, type OutermostCall } from './bind/outermost.ts';
import type { TaskCall } from './bind/task.ts';
import { checkRun } from './check/run.ts';
import type { Definitions } from './definitions.ts';
import { CANCELLED, type RunEnding } from './journal.ts';
import { HaltingReport } from './run/halting-report.ts';
import { runPipeline } from './run/pipeline/pipeline-run.ts';
import { runInfo } from './run/run-info.ts';
import { runTask, type Running } from './run/task/task-run.ts';
import { allTasksOf } from './schema/pipeline.ts';
import { matchesIn } from './variables/match.ts';

export function prepare(resource: Resource, options: StartOptions, checking: Setup): Program | undefined {
  const { definitions, report } = checking;
  const errorsBefore = report.errorCount;
  const setup = {
    ...checking,
    run: { resource, options, config: configSourceFor(resource, definitions.library, report) },
  };
  const outermost = checkRun(resource, setup);
  if (!outermost || report.errorCount > errorsBefore) return undefined;

  const { name, generateName } = resource;
  const stem = outermost.alone?.name ?? (name ?? generateName)?.value;
  const prefix = outermost.run ? (generateName?.value ?? 'run-') : `${stem}-run-`;
  return {
    kind: outermost.kind,
    name: outermost.run && name ? { exact: name.value } : { prefix },
    takes: outermost.alone?.takes ?? namesTaken(outermost, definitions),
    hasDaemons: false,
    root: (run) => rootOf(resource, run, { ...setup, report: new HaltingReport() }),
  };
}

function rootOf(resource: Resource, { name, namespace, uid }: RunIdentity, setup: Setup): RootNode {
  const identity = { name, namespace, uid };
  const outermost = outermostCall(resource, setup, identity);
  if (!outermost) throw new Error(`${name} was checked, and yet can't be bound`);
  const body = (scope: Scope) =>
    outermost.kind === 'TaskRun'
      ? runLoneTask(scope, { ...outermost.call, identity }, outermost.run?.status, setup)
      : runPipeline(scope, { ...outermost.call, identity }, '', setup);
  const startsSuspended = outermost.run?.status?.endsWith('Pending');
  return { name, kind: outermost.kind, info: runInfo(resource, outermost, setup), startsSuspended, body };
}

function runLoneTask(
  scope: Scope,
  call: Running<TaskCall>,
  status: string | undefined,
  setup: Setup,
): Promise<Outcome<RunEnding>> {
  return untilStopped(scope, async (stoppable) => {
    if (status === CANCELLED) {
      return {
        phase: 'failed',
        message: `TaskRun "${call.identity.name}" was cancelled`,
        result: { reason: CANCELLED },
      };
    }
    const run = (within: Scope) => runTask(within, call, '', setup);
    // Only a new node waits for a suspended run to be resumed.
    if (status === undefined || call.retries) return run(stoppable);
    return stoppable.node({ segment: 'attempt:0', name: `${call.identity.name}, attempt 1`, kind: 'Attempt' }, run);
  });
}

function namesTaken(outermost: OutermostCall, definitions: Definitions): Program['takes'] {
  const { spec } = outermost.call.definition;
  const ref = outermost.kind === 'TaskRun' ? outermost.run?.taskRef : outermost.run?.pipelineRef;
  const ofRef = matchesIn(ref).flatMap((match) => (match.variable.pattern === 'params.NAME' ? match.names : []));
  const params = [...namesOf(spec.params, outermost.run?.params), ...ofRef];
  if (outermost.kind === 'TaskRun') {
    const { volumes, resources } = outermost.call.definition.spec;
    const workspaces = namesOf(
      spec.workspaces,
      outermost.run?.workspaces,
      volumes,
      outermost.run?.podTemplate?.volumes,
    );
    return { params, workspaces, resources: namesOf(resources?.inputs, resources?.outputs) };
  }
  const pipeline = outermost.call.definition.spec;
  const tasks = [
    ...allTasksOf(pipeline).map(({ taskSpec }) => taskSpec),
    ...definitions.all().map((resource) => definitions.readTask(resource)?.spec),
  ];
  const volumes = tasks.flatMap((task) => task?.volumes ?? []);
  const workspaces = namesOf(
    spec.workspaces,
    outermost.run?.workspaces,
    volumes,
    outermost.run?.taskRunTemplate?.podTemplate?.volumes,
  );
  return { params, workspaces, resources: namesOf(pipeline.resources) };
}
