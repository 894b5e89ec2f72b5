import { configSourceFor } from '../../dialect/index.ts';
import { systemClock } from '../../kernel/index.ts';
import { createMockDriver, MOCK_ARTIFACTS, refuseConnection } from '../../runtimes/mock/index.ts';
import type { Site, SiteRequest } from './site.ts';

/** A dry run, which reaches no file, process or server. */
export function openMockSite({ run }: SiteRequest): Site {
  const config = configSourceFor(run.resource, run.project.library);
  return {
    driver: createMockDriver(systemClock),
    world: { artifacts: MOCK_ARTIFACTS, config, connect: refuseConnection },
    close: () => Promise.resolve(),
  };
}
