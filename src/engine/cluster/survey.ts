import { errorMessage } from '../../system/index.ts';
import type { ClusterSettings } from '../options.ts';
import { clientFor } from './reach.ts';

const NEEDED = [
  ...['create', 'list', 'watch', 'delete'].map((verb) => ({ verb, resource: 'pods', subresource: '' })),
  { verb: 'get', resource: 'pods', subresource: 'exec' },
  ...['create', 'delete'].map((verb) => ({ verb, resource: 'configmaps', subresource: '' })),
];

/** Whether runs could go to a cluster. It asks the API server, and makes nothing. */
export async function surveyCluster(settings: ClusterSettings): Promise<{ works: boolean; text: string }> {
  try {
    const client = await clientFor(settings);
    const namespace = settings.namespace ?? client.namespace;
    const reviews = client.resources({ apiVersion: 'authorization.k8s.io/v1', plural: 'selfsubjectaccessreviews' });
    const lacks = NEEDED.map(async (need) => {
      const review = await reviews.create({ spec: { resourceAttributes: { ...need, namespace } } });
      const { status } = review as { status?: { allowed?: boolean } };
      return status?.allowed ? [] : `${need.verb} ${[need.resource, need.subresource].filter(Boolean).join('/')}`;
    });
    const lacking = (await Promise.all(lacks).finally(() => client.close())).flat();
    const where = `namespace "${namespace}" at ${client.server}`;
    if (lacking.length === 0) return { works: true, text: `you may run pods in ${where}` };
    return { works: false, text: `in ${where} you may not ${lacking.join(', ')}` };
  } catch (error) {
    return { works: false, text: errorMessage(error) };
  }
}
