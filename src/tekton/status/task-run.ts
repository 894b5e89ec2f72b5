import { nonEmpty } from '../../dialect/index.ts';
import { realPodOf, type NodeRecord } from '../../kernel/index.ts';
import type { Json, JsonObject } from '../../manifests/index.ts';
import type { ContainerResult } from '../../pod/index.ts';
import { attemptsOf, endingOf, type RunInfo } from '../journal.ts';
import { ARTIFACTS_OUTPUT } from '../layout.ts';
import { podName } from '../names.ts';
import { parseArtifacts, parseResult } from '../results.ts';
import type { Artifacts, NamedData } from '../variables/bindings.ts';
import { conditionOf, provenanceOf, timeOf } from './condition.ts';

interface Subject {
  readonly name: string;
  readonly version: string;
  readonly pending?: boolean;
  readonly info?: RunInfo;
}

export function taskRunStatus(node: NodeRecord, subject: Subject): JsonObject {
  const attempts = attemptsOf(node);
  const earlier = attempts.slice(0, -1).map((attempt, index) => attemptStatus(attempt, attempt, index, subject));
  return {
    ...attemptStatus(node, attempts.at(-1) ?? node, earlier.length, subject),
    retriesStatus: nonEmpty(earlier),
    taskSpec: subject.info?.definition,
    provenance: provenanceOf(subject.info?.origin),
  };
}

function attemptStatus(judged: NodeRecord, attempt: NodeRecord, index: number, subject: Subject): JsonObject {
  const { results, artifacts, resourceResults } = endingOf(judged) ?? {};
  const [reason, message] = subject.pending
    ? ['TaskRunPending', 'The TaskRun is pending']
    : ['Running', 'Not all Steps in the Task have finished executing'];
  const containers = containersOf(attempt, subject);
  const of = (role: string) => nonEmpty(containers.filter(({ container }) => container.startsWith(`${role}-`)));
  return {
    ...conditionOf(judged, reason, judged.outcome ? 'All Steps have completed executing' : message),
    // tkn gives up on a run's logs if it is told of a pod that isn't there yet.
    podName: realPodOf(attempt) ?? (subject.pending || subject.info?.onCluster ? '' : podName(subject.name, index)),
    steps: of('step'),
    sidecars: of('sidecar'),
    [subject.version === 'v1' ? 'results' : 'taskResults']: nonEmpty(results?.map(typed)),
    resourcesResult: resourceResults,
    artifacts: artifacts && artifactLists(artifacts),
  };
}

function containersOf({ pod, containers = new Map(), outcome }: NodeRecord, { info }: Subject) {
  const described = (container: string, state: JsonObject) => ({
    name: container.replace(/^\w+-/, ''),
    container,
    ...state,
    provenance: provenanceOf(info?.stepOrigins?.find(([name]) => name === container)?.[1]),
  });
  if (pod) return pod.containers.map((result) => described(result.name, endedState(result, pod.outcome, info)));
  const waiting = outcome
    ? []
    : (info?.members ?? []).map((name) => `step-${name}`).filter((name) => !containers.has(name));
  const started: NonNullable<NodeRecord['containers']> = containers;
  return [
    ...[...started].map(([name, { startedAt, result }]) =>
      described(name, result ? endedState(result, undefined, info) : { running: { startedAt: timeOf(startedAt) } }),
    ),
    ...waiting.map((name) => described(name, { waiting: { reason: 'PodInitializing' } })),
  ];
}

function endedState(result: ContainerResult, podOutcome: string | undefined, info: RunInfo | undefined): JsonObject {
  const { state, role, outputs = [] } = result;
  // A sidecar that is stopped has done its job.
  const fine = state === 'guarded' || (state === 'stopped' && role === 'sidecar');
  const exitCode = fine ? 0 : (result.exitCode ?? 1);
  const continued =
    state === 'exited' && exitCode !== 0 && role === 'main' && !result.blamed && podOutcome !== undefined;
  const reason = exitCode === 0 || continued ? 'Completed' : 'Error';
  const terminationReason = {
    exited: continued ? 'Continued' : reason,
    timedOut: 'TimeoutExceeded',
    stopped: podOutcome === 'timedOut' ? 'TaskRunTimeout' : 'TaskRunCancelled',
    skipped: 'Skipped',
    guarded: 'Skipped',
  }[state];
  const types = new Map(info?.stepResultTypes?.find(([container]) => container === result.name)?.[1]);
  const described = outputs.find(({ name }) => name === ARTIFACTS_OUTPUT);
  const results = outputs
    .filter((output) => output !== described)
    .map(({ name, value }) => typed({ name, value: parseResult(types.get(name) ?? 'string', value) ?? value }));
  return {
    terminated: { exitCode, reason, startedAt: timeOf(result.startedAt), finishedAt: timeOf(result.finishedAt) },
    terminationReason: role === 'main' ? terminationReason : undefined,
    results: nonEmpty(results),
    ...artifactLists((described && parseArtifacts(described.value)) ?? {}),
  };
}

function typed({ name, value }: NamedData): JsonObject {
  return { name, type: typeof value === 'string' ? 'string' : Array.isArray(value) ? 'array' : 'object', value };
}

function artifactLists({ inputs, outputs }: Artifacts): JsonObject {
  // They were read from JSON.
  return { inputs: nonEmpty(inputs) as Json | undefined, outputs: nonEmpty(outputs) as Json | undefined };
}
