import { errorMessage } from '../../system/index.ts';
import { PlanError } from '../errors.ts';
import type { ContainerPlan, Guard, Value } from '../plan.ts';
import { resolveValue, resolveValues, type PodView } from './values.ts';

/** A guard with nothing left to resolve. */
export type PlainGuard =
  | { readonly input: string; readonly operator: 'in' | 'notin'; readonly values: readonly string[] }
  | { readonly cel: string };

/** Whether a guard keeps the container from running. */
export async function isGuarded({ guards = [] }: ContainerPlan, view: PodView): Promise<boolean> {
  return !(await guardsHold(guards.map((guard) => resolveGuard(guard, view))));
}

function resolveGuard(guard: Guard, view: PodView): PlainGuard {
  if ('cel' in guard) return { cel: resolveCel(guard.cel, view) };
  // What a guarded container would have written is in no list, so its skip can be passed on.
  if (guard.operator === 'in' && lacksOutput(guard.input, view)) return { input: '', operator: 'in', values: [] };
  return { ...guard, input: resolveValue(guard.input, view), values: resolveValues(guard.values, view) };
}

function resolveCel(cel: Value, view: PodView): string {
  if (typeof cel === 'string') return cel;
  const escaped = (part: (typeof cel)[number]) =>
    typeof part === 'object' && part.kind === 'output' ? escapeForCel(resolveValue([part], view)) : part;
  return resolveValue(cel.map(escaped), view);
}

/** For data that stands inside a string literal, which it must not be able to close. */
export function escapeForCel(text: string): string {
  return JSON.stringify(text).slice(1, -1).replaceAll("'", "\\'");
}

function lacksOutput(value: Value, { ended }: PodView): boolean {
  return (typeof value === 'string' ? [] : value).some(
    (part) => typeof part === 'object' && part.kind === 'output' && ended.get(part.container)?.state === 'guarded',
  );
}

/** Rejects with a `PlanError` if any CEL expression gives no boolean, whatever the guards before it say. */
export async function guardsHold(guards: readonly PlainGuard[]): Promise<boolean> {
  let allHold = true;
  for (const guard of guards) {
    const holds =
      'cel' in guard ? await celHolds(guard.cel) : guard.values.includes(guard.input) === (guard.operator === 'in');
    allHold &&= holds;
  }
  return allHold;
}

async function celHolds(expression: string): Promise<boolean> {
  const { evaluate } = await import('../cel/evaluate.ts');
  const answer = evaluate(expression);
  if (typeof answer === 'boolean') return answer;
  throw new PlanError('config', `the CEL expression \`${shortened(expression)}\` ${shortened(answer)}`);
}

/** What is wrong with a CEL expression whatever its string literals come to hold: its syntax, names or types. */
export async function celProblem(expression: string): Promise<string | undefined> {
  const { compile } = await import('../cel/evaluate.ts');
  try {
    compile(expression);
    return undefined;
  } catch (error) {
    return errorMessage(error);
  }
}

function shortened(text: string): string {
  return text.length > 300 ? `${text.slice(0, 200)}…${text.slice(-80)}` : text;
}
