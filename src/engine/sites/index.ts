// A site is what `--runtime` names, as a run sees it: a pod driver and a world.
import { chooseRuntime, type RuntimeName } from '../../runtimes/index.ts';
import { runsFolder, type Store } from '../../store/index.ts';
import type { MachineSettings } from '../launch.ts';
import { openLocalSite } from './local.ts';
import type { Site, SiteRequest } from './site.ts';

/** The first of the settings' runtimes that works here. */
export function chooseSite(store: Store, { runtimes }: MachineSettings): Promise<RuntimeName> {
  return chooseRuntime(runtimes, { scratchFolder: runsFolder(store.home) });
}

export function openSite(request: SiteRequest): Promise<Site> {
  return openLocalSite(request.run.runtime, request);
}
