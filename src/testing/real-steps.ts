// Runs the steps that a test marks `real`, in a scratch folder that goes with the test.
import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createArtifactStore } from '../artifacts/index.ts';
import type { PreparedRun } from '../engine/input/selection.ts';
import { settingsFrom } from '../engine/settings.ts';
import { systemClock } from '../kernel/index.ts';
import { createDriver, createImageMap, type ConfigSource, type PodDriver } from '../pod/index.ts';
import { chooseRuntime, createRuntime } from '../runtimes/index.ts';
import { MOCK_ARTIFACTS, type VirtualClock } from '../runtimes/mock/index.ts';
import { cacheFolder } from '../store/folders.ts';
import { removeTree } from '../system/index.ts';
import type { TestOptions } from './suite.ts';

export interface RealSteps {
  readonly driver: PodDriver;
  close(): Promise<void>;
}

export async function openRealSteps(
  { program }: PreparedRun,
  { clock, config }: { readonly clock: VirtualClock; readonly config: ConfigSource },
  options: TestOptions,
): Promise<RealSteps> {
  const settings = settingsFrom(options);
  const name = await chooseRuntime(settings.runtimes, { scratchFolder: tmpdir() });
  const folder = mkdtempSync(join(tmpdir(), 'windlass-test-'));
  const { hasDaemons } = program;
  const { warn } = options;
  const runtime = await createRuntime(name, {
    cacheFolder: cacheFolder(),
    scratchFolder: join(folder, 'work'),
    hasDaemons,
    pull: settings,
    warn,
  });
  const store = createArtifactStore({
    repositoryFolder: join(folder, 'artifacts'),
    config,
    connect: runtime.connect.bind(runtime),
  });
  const driver = createDriver({
    runtime,
    config,
    // A test may read from a server, but writes to none.
    artifacts: {
      ...store,
      save: (output, ...rest) => (output.to.kind === 'repository' ? store : MOCK_ARTIFACTS).save(output, ...rest),
    },
    podsFolder: join(folder, 'work', 'pods'),
    claimFolders: { run: join(folder, 'claims'), home: join(folder, 'home-claims') },
    mapImage: createImageMap(settings.images),
  });
  return {
    driver: {
      run(plan, attempt) {
        let release: () => void = () => undefined;
        // The clock waits for a pod, but for a daemon only until it is ready and again once it is told to stop.
        const hold = () => void clock.during(new Promise<void>((resolve) => (release = resolve)));
        const onReady = (ip: string) => {
          attempt.onReady(ip);
          release();
          attempt.signal.addEventListener('abort', () => void clock.during(Promise.allSettled([ended])));
        };
        hold();
        const script = attempt.script && { ...attempt.script, clock: systemClock };
        const ended = driver.run(plan, { ...attempt, script, onReady }).finally(release);
        return ended;
      },
      remove: (id) => clock.during(driver.remove(id)),
    },
    close: () => runtime.close().finally(() => removeTree(folder)),
  };
}
