import { expect, onTestFinished, test } from 'vitest';
import { serve } from '../../../test/support/servers.ts';
import { connect, PODS } from '../../kubernetes/index.ts';
import { NODE_LABEL } from './names.ts';
import { PodWatch } from './pod-watch.ts';

test('of a pod, only what says how it stands is kept', async () => {
  const metadata = { name: 'p', uid: 'u', resourceVersion: '1', labels: { [NODE_LABEL]: 'key' } };
  const status = { phase: 'Succeeded' };
  const spec = { nodeName: 'n', containers: [{ name: 'main' }] };
  const items = [{ metadata: { ...metadata, annotations: { long: 'text' } }, spec, status }];
  const port = await serve((request, response) => {
    if (!request.url.includes('watch')) response.end(JSON.stringify({ kind: 'PodList', metadata, items }));
  });
  const client = connect({ server: `http://127.0.0.1:${port}`, namespace: 'ns', login: async () => ({}) });
  const over = new AbortController();
  onTestFinished(() => over.abort());

  const watch = new PodWatch(client.resources(PODS, 'ns'), 'run', over.signal);
  await watch.synced;
  expect(watch.pods('key')).toEqual([{ kind: 'Pod', metadata, spec: { nodeName: 'n' }, status }]);
});
