import { formatDuration } from '../../../dialect/index.ts';
import { withDeadline, type Scope, type World } from '../../../kernel/index.ts';
import type { Json } from '../../../manifests/index.ts';
import { errorMessage } from '../../../system/index.ts';
import type { NodeOutcome } from '../../model/journal.ts';
import type { Address } from '../../resource/actions.ts';
import type { Bodies } from '../../schema/template.ts';
import type { Activation } from '../context.ts';
import { failed, messageOf } from '../outcomes.ts';
import { timeLimitMs } from '../pod/time-limit.ts';
import { documentsIn, readRequest } from '../resource-request.ts';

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
