import { expect, test } from 'vitest';
import { testFolder } from '../../../../test/support/pods.ts';
import { serve } from '../../../../test/support/servers.ts';
import { chooseImages } from './images.ts';

test.each([
  [undefined, 'cannot read the configuration', true],
  [() => 'is out of bounds', '127.0.0.1 is out of bounds', false],
])('the registry of a step with no command is asked unless it is fenced off: %#', async (fence, why, isAsked) => {
  let requests = 0;
  const port = await serve((_, response) => response.writeHead(404).end(String(++requests)));
  const registry = `127.0.0.1:${port}`;
  const plan = { initContainers: [], sidecars: [], containers: [{ name: 'main', image: `${registry}/tool` }] };
  const registries = { cacheFolder: testFolder(), plainHttp: [registry] };
  const setup = { mapImage: (reference) => reference, registries, fence };
  await expect(chooseImages(plan, setup, undefined, new AbortController().signal)).rejects.toThrow(why);
  expect(requests > 0).toBe(isAsked);
});
