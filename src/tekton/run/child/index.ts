// One run that a pipeline task starts: a TaskRun, a child PipelineRun, a CustomRun, or a mock in the place of one.
import { outcomeOfFault } from '../../../dialect/index.ts';
import type { Outcome, Scope } from '../../../kernel/index.ts';
import { DiagnosticError } from '../../../manifests/index.ts';
import type { PlainGuard } from '../../../pod/index.ts';
import type { Setup } from '../../bind/call.ts';
import { displayNameOf } from '../../bind/display-name.ts';
import { isCustomTask, type PipelineCall } from '../../bind/pipeline.ts';
import { pipelineCallOf, pipelineOf, settingsOf, taskCallOf, taskOf, type Child } from '../../bind/pipeline-task.ts';
import { checkPipeline } from '../../check/pipeline.ts';
import { checkTask } from '../../check/task.ts';
import { CHILD_NOTE, type ChildNote, type RunEnding } from '../../journal.ts';
import { MAX_NESTING } from '../../schema/pipeline.ts';
import { matchesIn } from '../../variables/match.ts';
import { runTask, type Running } from '../task/task-run.ts';
import { runCustomTask } from './custom-run.ts';
import { noteChildInfo } from './info.ts';
import { noteGivenParams, runMocked } from './mocked.ts';

/** Passed down, since a pipeline and its tasks each start the other. */
export type RunPipeline = (
  scope: Scope,
  call: Running<PipelineCall>,
  prefix: string,
  setup: Setup,
) => Promise<Outcome<RunEnding>>;

interface Circumstances {
  readonly prefix: string;
  readonly guards?: readonly PlainGuard[];
  readonly runPipeline: RunPipeline;
}

/** Runs one TaskRun or PipelineRun of a pipeline task, in the scope's node. */
export async function runChild(scope: Scope, child: Running<Child>, given: Circumstances): Promise<Outcome<RunEnding>> {
  const { task, identity, pipeline } = child;
  const { setup } = pipeline;
  const { prefix, guards } = given;
  try {
    // What is chosen by a reference may not have been known before the run.
    const unchecked = matchesIn((task.taskRef ?? task.pipelineRef)?.name).length > 0;
    const [definition, nested] = [taskOf(child), pipelineOf(child)];
    const isCustom = setup.options.onCluster === true && isCustomTask(task);
    const note: ChildNote = {
      kind: nested ? 'PipelineRun' : isCustom ? 'CustomRun' : 'TaskRun',
      name: identity.name,
      displayName: displayNameOf(child),
      guards,
    };
    scope.note(CHILD_NOTE, note);
    if (!definition && scope.mocks) noteGivenParams(scope, child, nested);
    const reply = definition ? undefined : scope.mocks?.replyTo(scope.record);
    if (reply) return await runMocked(scope, child, reply);
    if (isCustom) return await runCustomTask(scope, child);
    if (definition) {
      const call = { ...taskCallOf(child, definition), identity };
      if (unchecked) checkTask(call, setup);
      noteChildInfo(scope, { kind: 'TaskRun', call }, task, setup);
      return await runTask(scope, call, prefix, setup);
    }
    if (!nested || prefix.split('/').length > MAX_NESTING + 2) {
      const fault = nested ? `nests pipelines more than ${MAX_NESTING} deep` : 'refers to nothing that can run';
      throw new DiagnosticError('invalid-value', task.name.span, `task "${task.name.value}" ${fault}`);
    }
    const call = pipelineCallOf(child, nested);
    if (unchecked) checkPipeline(call, setup);
    noteChildInfo(scope, { kind: 'PipelineRun', call: { ...call, identity } }, task, setup);
    const settings = { ...call.settings, timeouts: { pipeline: settingsOf(child).timeout } };
    return await given.runPipeline(scope, { ...call, identity, settings }, prefix, setup);
  } catch (caught) {
    return outcomeOfFault(caught, { reason: 'TaskRunValidationFailed' });
  }
}
