// The runtimes by name: which of them work on this machine, and loading the one that is chosen.
import type { PullProgress, PullSettings } from '../images/index.ts';
import { takeBackHomeLoans, type Runtime } from '../pod/index.ts';
import { MachineError } from '../system/index.ts';
import { hasDockerRemains, removeRemains } from './remains.ts';
import type { Sharing } from './sharing.ts';

export { hasRunningRemains, removeRemains } from './remains.ts';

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

type Problem = string | undefined;

interface RuntimeModule {
  /** Why it can't work here, if it can't. */
  readonly problem: (options: Pick<RuntimeOptions, 'scratchFolder'>) => Promise<Problem> | Problem;
  readonly create: (options: RuntimeOptions) => Runtime;
}

/** A runtime that is listed here is known to the options, to `doctor`, and to the contract suite. */
const LOADERS = {
  docker: () => import('./docker/index.ts').then((m) => ({ problem: m.dockerProblem, create: m.createDocker })),
  sandbox: () => import('./sandbox/index.ts').then((m) => ({ problem: m.sandboxProblem, create: m.createSandbox })),
  host: () => import('./host/index.ts').then((m) => ({ problem: m.hostProblem, create: m.createHost })),
};

export type RuntimeName = keyof typeof LOADERS;

/** Those that start containers on this machine. */
export const LOCAL_RUNTIMES = Object.keys(LOADERS) as readonly RuntimeName[];

/** Every name that `--runtime` knows. */
export const RUNTIME_NAMES: readonly string[] = [...LOCAL_RUNTIMES, 'kubernetes', 'mock'];

/** Every local runtime, with why it can't work here if it can't. */
export function surveyRuntimes(
  options: Pick<RuntimeOptions, 'scratchFolder'>,
): Promise<{ name: RuntimeName; problem?: string }[]> {
  return Promise.all(LOCAL_RUNTIMES.map(async (name) => ({ name, problem: await problemOf(name, options) })));
}

/** The first of `names` that works here. Otherwise a `MachineError` says why each doesn't. */
export async function chooseRuntime(
  names: readonly string[],
  options: Pick<RuntimeOptions, 'scratchFolder'>,
): Promise<RuntimeName> {
  const reasons: string[] = [];
  for (const name of names) {
    const problem = await problemOf(name, options);
    if (problem === undefined && isLocalRuntime(name)) return name;
    reasons.push(`${name}: ${problem}`);
  }
  const wayOut = names.includes('host')
    ? ''
    : "\n--runtime host runs steps as plain processes, on this machine's tools.";
  throw new MachineError(`no runtime works here:${reasons.map((reason) => `\n  ${reason}`).join('')}${wayOut}`);
}

export async function createRuntime(name: RuntimeName, options: RuntimeOptions): Promise<Runtime> {
  if (name !== 'docker' && hasDockerRemains(options.scratchFolder)) {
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
  return (await load(name)).create({ ...options, warn });
}

export function isLocalRuntime(name: string): name is RuntimeName {
  return Object.hasOwn(LOADERS, name);
}

function load(name: RuntimeName): Promise<RuntimeModule> {
  return LOADERS[name]();
}

async function problemOf(name: string, options: Pick<RuntimeOptions, 'scratchFolder'>): Promise<Problem> {
  if (isLocalRuntime(name)) return (await load(name)).problem(options);
  if (RUNTIME_NAMES.includes(name)) return 'it starts no containers on this machine';
  return `no such runtime; there are ${LOCAL_RUNTIMES.join(', ')}`;
}
