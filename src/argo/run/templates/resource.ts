import { firstErrorIn, formatDuration, nonEmpty } from '../../../dialect/index.ts';
import { withDeadline, type Scope, type World } from '../../../kernel/index.ts';
import {
  DiagnosticError,
  parseDocuments,
  Report,
  Source,
  spanOf,
  toJson,
  type Json,
  type Text,
} from '../../../manifests/index.ts';
import { errorMessage } from '../../../system/index.ts';
import type { NodeOutcome } from '../../model/journal.ts';
import { resourceAction } from '../../model/settings.ts';
import { resolveString } from '../../references/resolve.ts';
import type { Address } from '../../resource/actions.ts';
import { compileJq, compileJsonPath, parseConditions, parseFlags, ResourceFault } from '../../resource/index.ts';
import type { Bodies } from '../../schema/template.ts';
import type { Activation } from '../context.ts';
import { catchingFaults, failed, messageOf } from '../outcomes.ts';
import { podSpecOf } from '../pod/spec.ts';
import { timeLimitMs } from '../pod/time-limit.ts';
import { outputParameter } from '../values/outputs.ts';

/**
 * Acts on the cluster with the rights of the template's ServiceAccount. Upstream starts a pod for this.
 * The action and the wait are journalled apart, so that a resume waits for the same objects.
 */
export async function runResource(
  scope: Scope,
  activation: Activation,
  resource: Bodies['resource'],
): Promise<NodeOutcome> {
  const { run, template, bindings } = activation;
  const request = readRequest(activation, resource);
  const { conditions, order, manifest, account } = request;
  const artifact = request.manifestFrom && bindings.inputs?.artifacts.get(request.manifestFrom);
  const waits = conditions.success.length + conditions.failure.length > 0;
  let hasPlace = false;

  const step = <T>(
    within: Scope,
    name: string,
    work: (tools: Tools, world: World, signal: AbortSignal) => Promise<T>,
  ) =>
    within.perform(
      name,
      async (world, signal): Promise<T | NodeOutcome> => {
        if (!world.cluster) return failed('a "resource" template needs a cluster');
        try {
          hasPlace ||= (await run.pods?.acquire(signal)) ?? false;
          const client = world.cluster.as(account);
          return await work({ ...(await import('../../resource/perform.ts')), client }, world, signal);
        } catch (error) {
          return failed(messageOf(within.interruption) ?? errorMessage(error));
        }
      },
      () => [order, manifest, account],
    );

  const actAndWait = async (within: Scope): Promise<NodeOutcome> => {
    const acted = await step(
      within,
      'action',
      async ({ act, readManifest, client }, { cluster, artifacts }, signal) => {
        const text = artifact
          ? await readManifest(artifacts, { ...artifact, from: artifact.location }, signal)
          : manifest;
        const place = {
          namespace: cluster?.namespace ?? '',
          owner: resource.setOwnerReference ? cluster?.owner : undefined,
        };
        const mark = `${run.identity.uid}/${scope.record.key}/${scope.record.startedAt}`;
        const results = await act(client, { ...order, ...place, mark, documents: documentsIn(text) }, signal);
        if (waits && results.length > 0) return results.map(({ address }): Address => address);
        return request.succeed(results.map(({ object }) => object as unknown as Json));
      },
    );
    if (!Array.isArray(acted)) return acted;
    return step(within, 'conditions', async ({ awaitConditions, client }, _, signal) =>
      request.succeed(await awaitConditions(client, acted, conditions, signal)),
    );
  };

  const afterMs = timeLimitMs(template, bindings);
  const message = `Step exceeded its deadline of ${formatDuration(afterMs ?? 0)}`;
  const outcome = await withDeadline(scope, { afterMs, cause: 'resource', message }, actAndWait);
  if (hasPlace) run.pods?.release();
  return outcome;
}

type Tools = typeof import('../../resource/perform.ts') & {
  readonly client: ReturnType<NonNullable<World['cluster']>['as']>;
};

/** All that the template says, with its tags filled in. Throws what is wrong with it before anything is done. */
function readRequest(activation: Activation, resource: Bodies['resource']) {
  const { template, bindings, callerBindings, run } = activation;
  const string = (text: Text | undefined) => (text ? resolveString(text, bindings) : '');
  const at = <T>(span: Text['span'], work: () => T): T => {
    try {
      return work();
    } catch (error) {
      throw error instanceof ResourceFault ? new DiagnosticError('invalid-value', span, error.message) : error;
    }
  };
  const read = <T>(text: Text | undefined, parse: (written: string) => T) =>
    text && at(text.span, () => parse(string(text)));
  const action = resourceAction(string(resource.action), resource.action.span);
  const mergeStrategy = string(resource.mergeStrategy);

  const outputs = (template.outputs?.parameters ?? []).map((spec) => ({
    spec,
    pick: read(spec.valueFrom?.jsonPath, compileJsonPath) ?? read(spec.valueFrom?.jqFilter, compileJq),
  }));
  const succeed = (objects: readonly Json[]) =>
    catchingFaults(() => {
      const subject = objects.length > 1 ? { apiVersion: 'v1', kind: 'List', items: objects } : objects[0];
      const parameters = outputs.flatMap(({ spec, pick }) => {
        const found = subject === undefined ? undefined : at(spec.name.span, () => pick?.(subject));
        return (
          outputParameter(spec, found ?? ((spec.value ?? spec.valueFrom?.default) ? undefined : ''), bindings) ?? []
        );
      });
      return {
        phase: 'succeeded',
        result: { outputs: { parameters: nonEmpty(parameters) } },
      };
    });

  const common = { ...callerBindings, ...bindings };
  const named =
    (template.executor ?? run.workflow.spec.executor)?.serviceAccountName ??
    podSpecOf(activation, common).serviceAccountName;
  return {
    account: (named && resolveString(named, common)) || 'default',
    order: {
      action,
      mergeStrategy,
      ...at(spanOf(resource, 'flags'), () => parseFlags((resource.flags ?? []).map(string))),
    },
    manifest: string(resource.manifest),
    manifestFrom: string(resource.manifestFrom?.artifact.name),
    conditions: {
      success: read(resource.successCondition, parseConditions) ?? [],
      failure: read(resource.failureCondition, parseConditions) ?? [],
    },
    succeed,
  };
}

function documentsIn(manifest: string): Json[] {
  const report = new Report();
  const documents = parseDocuments(new Source('manifest', `${manifest}\n`), report);
  const fault = firstErrorIn(report);
  if (fault)
    throw new ResourceFault(
      `line ${fault.span.source.positionOf(fault.span.start).line} of the manifest: ${fault.message}`,
    );
  return documents.flatMap((node) => (node.kind === 'null' ? [] : [toJson(node)]));
}
