import { formatDuration } from '../../../dialect/index.ts';
import { awaitReply, withDeadline, type Outcome, type Reply, type Scope } from '../../../kernel/index.ts';
import { ORIGIN } from '../../../manifests/index.ts';
import { baseBindings } from '../../bind/call.ts';
import { bindParams } from '../../bind/params.ts';
import { pipelineCallOf, settingsOf, type Child } from '../../bind/pipeline-task.ts';
import type { Definition } from '../../definitions.ts';
import { CANCELLED, type RunEnding } from '../../journal.ts';
import { parseResult } from '../../results.ts';
import type { PipelineSpec } from '../../schema/pipeline.ts';
import { noteParams } from '../notes.ts';

/** Mocks and tests may ask for the params of a child pipeline or a custom task, which has no pod to note them. */
export function noteGivenParams(scope: Scope, child: Child, nested: Definition<PipelineSpec> | undefined): void {
  const { setup, call: outer } = child.pipeline;
  const call = pipelineCallOf(
    child,
    nested ?? { ...outer.definition, spec: { [ORIGIN]: child.task[ORIGIN] }, inline: false },
  );
  noteParams(scope, call, bindParams(call, baseBindings(call, setup), setup));
}

/** A child pipeline or a custom task that a mock replaces whole. */
export async function runMocked(scope: Scope, child: Child, reply: Reply): Promise<Outcome<RunEnding>> {
  const afterMs = settingsOf(child).timeout || undefined;
  const late = `task "${child.task.name.value}" failed to finish within "${formatDuration(afterMs ?? 0)}"`;
  const deadline = { afterMs, cause: 'mock', message: late };
  if (!(await withDeadline(scope, deadline, (limited) => awaitReply(limited, reply)))) {
    const { interruption } = scope;
    const reason = interruption ? CANCELLED : 'TaskRunTimeout';
    return { phase: 'failed', message: interruption?.message ?? late, result: { reason } };
  }
  const results = reply.outputs.map(({ name, value, type }) => ({ name, value: parseResult(type, value) ?? value }));
  return { phase: 'succeeded', ...reply.failure, result: { reason: reply.failure ? 'Failed' : 'Succeeded', results } };
}
