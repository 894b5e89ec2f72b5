import { mergeOver, Unsupported } from '../../dialect/index.ts';
import { instancesIn, spanOf, type Text } from '../../manifests/index.ts';
import type { Hook } from '../schema/call.ts';
import type { Call, Template } from '../schema/template.ts';
import type { Values } from '../schema/values.ts';
import type { WorkflowSpec } from '../schema/workflow.ts';

export const BODIES = [
  'container',
  'script',
  'containerSet',
  'steps',
  'dag',
  'suspend',
  'http',
  'data',
  'resource',
  'plugin',
] as const;

export type BodyKind = (typeof BODIES)[number];

export function bodyOf(template: Template): BodyKind | undefined {
  return BODIES.find((body) => template[body] !== undefined);
}

export function makesPod({ container, script, containerSet, resource, data }: Template): boolean {
  return (container ?? script ?? containerSet ?? resource ?? data) !== undefined;
}

export function callsOf({ steps, dag }: Template): readonly Call[] {
  return steps?.flat() ?? dag?.tasks ?? [];
}

/** The root of the variables by which a template's calls read one another. */
export function frameOf({ dag }: Template): 'steps' | 'tasks' {
  return dag ? 'tasks' : 'steps';
}

export function isLooped({ withItems, withParam, withSequence }: Call): boolean {
  return (withItems ?? withParam ?? withSequence) !== undefined;
}

/** The container whose outputs are the template's. */
export const MAIN = 'main';

export const EXIT = 'exit';

/** A hook, or an `onExit`. */
export type HookCall = Partial<Pick<Hook, 'template' | 'templateRef' | 'arguments' | 'expression'>>;

/** `onExit` is the older spelling of the exit hook, and wins over it. */
export function hooksOf(owner: {
  readonly onExit?: Text;
  readonly hooks?: ReadonlyMap<string, Hook>;
}): ReadonlyMap<string, HookCall> {
  const hooks = new Map<string, HookCall>(owner.hooks);
  return owner.onExit ? hooks.set(EXIT, { template: owner.onExit }) : hooks;
}

/** Undefined stands for the workflow's arguments, which an exit hook gets if it has none of its own. */
export function argumentsOf(name: string, { arguments: own }: HookCall): Partial<Values> | undefined {
  if (own?.parameters?.length || own?.artifacts?.length) return own;
  return name === EXIT ? undefined : {};
}

const ABOUT_NO_POD = new Set([
  'inputs',
  'outputs',
  'annotations',
  'retryStrategy',
  'synchronization',
  'memoize',
  'metrics',
  'parallelism',
  'failFast',
  'timeout',
]);

/** Defaults for another kind of body, or for a pod that the template doesn't make, are left out. */
export function withDefaults(template: Template, { templateDefaults, retryStrategy }: WorkflowSpec): Template {
  const body = bodyOf(template);
  const applies = (field: string) =>
    BODIES.some((kind) => kind === field)
      ? field === body
      : field !== 'name' && (makesPod(template) || ABOUT_NO_POD.has(field));
  const defaults: Record<string, unknown> = { ...templateDefaults };
  for (const field of Object.keys(defaults)) if (!applies(field)) delete defaults[field];
  const merged = templateDefaults ? mergeOver(defaults, template) : template;
  return retryStrategy && !merged.retryStrategy ? { ...merged, retryStrategy } : merged;
}

const refusalsByTemplate = new WeakMap<Template, readonly Unsupported[]>();

/** Why the template itself can't run on this machine. Its volumes matter only once they are mounted. */
export function refusalsOf(template: Template, onCluster = false): readonly Unsupported[] {
  const known = refusalsByTemplate.get(template);
  if (known) return known;
  const refusals = instancesIn({ ...template, volumes: undefined, steps: undefined, dag: undefined }, Unsupported);
  const refuse = (body: BodyKind, why: string) =>
    refusals.push(new Unsupported(spanOf(template, body), `a "${body}" template can't run here: ${why}`));
  if (template.resource && !onCluster) refuse('resource', 'it needs the Kubernetes API; use --runtime kubernetes');
  if (template.plugin) refuse('plugin', "it needs one of Argo's executor plugins");
  refusalsByTemplate.set(template, refusals);
  return refusals;
}
