import { mkdtempSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { onTestFinished } from 'vitest';
import { createArtifactStore } from '../../src/artifacts/index.ts';
import { createDriver } from '../../src/pod/index.ts';
import type {
  ConfigSource,
  ContainerPlan,
  DriverSetup,
  PodAttempt,
  PodPlan,
  Probe,
  Value,
} from '../../src/pod/index.ts';
import { createRuntime, type RuntimeName } from '../../src/runtimes/index.ts';
import { removeTree } from '../../src/system/index.ts';
import { startPod } from './attempts.ts';

/** A folder that goes when the test ends. */
export function testFolder(): string {
  const folder = realpathSync(mkdtempSync(`${tmpdir()}/windlass-test-`));
  onTestFinished(() => removeTree(folder));
  return folder;
}

/** Secrets and ConfigMaps, keyed as `Secret/name`. */
export function configOf(objects: Record<string, Record<string, string>>): ConfigSource {
  return ({ kind, name }) => {
    const entries = objects[`${kind}/${name}`];
    return entries && new Map(Object.entries(entries).map(([key, value]) => [key, Buffer.from(value)]));
  };
}

/** A path inside a volume, wherever the runtime has it. */
export const at = (path: string): Value => [{ kind: 'path', path }];

/** A container that runs a shell script in the volume `work`. */
export function shell(name: string, script: string, more: Partial<ContainerPlan> = {}): ContainerPlan {
  return {
    name,
    label: name,
    image: 'host',
    command: ['sh', '-ec', [{ kind: 'verbatim', text: script }]],
    workingDir: '/work',
    env: [],
    mounts: [{ volume: 'work', path: '/work' }],
    ...more,
  };
}

export function podOf(containers: ContainerPlan[], more: Partial<PodPlan> = {}): PodPlan {
  const volumes = [{ name: 'work', kind: 'empty' } as const, ...(more.volumes ?? [])];
  return { name: 'test', files: [], initContainers: [], sidecars: [], containers, ...more, volumes };
}

export function probe(check: Probe['check'], more: Partial<Probe> = {}): Probe {
  return {
    check,
    initialDelayMs: 0,
    periodMs: 1000,
    timeoutMs: 30_000,
    successThreshold: 1,
    failureThreshold: 60,
    ...more,
  };
}

/** A driver on a real runtime and a real artifact store, all gone when the test ends. */
export async function testDriver(
  runtimeName: RuntimeName = 'host',
  overrides: Partial<DriverSetup> = {},
  { hasDaemons = false, cacheFolder = '' } = {},
) {
  const folder = testFolder();
  const warnings: string[] = [];
  const runtime = await createRuntime(runtimeName, {
    cacheFolder: cacheFolder || `${folder}/cache`,
    scratchFolder: `${folder}/scratch`,
    hasDaemons,
    warn: (message) => void warnings.push(message),
  });
  onTestFinished(() => runtime.close());
  const config = overrides.config ?? configOf({});
  const setup: DriverSetup = {
    runtime,
    config,
    artifacts: createArtifactStore({
      repositoryFolder: `${folder}/artifacts`,
      config,
      connect: (...args) => runtime.connect(...args),
    }),
    podsFolder: `${folder}/pods`,
    claimFolders: { run: `${folder}/run-claims`, home: `${folder}/home-claims` },
    mapImage: (reference) => reference,
    ...overrides,
  };
  const driver = createDriver(setup);
  let pods = 0;

  const start = (plan: PodPlan, more: Partial<PodAttempt> = {}) =>
    startPod(driver, plan, { id: `pod-${pods++}`, ...more });
  const run = (plan: PodPlan, more: Partial<PodAttempt> = {}) => start(plan, more).result;

  return { folder, runtime, setup, driver, warnings, start, run };
}

/** For `expect.poll`: only a guard against a hang. */
export const PATIENTLY = { timeout: 60_000, interval: 10 };
