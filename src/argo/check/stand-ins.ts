// Bindings for the checker: they hold every name that the run will have, with a stand-in for each value.
import type { Text } from '../../manifests/index.ts';
import { makesPod, traitsOf } from '../model/bodies.ts';
import type { Artifact } from '../model/journal.ts';
import { metadataOf } from '../model/metadata.ts';
import { isLooped, MAIN } from '../model/template.ts';
import type { Workflow } from '../model/workflow.ts';
import {
  NOTHING,
  over,
  UNKNOWN,
  type Bindings,
  type CallView,
  type Frames,
  type Named,
} from '../references/bindings.ts';
import { isPlain } from '../references/tags.ts';
import type { Call, Template } from '../schema/template.ts';
import { named, type Values } from '../schema/values.ts';

const ARTIFACT: Artifact = { name: UNKNOWN, location: { kind: 'raw', data: '' } };

/** Has every name. */
export function any<T>(value: T): Named<T> {
  return { get: () => value, keys: () => [UNKNOWN] };
}

function declared<T>(specs: readonly { readonly name: Text }[] | undefined, value: T): Named<T> {
  return specs ? new Map(specs.map(({ name }) => [name.value, value])) : NOTHING;
}

function valuesOf(values: Partial<Values> | undefined) {
  return { parameters: declared(values?.parameters, UNKNOWN), artifacts: declared(values?.artifacts, ARTIFACT) };
}

export const ANY_VALUES = { parameters: any(UNKNOWN), artifacts: any(ARTIFACT) };

const RETRY = { retries: UNKNOWN, exitCode: UNKNOWN, status: UNKNOWN, duration: UNKNOWN, message: UNKNOWN };

/** What a value that is handed on may read of its receiver. */
export const RECEIVER: Frames = { node: UNKNOWN, step: UNKNOWN, task: UNKNOWN, pod: UNKNOWN, retry: RETRY };

/** `open` says that the workflow's parameters, labels and global outputs may come from a caller that we can't see. */
export function workflowFrames(
  workflow: Workflow,
  templates: readonly Template[],
  open: { names: boolean; outputs: boolean },
): Frames {
  const { labels, annotations } = metadataOf(workflow);
  const known = (text: Text | undefined) => (text && isPlain(text) && !open.names ? text.value : UNKNOWN);
  const names = (entries: [string, string][]) => over(new Map(entries), open.names ? any(UNKNOWN) : undefined);
  const globals = <T>(specs: readonly { readonly globalName?: Text }[], value: T): Named<T> => {
    const globalNames = specs.flatMap(({ globalName }) => (globalName ? { name: globalName } : []));
    const isOpen = open.outputs || globalNames.some(({ name }) => !isPlain(name));
    return isOpen ? any(value) : declared(globalNames, value);
  };
  const { onExit, hooks, priority } = workflow.spec;
  return {
    workflow: {
      name: UNKNOWN,
      namespace: UNKNOWN,
      uid: UNKNOWN,
      createdAt: 0,
      entrypoint: UNKNOWN,
      serviceAccountName: UNKNOWN,
      priority: priority !== undefined || open.names ? UNKNOWN : undefined,
      parameters: names(workflow.parameters.map(({ name, value }) => [name.value, known(value)])),
      labels: names([...labels.keys()].map((name) => [name, UNKNOWN])),
      annotations: names([...annotations.keys()].map((name) => [name, UNKNOWN])),
    },
    globals: {
      parameters: globals(
        templates.flatMap(({ outputs }) => outputs?.parameters ?? []),
        UNKNOWN,
      ),
      artifacts: globals(
        templates.flatMap(({ outputs }) => outputs?.artifacts ?? []),
        ARTIFACT,
      ),
      duration: UNKNOWN,
    },
    outcome: { status: UNKNOWN, failures: onExit || hooks?.size || open.names ? UNKNOWN : undefined },
  };
}

/** `around` is the workflow's frames or, for an inline template, those of the call that holds it. */
export function templateFrames(template: Template, around: Bindings): Bindings {
  const { inputs, outputs } = template;
  const own = valuesOf(inputs);
  const paths = {
    inputArtifacts: declared(
      inputs?.artifacts?.filter(({ path }) => path),
      UNKNOWN,
    ),
    outputArtifacts: declared(
      outputs?.artifacts?.filter(({ path }) => path),
      UNKNOWN,
    ),
    outputParameters: declared(
      outputs?.parameters?.filter(({ valueFrom }) => valueFrom?.path),
      UNKNOWN,
    ),
  };
  return {
    ...around,
    node: UNKNOWN,
    step: UNKNOWN,
    task: UNKNOWN,
    ...(makesPod(template) && { pod: UNKNOWN, paths }),
    retry: template.retryStrategy ? RETRY : around.retry,
    inputs: {
      parameters: over(own.parameters, around.inputs?.parameters),
      artifacts: over(own.artifacts, around.inputs?.artifacts),
    },
  };
}

export function metricFrame({ outputs }: Pick<Template, 'outputs'>): Frames {
  const parameters = declared(outputs?.parameters, UNKNOWN);
  const prefix = 'outputs.parameters.';
  return {
    metric: {
      get: (name) => (name.startsWith(prefix) ? parameters.get(name.slice(prefix.length)) : UNKNOWN),
      keys: () => [...parameters.keys()].map((name) => prefix + name),
    },
  };
}

const ALWAYS = { id: UNKNOWN, status: UNKNOWN, startedAt: UNKNOWN, finishedAt: UNKNOWN, hostNodeName: UNKNOWN };

export const ANY_CALL: CallView = {
  ...ALWAYS,
  ...ANY_VALUES,
  ip: UNKNOWN,
  exitCode: UNKNOWN,
  result: UNKNOWN,
  gatheredParameters: UNKNOWN,
};

/** `gathered` is a loop seen from outside, as against one run of the template. */
export function callView(template: Template | undefined, gathered: boolean): CallView {
  if (!template) return ANY_CALL;
  const { containerSet } = template;
  const hasResult = containerSet ? named(containerSet.containers, MAIN) !== undefined : traitsOf(template).hasResult;
  const { parameters, artifacts } = valuesOf(template.outputs);
  const result = hasResult ? UNKNOWN : undefined;
  if (gathered) return { ...ALWAYS, parameters, artifacts: NOTHING, result, gatheredParameters: UNKNOWN };
  return { ...ALWAYS, parameters, artifacts, result, exitCode: result, ip: template.daemon ? UNKNOWN : undefined };
}

export function itemFrame(call: Call): Frames {
  if (!isLooped(call)) return {};
  const keys = call.withItems?.flatMap((item) =>
    item instanceof Map ? [...(item as Map<string, unknown>).keys()] : [],
  );
  const fields = call.withParam ? any(UNKNOWN) : new Map(keys?.map((key) => [key, UNKNOWN]));
  return { item: { whole: UNKNOWN, fields } };
}
