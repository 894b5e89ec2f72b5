// The three functions as programs get them. Plain JavaScript has no compiler to catch a slip, and a misspelt `mock`
// would deploy for real, so what they are given is checked here. The commands have a parser for that.
import type { LoadOptions } from '../engine/options.ts';
import { didYouMean } from '../manifests/index.ts';
import { check as checkProject, type CheckOptions } from './check.ts';
import type { Finding } from './findings.ts';
import { load as loadInputs, type Input, type Project } from './load.ts';
import { run as runProject, type RunOptions, type RunResult } from './run.ts';

type Shape = readonly [description: string, fits: (value: unknown) => boolean];
type Internal = 'withheld' | 'whileFetching' | 'typed' | 'projectMocks';
type Shapes<Options> = Readonly<Record<Exclude<keyof Options, Internal>, Shape>>;

const isText = (value: unknown) => typeof value === 'string';
const isTexts = (value: unknown) => Array.isArray(value) && value.every(isText);
const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

const TEXT: Shape = ['a string', isText];
const TEXTS: Shape = ['an array of strings', isTexts];
const FLAG: Shape = ['true or false', (value) => typeof value === 'boolean'];
const CALLBACK: Shape = ['a function', (value) => typeof value === 'function'];
const PAIRS: Shape = [
  'an object or a Map whose values are strings',
  (value) => isObject(value) && isTexts(value instanceof Map ? [...value.values()] : Object.values(value)),
];

const OCCASION = { param: PAIRS, parameterFile: TEXT, name: TEXT };
const READING = {
  offline: FLAG,
  registryMirror: TEXTS,
  plainHttp: TEXTS,
  keepUnresolved: FLAG,
  portable: FLAG,
  fetch: FLAG,
  standIn: TEXTS,
  artifactHub: TEXT,
  tektonHub: TEXT,
};

const LOAD: Shapes<LoadOptions> = { ...OCCASION, secret: PAIRS, event: TEXT, hiddenPipelines: FLAG };
const CHECK: Shapes<CheckOptions> = { ...READING, strict: FLAG };
const RUN: Shapes<RunOptions> = {
  ...OCCASION,
  ...READING,
  only: TEXT,
  workspace: PAIRS,
  resource: PAIRS,
  entrypoint: TEXT,
  gitImage: TEXT,
  mock: ['an array of strings', (value) => value === false || isTexts(value)],
  runtime: TEXT,
  image: TEXTS,
  hostTools: FLAG,
  jobs: ['a whole number above 0', (value) => Number.isInteger(value) && Number(value) > 0],
  kubeconfig: TEXT,
  context: TEXT,
  namespace: TEXT,
  agentImage: TEXT,
  home: TEXT,
  signal: ['an AbortSignal', (value) => value instanceof AbortSignal],
  onFindings: CALLBACK,
  onLog: CALLBACK,
  onWarning: CALLBACK,
};

const OPTIONS_OF = new Map(
  Object.entries({ load: LOAD, check: CHECK, run: RUN }).map(([name, shapes]) => [
    name,
    new Map<string, Shape>(Object.entries(shapes)),
  ]),
);

function requireOptions(callee: string, options: unknown): void {
  if (!isObject(options)) throw new TypeError(`${callee}() takes its options as an object`);
  const shapes = OPTIONS_OF.get(callee) ?? new Map<string, Shape>();
  for (const [name, value] of Object.entries(options)) {
    const shape = shapes.get(name);
    if (!shape) {
      const [owner] = [...OPTIONS_OF].find(([, others]) => others.has(name)) ?? [];
      const hint = owner ? `give it to ${owner}()` : didYouMean(name, shapes.keys());
      throw new TypeError(`${callee}() has no option "${name}"${hint ? `; ${hint}` : ''}`);
    }
    const [description, fits] = shape;
    if (value !== undefined && !fits(value)) throw new TypeError(`the option "${name}" must be ${description}`);
  }
}

function requireProject(callee: string, project: unknown): void {
  if (!isObject(project) || !('read' in project)) throw new TypeError(`${callee}() takes what "await load(…)" gives`);
}

/** Never rejects over what the files hold or lack: `check` and `run` tell of that. */
export async function load(inputs: Input | readonly Input[], options: LoadOptions = {}): Promise<Project> {
  const all: unknown[] = [inputs].flat();
  const isInput = (each: unknown) => isText(each) || (isObject(each) && isText(each.name) && isText(each.text));
  if (all.length === 0 || !all.every(isInput))
    throw new TypeError('load() takes a path or { name, text }, or an array of one or more of those');
  requireOptions('load', options);
  return loadInputs(inputs, options);
}

/** Finds every fault at once, by file and then by line. It judges validity, not whether this machine could run them. */
export async function check(project: Project, options: CheckOptions = {}): Promise<Finding[]> {
  requireProject('check', project);
  requireOptions('check', options);
  return checkProject(project, options);
}

/**
 * Checks the project, then runs what it defines, one run after another. A run that fails is a result. Rejects with
 * `InvalidInput` if the files have errors, and with the cause if an option is wrong or this machine can't do the work.
 */
export async function run(project: Project, options: RunOptions = {}): Promise<RunResult[]> {
  requireProject('run', project);
  requireOptions('run', options);
  return runProject(project, options);
}
