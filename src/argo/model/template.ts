import type { ContainerSpec } from '../../dialect/index.ts';
import type { Span, Text } from '../../manifests/index.ts';
import type { Hook } from '../schema/call.ts';
import type { Call, Template } from '../schema/template.ts';
import type { Values } from '../schema/values.ts';

export function callsOf({ steps, dag }: Template): readonly Call[] {
  return steps?.flat() ?? dag?.tasks ?? [];
}

/** The root of the variables by which a template's calls read one another. */
export function frameOf({ dag }: Template): 'steps' | 'tasks' {
  return dag ? 'tasks' : 'steps';
}

export function containersOf({
  container,
  script,
  containerSet,
  sidecars = [],
  initContainers = [],
}: Template): ContainerSpec[] {
  return [
    container ?? script ?? [],
    containerSet ?? [],
    containerSet?.containers ?? [],
    sidecars,
    initContainers,
  ].flat();
}

export const LOOP_FIELDS = ['withItems', 'withParam', 'withSequence'] as const;

export function loopFieldOf(call: Call | undefined): (typeof LOOP_FIELDS)[number] | undefined {
  return LOOP_FIELDS.find((field) => call?.[field]);
}

export function isLooped(call: Call): boolean {
  return loopFieldOf(call) !== undefined;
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

/** What follows the name of a node in that of its hook, after a dot. */
export function labelOfHook(name: string): string {
  return name === EXIT ? 'onExit' : `hooks.${name}`;
}

export function spanOfHook({ template, templateRef }: HookCall): Span | undefined {
  return (template ?? templateRef?.name)?.span;
}

/** Undefined stands for the workflow's arguments, which an exit hook gets if it has none of its own. */
export function argumentsOf(name: string, { arguments: own }: HookCall): Partial<Values> | undefined {
  if (own?.parameters?.length || own?.artifacts?.length) return own;
  return name === EXIT ? undefined : {};
}
