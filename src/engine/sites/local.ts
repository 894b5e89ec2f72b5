import { join } from 'node:path';
import { createArtifactStore } from '../../artifacts/index.ts';
import { configSourceFor } from '../../dialect/index.ts';
import { createDriver, createImageMap } from '../../pod/index.ts';
import { createRuntime, type RuntimeName } from '../../runtimes/index.ts';
import { cacheFolder } from '../../store/index.ts';
import { keptLimitMiB } from '../kept.ts';
import { withPinnedImages } from './image-pins.ts';
import type { Site, SiteRequest } from './site.ts';

/** The pod driver runs in this process, over a runtime that starts containers on this machine. */
export async function openLocalSite(name: RuntimeName, request: SiteRequest): Promise<Site> {
  const { store, run, logLines, warn, onPull } = request;
  const paths = store.pathsOf(run.stored.uid);
  const created = await createRuntime(name, {
    cacheFolder: cacheFolder(),
    scratchFolder: paths.work,
    sharing: run.sharing,
    hasDaemons: run.program.hasDaemons,
    pull: run.settings,
    onPull,
    warn,
  });
  const runtime = withPinnedImages(created, paths.work, warn);
  const config = configSourceFor(run.resource, run.project.library);
  const connect = Object.assign(runtime.connect.bind(runtime), { isPodAddress: runtime.isPodAddress });
  const artifacts = createArtifactStore({ repositoryFolder: store.artifactsFolder, config, connect });
  const driver = createDriver({
    runtime,
    config,
    artifacts,
    podsFolder: join(paths.work, 'pods'),
    keptFolder: keptLimitMiB() > 0 ? paths.kept : undefined,
    claimFolders: { run: paths.claims, home: store.claimsFolder },
    mapImage: createImageMap(run.settings.images),
    logLines,
  });
  return { driver, world: { artifacts, config, connect }, close: () => runtime.close() };
}
