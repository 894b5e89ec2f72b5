// Turns the answers of mocks into what containers and other work do.
import { ANYTHING, type Output, type Position } from '../dialect/index.ts';
import type { Reply } from '../kernel/index.ts';
import { everyContainerOf, type Act, type ArtifactLocation, type ContainerPlan, type PodPlan } from '../pod/index.ts';
import type { Answer } from './schema.ts';
import { textOf } from './values.ts';

export interface Casting {
  /** Undefined for a pod that the files have no name for. */
  readonly position: Position | undefined;
  /** The answer for the task as a whole. */
  readonly whole: Answer | undefined;
  /** By container. */
  readonly steps: ReadonlyMap<string, Answer>;
  /** Whether a container that no mock names is acted too. */
  readonly actsAll: boolean;
  /** Some work of the run is real, and may read an artifact or the logs. */
  readonly amongReal: boolean;
}

const NOTICE = 'mocked: this step did not run\n';

/** By container. Those that are left out run. */
export function actsFor(plan: PodPlan, casting: Casting, saysSo: boolean): Map<string, Act> {
  const { whole, steps, actsAll } = casting;
  const lead = leadOf(plan);
  const acts = new Map<string, Act>();
  for (const container of everyContainerOf(plan)) {
    const own = steps.get(container.name);
    if (own ? own.real : !actsAll) continue;
    const answer = own ?? (container === lead ? whole : undefined);
    const act = actFor(container, answer, casting, container === lead);
    acts.set(container.name, saysSo ? { ...act, stderr: NOTICE + (act.stderr ?? '') } : act);
  }
  return acts;
}

/** The container that fails, hangs or prints for its task: Argo's `main`, or the last whose failure is sure to count. */
function leadOf({ containers }: PodPlan): ContainerPlan | undefined {
  if (containers.length === 1) return containers[0];
  const isSure = ({ guards, continueOnError }: ContainerPlan) => !guards?.length && !continueOnError;
  return containers.find(({ name }) => name === 'main') ?? containers.findLast(isSure) ?? containers.at(-1);
}

function actFor(container: ContainerPlan, answer: Answer | undefined, casting: Casting, isLead: boolean): Act {
  const { position } = casting;
  const { name } = container;
  const { exitCode, error, stdout, stderr } = answer ?? {};
  // What fails writes only what its mock spells out.
  const placeholder = (output?: string, from?: string) =>
    exitCode ? null : (position?.call.placeholder(output, from) ?? ANYTHING);

  const outputs = new Map<string, string>();
  for (const { name: output } of container.outputs ?? []) {
    const value = orElse(givenTo(name, output, casting), () => placeholder(output, name));
    if (value !== null) outputs.set(output, value);
  }
  const artifacts = new Map<string, ArtifactLocation | undefined>();
  for (const { name: artifact, path } of container.artifacts ?? []) {
    const data = orElse(givenTo(name, artifact, casting), () => (exitCode ? null : ANYTHING));
    if (path !== undefined && data !== null)
      artifacts.set(artifact, casting.amongReal ? { kind: 'raw', data } : undefined);
  }
  const podOutputs = podOutputsOf(name, casting, isLead ? placeholder : undefined);
  const unloggedStdout = (container.captureStdout && placeholder()) || undefined;
  return {
    exitCode,
    error,
    stdout,
    stderr,
    durationMs: durationOf(answer),
    unloggedStdout,
    outputs,
    podOutputs,
    artifacts,
  };
}

/** What the mocks say of one of a container's own outputs, which its task may hand on under another name. */
function givenTo(container: string, output: string, { position, whole, steps }: Casting): string | null | undefined {
  const own = steps.get(container);
  if (!position || !(own ?? whole)) return undefined;
  const { callee } = position;
  const declared = callee.steps
    .find((step) => step.container === container)
    ?.outputs.find(({ name }) => name === output);
  const lifted = callee.outputs.find(({ from }) => from?.container === container && from.name === output);
  return [givenBy(own, declared), givenBy(own, lifted), givenBy(whole, lifted)].find((value) => value !== undefined);
}

/** The lead, which has a `placeholder`, writes those of the task's results that no step does. */
function podOutputsOf(
  container: string,
  { position, whole, steps, actsAll }: Casting,
  placeholder: ((output: string) => string | null) | undefined,
): Map<string, string> {
  const written = new Map<string, string>();
  for (const output of position?.callee.outputs ?? []) {
    if (output.from) continue;
    const isTaken = () => [...steps.values()].some((step) => step.real ?? givenBy(step, output) !== undefined);
    const asLead = () =>
      placeholder
        ? orElse(givenBy(whole, output), () => (actsAll && !isTaken() ? placeholder(output.name) : null))
        : null;
    const value = orElse(givenBy(steps.get(container), output), asLead);
    if (value !== null) written.set(output.name, value);
  }
  return written;
}

/** For work that is no pod. */
export function replyFor({ call, callee }: Position, answer: Answer | undefined, amongReal: boolean): Reply {
  const { exitCode, error, status, headers, body, stdout } = answer ?? {};
  const failure: Reply['failure'] =
    error === undefined
      ? exitCode
        ? { phase: 'failed', message: 'mocked to fail' }
        : undefined
      : { phase: 'error', message: error };
  const values = callee.outputs.flatMap((output) => {
    // Whoever approves without a word leaves the default in force.
    const isLeft = failure !== undefined || (output.hasDefault && callee.kind === 'approval');
    const fill = () => (output.type === 'artifact' ? ANYTHING : call.placeholder(output.name));
    const value = orElse(givenBy(answer, output), () => (isLeft ? null : fill()));
    return value === null ? [] : { name: output.name, type: output.type, value };
  });
  const isSpelledOut = (status ?? headers ?? body) !== undefined;
  return {
    durationMs: durationOf(answer) ?? 0,
    failure,
    outputs: values.flatMap(({ type, ...output }) => (type === 'artifact' ? [] : { ...output, type })),
    artifacts: values.flatMap(({ name, type, value }) =>
      type === 'artifact'
        ? { name, location: amongReal ? { kind: 'raw', data: value } : { kind: 'repository', key: `mock/${name}` } }
        : [],
    ),
    text: body ?? stdout ?? (callee.kind === 'group' ? undefined : call.placeholder()),
    response: isSpelledOut
      ? { status: status ?? 200, headers: (headers ?? []).map(({ key, value }) => ({ name: key.value, value })) }
      : undefined,
  };
}

/** Null if the answer says that the output is not written, and undefined if it says nothing. */
function givenBy(answer: Answer | undefined, output: Output | undefined): string | null | undefined {
  const node = answer?.outputs?.find(({ key }) => key.value === output?.name)?.value;
  return node && output && (node.kind === 'null' ? null : textOf(node, output));
}

function orElse(value: string | null | undefined, fallback: () => string | null): string | null {
  return value === undefined ? fallback() : value;
}

function durationOf(answer: Answer | undefined): number | undefined {
  return answer?.hang ? Infinity : answer?.duration;
}
