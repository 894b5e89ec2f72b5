import { noteSuspendedFor } from '../../../dialect/index.ts';
import { awaitReply, waitForResume, withDeadline, type Scope, type WantedValue } from '../../../kernel/index.ts';
import { DiagnosticError } from '../../../manifests/index.ts';
import type { NodeOutcome } from '../../model/journal.ts';
import { waitMs } from '../../model/settings.ts';
import { resolveSetting } from '../../references/resolve.ts';
import type { Bodies } from '../../schema/template.ts';
import { named } from '../../schema/values.ts';
import type { Activation } from '../context.ts';
import { unlessEnding, whyEnding } from '../draining.ts';
import { failed } from '../outcomes.ts';
import { outputParameter } from '../values/outputs.ts';

export async function runSuspend(
  scope: Scope,
  activation: Activation,
  { duration }: Bodies['suspend'],
): Promise<NodeOutcome> {
  const { template, bindings } = activation;
  const outputs = template.outputs?.parameters ?? [];
  const wants = outputs
    .filter(({ valueFrom }) => valueFrom?.supplied)
    .map(({ name, valueFrom, enum: choices, description }): WantedValue => ({
      name: name.value,
      required: valueFrom?.default === undefined,
      choices: choices ?? named(template.inputs?.parameters, name.value)?.enum,
      // A default with a reference in it has no value until the node ends.
      default: valueFrom?.default?.value.includes('{{') ? undefined : valueFrom?.default?.value,
      description: description ?? named(template.inputs?.parameters, name.value)?.description,
    }));
  const deadline = {
    afterMs: resolveSetting(duration, waitMs, bindings),
    cause: 'elapsed',
    message: 'the time is up',
    byWallClock: true,
  };
  if (deadline.afterMs !== undefined) noteSuspendedFor(scope, deadline.afterMs);
  const reply = scope.mocks?.replyTo(scope.record);
  const answer = async (timed: Scope) => {
    if (!reply) return waitForResume(timed, wants);
    return (await awaitReply(timed, reply)) ? reply.outputs : null;
  };
  const values = await unlessEnding(scope, activation, (waiting) => withDeadline(waiting, deadline, answer));
  const ending = values === null && whyEnding(scope, activation);
  if (ending) return failed(ending);
  const { refusal, supplied = [] } = scope.record;
  if (refusal) return { ...failed(refusal.message ?? 'it was refused'), phase: refusal.phase };
  const given = [...(values ?? []), ...supplied];
  if (values && reply?.failure) return { ...reply.failure, result: {} };
  const parameters = outputs.map((spec) => {
    const parameter = outputParameter(spec, given.find(({ name }) => name === spec.name.value)?.value, bindings);
    if (parameter) return parameter;
    const hint = 'give it with "windlass resume -p", or set valueFrom.default';
    throw new DiagnosticError('absent-value', spec.name.span, `nobody supplied "${spec.name.value}"`, hint);
  });
  return { phase: 'succeeded', result: { outputs: parameters.length > 0 ? { parameters } : undefined } };
}
