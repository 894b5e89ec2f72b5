// The runtimes by name: which of them work on this machine, and loading the one that is chosen.
import { existsSync } from 'node:fs';
import type { PullProgress, PullSettings } from '../images/index.ts';
import { takeBackHomeLoans, type Runtime } from '../pod/index.ts';
import { MachineError } from '../system/index.ts';
import { notePath } from './docker/run-note.ts';
import type { Sharing } from './sharing.ts';

export interface RuntimeOptions {
  /** Keeps unpacked images between runs. */
  readonly cacheFolder: string;
  readonly scratchFolder: string;
  readonly sharing?: Sharing;
  /** Some of the run's pods must be reachable from its others. */
  readonly hasDaemons: boolean;
  readonly pull?: PullSettings;
  readonly onPull?: (progress: PullProgress) => void;
  /** Called once for each message, however many pods give cause for it. */
  readonly warn: (message: string) => void;
}

interface RuntimeModule {
  /** Why it can't work here, if it can't. */
  readonly problem: (
    options: Pick<RuntimeOptions, 'scratchFolder'>,
  ) => Promise<string | undefined> | string | undefined;
  readonly create: (options: RuntimeOptions) => Runtime;
}

export type RuntimeName = 'docker' | 'sandbox' | 'host';

const LOADERS: Readonly<Record<RuntimeName, () => Promise<RuntimeModule>>> = {
  async docker() {
    const { dockerProblem, createDocker } = await import('./docker/index.ts');
    return { problem: dockerProblem, create: createDocker };
  },
  async sandbox() {
    const { sandboxProblem, createSandbox } = await import('./sandbox/index.ts');
    return { problem: sandboxProblem, create: createSandbox };
  },
  async host() {
    const { hostProblem, createHost } = await import('./host/index.ts');
    return { problem: hostProblem, create: createHost };
  },
};

/** Every name that `--runtime` knows. */
export const RUNTIME_NAMES: readonly string[] = [...Object.keys(LOADERS), 'kubernetes', 'mock'];

/** Every runtime that is built, with why it can't work here if it can't. */
export function surveyRuntimes(
  options: Pick<RuntimeOptions, 'scratchFolder'>,
): Promise<{ name: RuntimeName; problem?: string }[]> {
  const names = Object.keys(LOADERS).filter(isBuilt);
  return Promise.all(names.map(async (name) => ({ name, problem: await (await LOADERS[name]()).problem(options) })));
}

/** The first of `names` that works here. Otherwise a `MachineError` says why each doesn't. */
export async function chooseRuntime(
  names: readonly string[],
  options: Pick<RuntimeOptions, 'scratchFolder'>,
): Promise<RuntimeName> {
  const reasons: string[] = [];
  for (const name of names) {
    if (isBuilt(name)) {
      const problem = await (await LOADERS[name]()).problem(options);
      if (problem === undefined) return name;
      reasons.push(`${name}: ${problem}`);
    } else {
      const others = Object.keys(LOADERS).join(', ');
      reasons.push(
        `${name}: ${RUNTIME_NAMES.includes(name) ? 'it starts no containers on this machine' : `no such runtime; there are ${others}`}`,
      );
    }
  }
  const wayOut = names.includes('host')
    ? ''
    : "\n--runtime host runs steps as plain processes, on this machine's tools.";
  throw new MachineError(`no runtime works here:${reasons.map((reason) => `\n  ${reason}`).join('')}${wayOut}`);
}

export async function createRuntime(name: RuntimeName, options: RuntimeOptions): Promise<Runtime> {
  if (name !== 'docker' && existsSync(notePath(options.scratchFolder))) {
    options.warn(
      `the ${name} runtime can't adopt the containers that the run left on docker, so their steps run again`,
    );
  }
  await (name === 'docker' ? takeBackHomeLoans : removeRemains)(options.scratchFolder);
  const said = new Set<string>();
  const warn = (message: string): void => {
    if (!said.has(message)) options.warn(message);
    said.add(message);
  };
  return (await LOADERS[name]()).create({ ...options, warn });
}

/** Ends the containers that outlived a killed engine, and deletes their credentials, for a run that will not adopt them. */
export async function removeRemains(scratchFolder: string): Promise<void> {
  await takeBackHomeLoans(scratchFolder);
  if (existsSync(notePath(scratchFolder))) await (await import('./docker/index.ts')).removeDockerRemains(scratchFolder);
}

export async function hasRunningRemains(scratchFolder: string): Promise<boolean> {
  return (
    existsSync(notePath(scratchFolder)) && (await import('./docker/index.ts')).hasRunningDockerRemains(scratchFolder)
  );
}

function isBuilt(name: string): name is RuntimeName {
  return Object.hasOwn(LOADERS, name);
}
