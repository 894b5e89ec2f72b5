// What sets the kinds of template apart, for the checker, the interpreter and the blueprint.
import { perObject, Unsupported, type Callee } from '../../dialect/index.ts';
import { instancesIn, spanOf } from '../../manifests/index.ts';
import type { BodyKind, Template } from '../schema/template.ts';
import type { NodeKind } from './journal.ts';

export const OUTPUT_SOURCES = ['path', 'parameter', 'expression', 'jsonPath', 'jqFilter', 'supplied'] as const;

interface Traits {
  /** The type of its node. `Pod` is for all that upstream starts a pod for, though we may not. */
  readonly node: NodeKind;
  /** What it is to graphs, mocks and tests. */
  readonly callee: Callee['kind'];
  /** It does work of its own, so it takes a `timeout`, and its artifacts are files. */
  readonly isLeaf: boolean;
  /** It gives `outputs.result`. A containerSet does only if it has a main container. */
  readonly hasResult: boolean;
  /** What the `valueFrom` of its outputs may read. Left out, anything. */
  readonly outputSources?: readonly (typeof OUTPUT_SOURCES)[number][];
  /** Why only a mock can answer for it, if that is so. */
  readonly whyNotRun?: (onCluster: boolean) => string | undefined;
  /** Its runner does more with a mock's reply than hand it on. */
  readonly readsMockReply?: true;
}

const CONTAINERS: Traits = { node: 'Pod', callee: 'pod', isLeaf: true, hasResult: true, outputSources: ['path'] };
const CALLS = { callee: 'group', isLeaf: false, hasResult: false, outputSources: ['parameter', 'expression'] } as const;

const TRAITS: Readonly<Record<BodyKind, Traits>> = {
  container: CONTAINERS,
  script: CONTAINERS,
  containerSet: CONTAINERS,
  steps: { ...CALLS, node: 'Steps' },
  dag: { ...CALLS, node: 'DAG' },
  suspend: { node: 'Suspend', callee: 'approval', isLeaf: false, hasResult: false, readsMockReply: true },
  http: { node: 'HTTP', callee: 'request', isLeaf: true, hasResult: true, readsMockReply: true },
  data: { node: 'Pod', callee: 'other', isLeaf: true, hasResult: true },
  resource: {
    node: 'Pod',
    callee: 'other',
    isLeaf: true,
    hasResult: false,
    outputSources: ['jsonPath', 'jqFilter'],
    whyNotRun: (onCluster) => (onCluster ? undefined : 'it needs the Kubernetes API; use --runtime kubernetes'),
  },
  plugin: {
    node: 'Skipped',
    callee: 'other',
    isLeaf: true,
    hasResult: true,
    whyNotRun: () => "it needs one of Argo's executor plugins",
  },
};

const NO_BODY: Traits = { node: 'Skipped', callee: 'other', isLeaf: true, hasResult: false };

export const BODIES = Object.keys(TRAITS) as readonly BodyKind[];

export function bodyOf(template: Template): BodyKind | undefined {
  return BODIES.find((body) => template[body] !== undefined);
}

export function traitsOf(template: Template | undefined): Traits {
  const body = template && bodyOf(template);
  return body ? TRAITS[body] : NO_BODY;
}

export function makesPod(template: Template): boolean {
  return traitsOf(template).node === 'Pod';
}

const unsupportedIn = perObject((template: Template) =>
  instancesIn({ ...template, volumes: undefined, steps: undefined, dag: undefined }, Unsupported),
);

/** Why the template itself can't run here. Its volumes matter only once they are mounted. */
export function refusalsOf(template: Template, onCluster: boolean): readonly Unsupported[] {
  const refusals = unsupportedIn(template);
  const body = bodyOf(template);
  const why = body && TRAITS[body].whyNotRun?.(onCluster);
  if (!why) return refusals;
  return [...refusals, new Unsupported(spanOf(template, body), `a "${body}" template can't run here: ${why}`)];
}
