import { nonEmpty } from '../../../dialect/index.ts';
import type { HttpResponse } from '../../../http/index.ts';
import { awaitReply, type Reply, type Scope } from '../../../kernel/index.ts';
import type { NodeOutcome } from '../../model/journal.ts';
import { resolveString } from '../../references/resolve.ts';
import { named } from '../../schema/values.ts';
import type { Activation } from '../context.ts';
import { failed, messageOf } from '../outcomes.ts';
import { outputParameter } from '../values/outputs.ts';

/** A template that makes no pod of ours, and whose whole body a mock replaces. */
export async function runMocked(scope: Scope, { template, bindings }: Activation, reply: Reply): Promise<NodeOutcome> {
  if (!(await awaitReply(scope, reply))) return failed(messageOf(scope.interruption));
  const parameters = template.outputs?.parameters?.flatMap(
    (spec) => outputParameter(spec, reply.outputs.find(({ name }) => name === spec.name.value)?.value, bindings) ?? [],
  );
  const artifacts = reply.artifacts.map((artifact) => {
    const globalName = named(template.outputs?.artifacts, artifact.name)?.globalName;
    return { ...artifact, globalName: globalName && resolveString(globalName, bindings) };
  });
  const outputs = { parameters, artifacts: nonEmpty(artifacts), result: reply.text };
  return { phase: 'succeeded', ...reply.failure, result: { outputs } };
}

export async function mockedRequest(
  scope: Scope,
  reply: Reply,
  timeoutMs: number,
  judge: (response: HttpResponse) => NodeOutcome,
): Promise<NodeOutcome> {
  const { durationMs, failure, text = '', response: { status = 200, headers = [] } = {} } = reply;
  const hasEnded = await awaitReply(scope, { ...reply, durationMs: Math.min(durationMs, timeoutMs) });
  if (!hasEnded) return failed(messageOf(scope.interruption));
  if (durationMs > timeoutMs) return failed(`the request failed: timed out after ${timeoutMs / 1000}s`);
  if (failure) return { ...failure, result: {} };
  const lists = new Map(headers.map(({ name, value }) => [name.toLowerCase(), [value]]));
  return judge({ status, headers: lists, body: Buffer.from(text) });
}
