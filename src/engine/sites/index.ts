// A site is what `--runtime` names, as a run sees it: a pod driver and a world.
import { chooseRuntime, type RuntimeName } from '../../runtimes/index.ts';
import { runsFolder, type Store } from '../../store/index.ts';
import type { MachineSettings } from '../launch.ts';
import { openLocalSite } from './local.ts';
import type { Site, SiteRequest } from './site.ts';

export type SiteName = RuntimeName | 'mock';

/** The first of the settings' runtimes that works here. */
export async function chooseSite(store: Store, { runtimes }: MachineSettings): Promise<SiteName> {
  if (runtimes[0] === 'mock') return 'mock';
  return chooseRuntime(runtimes, { scratchFolder: runsFolder(store.home) });
}

export async function openSite(request: SiteRequest): Promise<Site> {
  const { runtime } = request.run;
  if (runtime === 'mock') return (await import('./mock.ts')).openMockSite(request);
  return openLocalSite(runtime, request);
}
